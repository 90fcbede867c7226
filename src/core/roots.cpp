#include "core/roots.hpp"

#include <array>
#include <bit>
#include <numbers>

namespace anyfft::detail {

namespace {

// exp(i angle) - 1, for an angle up to 1. The series is quicker than the C library, and the same on every
// system.
template <class Real>
std::complex<Real> root_less_one(Real angle, int terms) {
  static constexpr auto inverse_factorials = [] {
    std::array<Real, 24> table{1};
    long double factorial = 1;
    for (std::size_t i = 1; i < table.size(); ++i) table[i] = static_cast<Real>(1 / (factorial *= i));
    return table;
  }();
  const Real square = angle * angle;
  Real even = 0, odd = 0;
  for (int i = terms; i > 0; --i) {
    even = (inverse_factorials[2 * i] - even) * square;
    odd = (inverse_factorials[2 * i + 1] - odd) * square;
  }
  return {-even, angle - angle * odd};
}

}  // namespace

Roots::Roots(std::int64_t n, bool backward)
    : n_(n),
      backward_(backward),
      fine_bits_(static_cast<int>(std::bit_width(static_cast<std::uint64_t>(n / 32))) / 2) {
  const long double unit = std::numbers::pi_v<long double> / 2 / static_cast<long double>(n);
  coarse_.resize(((n / 2) >> fine_bits_) + 1);
  fine_.resize(std::size_t{1} << fine_bits_);
  // So few products lose under half of the bits that extended precision adds, and are quicker than the
  // series.
  constexpr std::size_t products = 16;
  const auto root = [&](std::size_t i) {
    return 1.0L + root_less_one(unit * static_cast<long double>(i << fine_bits_), 10);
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
  for (std::size_t i = 0; i < fine_.size(); ++i)  // Their angles are below 1/32.
    fine_[i] = root_less_one(static_cast<double>(unit * static_cast<long double>(i)), 4);
}

std::vector<std::complex<double>> Roots::all() const {
  std::vector<std::complex<double>> roots(n_);
  const std::int64_t symmetries = n_ % 4 == 0 ? 8 : n_ % 2 == 0 ? 4 : 2;
  const double sign = backward_ ? 1 : -1;
  std::int64_t k = 0;
  for (; symmetries * k <= n_; ++k) roots[k] = (*this)[k];
  for (; 4 * k <= n_; ++k) roots[k] = {sign * roots[n_ / 4 - k].imag(), sign * roots[n_ / 4 - k].real()};
  for (; 2 * k <= n_; ++k) roots[k] = -std::conj(roots[n_ / 2 - k]);
  for (; k < n_; ++k) roots[k] = std::conj(roots[n_ - k]);
  return roots;
}

}  // namespace anyfft::detail
