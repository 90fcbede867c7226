#include "cpu/operations/operation.hpp"

#include <algorithm>

namespace anyfft::detail::cpu {

const Byte* table_of_reals(std::span<const double> values, std::int64_t repeats, Bytes real_bytes,
                           Tables& tables) {
  Byte* const table = tables.complex(ceil_div(std::ssize(values) * repeats, std::int64_t{2})).begin();
  const auto fill = [&]<class Real>(Real* next) {
    for (const double value : values) next = std::fill_n(next, repeats, static_cast<Real>(value));
  };
  real_bytes == 4 ? fill(reinterpret_cast<float*>(table)) : fill(reinterpret_cast<double*>(table));
  return table;
}

}  // namespace anyfft::detail::cpu
