// Roots of unity for twiddle tables, in a few nanoseconds each and within 0.55 ulp of a double.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <complex>
#include <cstdint>
#include <numbers>
#include <vector>

namespace anyfft::detail {

// Of finite numbers. The operator also looks for infinities, which takes as long again.
inline std::complex<double> product(std::complex<double> a, std::complex<double> b) {
  return {a.real() * b.real() - a.imag() * b.imag(), a.real() * b.imag() + a.imag() * b.real()};
}

// A root is the nearest of some fixed marks on the circle, turned by the angle that remains. Integers give
// that angle exactly, so conjugates and quarter turns are exact. It is small, so only the last sum rounds
// visibly.
class Roots {
 public:
  // Powers of exp(-2 pi i / n), or of exp(+2 pi i / n) if `backward`.
  explicit Roots(std::int64_t n, bool backward = false)
      : n_(n),
        marks_per_power_(marks / static_cast<double>(n)),
        unit_angle_(2 * std::numbers::pi / marks / static_cast<double>(n)),
        signs_{Parts{1, backward ? 1.0 : -1.0}, Parts{1, backward ? -1.0 : 1.0}} {}

  // For 0 <= k < n.
  std::complex<double> operator[](std::int64_t k) const {
    const std::int64_t power = std::min(k, n_ - k);
    // NOLINTNEXTLINE(*-incorrect-roundings): at a tie, either mark will do.
    const auto nearest = static_cast<std::int64_t>(static_cast<double>(power) * marks_per_power_ + 0.5);
    // The products may wrap, but their difference is small.
    const auto units = static_cast<std::int64_t>(static_cast<std::uint64_t>(power) * marks -
                                                 static_cast<std::uint64_t>(nearest) * n_);
    const double angle = static_cast<double>(units) * unit_angle_, square = angle * angle;
    // cos - 1, and sin / angle.
    const Parts series =
        Parts{0, 1} + square * (Parts{-1.0 / 2, -1.0 / 6} + square * Parts{1.0 / 24, 1.0 / 120});
    const auto& [high, low] = half_circle[nearest];
    const Parts root =
        high + (low + (high * series[0] + Parts{high[1], high[0]} * Parts{-1, 1} * angle * series[1]));
    return std::bit_cast<std::complex<double>>(root * signs_[power == k ? 0 : 1]);
  }

  // The same for every k, most of them by symmetry.
  [[nodiscard]] std::vector<std::complex<double>> all() const;

 private:
  static constexpr int marks = 1024;

  using Parts = double __attribute__((vector_size(16)));  // The real and the imaginary.

  // A root as the sum of two, good to 63 bits.
  struct Mark {
    Parts high, low;
  };
  static const std::array<Mark, marks / 2 + 1> half_circle;

  std::int64_t n_;
  double marks_per_power_, unit_angle_;
  Parts signs_[2];  // In the first half of the circle, and in the second.
};

}  // namespace anyfft::detail
