// The right answers, in extended precision. Nothing here is shared with the library.
#pragma once

#include <anyfft/problem.hpp>
#include <complex>
#include <cstdint>
#include <functional>
#include <vector>

namespace anyfft::verify {

using Value = std::complex<long double>;
using Values = std::vector<Value>;
using Double = std::complex<double>;
using Doubles = std::vector<Double>;
using Lengths = std::vector<std::int64_t>;

// A number as the nearest Double and the rest, which is quicker to compare with than a Value.
struct Halves {
  Halves() = default;
  explicit Halves(Double high, Double low = 0) : high(high), low(low) {}
  explicit Halves(Value value) : high(value), low(value - Value(high)) {}
  explicit operator Value() const { return Value(high) + Value(low); }

  Double high, low;
};

// exp(-2 pi i k / n).
Value root(std::int64_t k, std::int64_t n);

// The same for 0 <= k < n, as the product of two table entries.
template <class Number = Value>
class RootTable {
 public:
  template <class Convert = std::identity>
  explicit RootTable(std::int64_t n, const Convert& convert = {}) {
    while ((std::int64_t{1} << (2 * bits_)) < n) ++bits_;
    for (std::int64_t k = 0; k < n; k += 1 << bits_) coarse_.push_back(convert(root(k, n)));
    for (std::int64_t k = 0; k < 1 << bits_; ++k) fine_.push_back(convert(root(k, n)));
  }
  Number operator[](std::int64_t k) const { return coarse_[k >> bits_] * fine_[k & ((1 << bits_) - 1)]; }

 private:
  int bits_ = 0;
  std::vector<Number> coarse_, fine_;
};

// The unscaled transform of each dense row-major array in `input`. `lengths` are those of the real array
// for the real kinds, whose complex side has n/2 + 1 bins in each row; reals are Values with no imaginary
// part. A real backward transform does the last axis last, and ignores the imaginary parts of its bins 0
// and n/2. The error is relative to the largest point of each line. If that is not finite, its bins are NaN.
Values reference(kind kind, const Lengths& lengths, const Values& input);

// The same for the kind, the lengths and the orthonormal option of any problem, with no long double on either
// side.
std::vector<Halves> reference_for_f64(const problem& problem, const Doubles& input);

// The same in double: several times as fast, and still 29 bits more than single precision has.
Doubles reference_for_f32(const problem& problem, Doubles input);

Lengths lengths_of(const problem& problem);
// The same, but for a cosine or sine axis the period of the symmetric signal that its points stand for.
Lengths logical_lengths(const problem& problem);

// The most relative L2 error that a transform may have on random data, pooled over `pooled_points`.
double error_bound(precision precision, const Lengths& lengths);
double error_bound(const problem& problem);
inline constexpr std::int64_t pooled_points = 4096;

// Pools the relative L2 error of many values.
class ErrorSum {
 public:
  void add(Value actual, Value expected) { add_difference(Double(actual - expected), Double(expected)); }
  void add_difference(Double difference, Double size) {
    error_ += difference.real() * difference.real() + difference.imag() * difference.imag();
    size_ += size.real() * size.real() + size.imag() * size.imag();
  }
  void add(const ErrorSum& other) {
    error_ += other.error_;
    size_ += other.size_;
  }
  // NaN if any value was.
  [[nodiscard]] double relative() const { return error_ == 0 ? 0 : std::sqrt(error_ / size_); }

 private:
  double error_ = 0, size_ = 0;
};

}  // namespace anyfft::verify
