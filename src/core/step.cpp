#include "core/step.hpp"

#include "core/roots.hpp"

namespace anyfft::detail {

template <class Real>
void fill_table(const Multiply& multiply, std::int64_t points, std::complex<Real>* table) {
  const std::int64_t order = multiply.order;
  const std::complex<double> factor = multiply.factor;
  const auto reduced = [&](std::int64_t power) { return (power % order + order) % order; };
  Roots(order).for_each(reduced(multiply.first_power), reduced(multiply.power_step), points,
                        [&](std::int64_t p, std::complex<double> root) {
                          table[p] = std::complex<Real>(product(factor, root));
                        });
}

template void fill_table(const Multiply&, std::int64_t, std::complex<float>*);
template void fill_table(const Multiply&, std::int64_t, std::complex<double>*);

}  // namespace anyfft::detail
