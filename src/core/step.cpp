#include "core/step.hpp"

#include "core/roots.hpp"

namespace anyfft::detail {

template <class Real>
void fill_table(const Multiply& multiply, std::int64_t points, std::complex<Real>* table) {
  const std::int64_t order = multiply.order;
  const std::complex<double> factor = multiply.factor;
  const Roots roots(order);
  const std::int64_t step = (multiply.power_step % order + order) % order;
  std::int64_t power = (multiply.first_power % order + order) % order;
  for (std::int64_t p = 0; p < points; ++p) {
    table[p] = std::complex<Real>(product(factor, roots[power]));
    power += power + step < order ? step : step - order;
  }
}

template void fill_table(const Multiply&, std::int64_t, std::complex<float>*);
template void fill_table(const Multiply&, std::int64_t, std::complex<double>*);

}  // namespace anyfft::detail
