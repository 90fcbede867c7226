#include "core/roots.hpp"

#include <iterator>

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

RootTable::RootTable(const Roots& roots) : roots_(new Roots::Parts[roots.n_]) {
  using Parts = Roots::Parts;
  Parts* const table = roots_.get();
  const std::int64_t n = roots.n_;
  std::int64_t known = (n % 4 == 0 ? n / 8 : n % 2 == 0 ? n / 4 : n / 2) + 1;
  roots.for_each(0, n > 1 ? 1 : 0, known,
                 [=](std::int64_t k, std::complex<double> root) { table[k] = std::bit_cast<Parts>(root); });
  const auto mirror = [&](std::int64_t last, const auto& image) {
    const std::int64_t end = std::min(last + 1, n);
    if (known >= end) return;
    std::transform(std::reverse_iterator(table + last + 1 - known),
                   std::reverse_iterator(table + last + 1 - end), table + known, image);
    known = end;
  };
  mirror(n / 4, [sign = roots.signs_[0][1]](Parts root) { return sign * Parts{root[1], root[0]}; });
  mirror(n / 2, [](Parts root) { return root * Parts{-1, 1}; });
  mirror(n, [](Parts root) { return root * Parts{1, -1}; });
}

}  // namespace anyfft::detail
