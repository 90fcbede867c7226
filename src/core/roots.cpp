#include "core/roots.hpp"

namespace anyfft::detail {

constinit const std::array<Roots::Sum, Roots::marks / 2 + 1> Roots::half_circle = [] {
  const auto mark = [](long double real, long double imag) {
    const auto high_real = static_cast<double>(real), high_imag = static_cast<double>(imag);
    return Sum{Parts{high_real, high_imag},
               Parts{static_cast<double>(real - high_real), static_cast<double>(imag - high_imag)}};
  };
  std::array<Sum, marks / 2 + 1> table{};
  for (std::size_t i = 0; i <= marks / 8; ++i) {
    const long double angle = 2 * std::numbers::pi_v<long double> * i / marks;
    long double cos = 1, sin = 1;  // Taylor's series by Horner's rule.
    for (int power = 20; power > 0; power -= 2) {
      cos = 1 - cos * angle * angle / (power * (power - 1));
      sin = 1 - sin * angle * angle / (power * (power + 1));
    }
    sin *= angle;
    table[marks / 2 - i] = mark(-cos, sin);
    table[marks / 4 + i] = mark(-sin, cos);
    table[marks / 4 - i] = mark(sin, cos);
    table[i] = mark(cos, sin);
  }
  return table;
}();

std::vector<std::complex<double>> Roots::all() const {
  std::vector<std::complex<double>> roots(n_);
  const std::int64_t symmetries = n_ % 4 == 0 ? 8 : n_ % 2 == 0 ? 4 : 2;
  const double sign = signs_[0][1];
  std::int64_t k = n_ / symmetries + 1;
  for_each(0, 1 % n_, k, [&](std::int64_t i, std::complex<double> root) { roots[i] = root; });
  for (; 4 * k <= n_; ++k) roots[k] = {sign * roots[n_ / 4 - k].imag(), sign * roots[n_ / 4 - k].real()};
  for (; 2 * k <= n_; ++k) roots[k] = -std::conj(roots[n_ / 2 - k]);
  for (; k < n_; ++k) roots[k] = std::conj(roots[n_ - k]);
  return roots;
}

}  // namespace anyfft::detail
