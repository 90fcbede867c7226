// Reals in 128-bit fixed point, in which the reference for f64 computes. A long double is software on
// AArch64, and an emulator makes a call for each floating-point operation but none for integers.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>

namespace anyfft::verify {

// From -1 to 1, in steps of 2^-126.
class Fixed {
 public:
  Fixed() = default;

  // x / 2^exponent.
  explicit Fixed(double x, int exponent = 0) {
    constexpr std::int64_t hidden_bit = std::int64_t{1} << 52;
    const auto bits = std::bit_cast<std::int64_t>(x);
    const int field = exponent_field(x), shift = std::max(field, 1) - 1075 - exponent + 126;
    const std::int64_t digits = (bits & (hidden_bit - 1)) | (field != 0 ? hidden_bit : 0);
    const Int size = shift >= 0 ? Int{digits} << shift : digits >> std::min(-shift, 63);
    *this = of_steps(bits < 0 ? -size : size);
  }

  // |x| is below 2 to this power, which is 1025 if x is not finite.
  static int exponent_above(double x) { return exponent_field(x) - 1022; }

  // The nearest double and the rest, from three pieces that doubles hold exactly.
  [[nodiscard]] std::array<double, 2> halves() const {
    const double top = static_cast<double>(upper_ >> 11) * 0x1p-51;
    const double middle = static_cast<double>((upper_ & 0x7ff) << 42 | lower_ >> 22) * 0x1p-104;
    const double bottom = static_cast<double>(lower_ & 0x3fffff) * 0x1p-126, high = top + middle;
    return {high, (top - high) + middle + bottom};
  }

  friend Fixed operator+(Fixed a, Fixed b) {
    const std::uint64_t lower = a.lower_ + b.lower_;
    return {a.upper_ + b.upper_ + (lower < a.lower_ ? 1 : 0), lower};
  }
  friend Fixed operator-(Fixed a, Fixed b) {
    return {a.upper_ - b.upper_ - (a.lower_ < b.lower_ ? 1 : 0), a.lower_ - b.lower_};
  }

  // Within 16 steps. The 1 makes up for rounding the cross products down.
  friend Fixed operator*(Fixed a, Fixed b) {
    const auto cross = [](std::int64_t upper, std::uint64_t lower) {
      return static_cast<std::int64_t>(Int{upper} * static_cast<std::int64_t>(lower >> 1) >> 64);
    };
    const std::int64_t crossed = cross(a.upper_, b.lower_) + cross(b.upper_, a.lower_) + 1;
    return of_steps(4 * (Int{a.upper_} * b.upper_ + Int{2 * crossed}));
  }

 private:
  using Int = __int128_t;

  Fixed(std::int64_t upper, std::uint64_t lower) : lower_(lower), upper_(upper) {}
  static Fixed of_steps(Int steps) {
    return {static_cast<std::int64_t>(steps >> 64), static_cast<std::uint64_t>(steps)};
  }
  static int exponent_field(double x) {
    return static_cast<int>(std::bit_cast<std::uint64_t>(x) >> 52 & 0x7ff);
  }

  // GCC makes much slower code of one Int.
  std::uint64_t lower_;
  std::int64_t upper_;
};

}  // namespace anyfft::verify
