// Roots of unity for twiddle tables, in a few nanoseconds each and within 0.55 ulp of a double.
#pragma once

#include <complex>
#include <cstdint>
#include <utility>
#include <vector>

namespace anyfft::detail {

// The integer index is folded into one octant, so symmetries and quarter turns are exact. There a root is
// coarse * (1 + fine), from two tables of about sqrt(n) entries made in extended precision. `fine` is small,
// so only the last sum rounds visibly.
class Roots {
 public:
  // Powers of exp(-2 pi i / n), or of exp(+2 pi i / n) if `backward`.
  explicit Roots(std::int64_t n, bool backward = false);

  // For 0 <= k < n.
  std::complex<double> operator[](std::int64_t k) const {
    std::int64_t t = 4 * k;  // A quarter turn is n.
    const bool lower_half = t > 2 * n_;
    if (lower_half) t = 4 * n_ - t;
    const bool left_half = t > n_;
    if (left_half) t = 2 * n_ - t;
    const bool steep = 2 * t > n_;
    if (steep) t = n_ - t;

    const auto& [high, low] = coarse_[t >> fine_bits_];
    const std::complex<double> fine = fine_[t & ((std::int64_t{1} << fine_bits_) - 1)];
    double cos = high.real() + (low.real() + (high.real() * fine.real() - high.imag() * fine.imag()));
    double sin = high.imag() + (low.imag() + (high.real() * fine.imag() + high.imag() * fine.real()));
    if (steep) std::swap(cos, sin);
    return {left_half ? -cos : cos, lower_half == backward_ ? -sin : sin};
  }

  // The same for every k, most of them by symmetry.
  [[nodiscard]] std::vector<std::complex<double>> all() const;

 private:
  struct Coarse {
    std::complex<double> high, low;
  };

  std::int64_t n_;
  bool backward_;
  int fine_bits_;
  std::vector<Coarse> coarse_;
  std::vector<std::complex<double>> fine_;
};

}  // namespace anyfft::detail
