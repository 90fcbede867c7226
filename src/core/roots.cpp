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
  for (std::size_t i = 0; i < coarse_.size(); ++i) {
    const std::complex<long double> exact =
        std::polar(1.0L, unit * static_cast<long double>(i << fine_bits_));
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
