#include "core/roots.hpp"

#include <bit>
#include <cmath>
#include <numbers>

namespace anyfft::detail {

Roots::Roots(std::int64_t n, bool backward)
    : n_(n),
      backward_(backward),
      fine_bits_(static_cast<int>(std::bit_width(static_cast<std::uint64_t>(n / 32))) / 2) {
  const long double unit = std::numbers::pi_v<long double> / 2 / static_cast<long double>(n);
  coarse_.resize(((n / 2) >> fine_bits_) + 1);
  fine_.resize(std::size_t{1} << fine_bits_);
  // So few products lose under half of the bits that extended precision adds, and take a tenth of a sine's
  // time.
  constexpr std::size_t products = 16;
  const auto root = [&](std::size_t i) {
    return std::polar(1.0L, unit * static_cast<long double>(i << fine_bits_));
  };
  const std::complex<long double> step = root(1);
  std::complex<long double> exact = 1;
  for (std::size_t i = 0; i < coarse_.size(); ++i) {
    if (i % products != 0) {
      exact = {exact.real() * step.real() - exact.imag() * step.imag(),
               exact.real() * step.imag() + exact.imag() * step.real()};
    } else if (i > 0) {
      exact = root(i);
    }
    const std::complex<double> high(exact);
    coarse_[i] = {high, std::complex<double>(exact - std::complex<long double>(high))};
  }
  for (std::size_t i = 0; i < fine_.size(); ++i) {
    const auto angle = static_cast<double>(unit * static_cast<long double>(i));
    const double half_sine = std::sin(angle / 2);
    fine_[i] = {-2 * half_sine * half_sine, std::sin(angle)};
  }
}

}  // namespace anyfft::detail
