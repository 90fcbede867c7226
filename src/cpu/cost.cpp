#include "cpu/cost.hpp"

#include <array>

#include "cpu/machine.hpp"

namespace anyfft::detail::cpu {
namespace {

// By radix, without twiddles. Radices with coprime factors are cheap; primes, and spills from 13 up, are
// dear.
constexpr std::array<double, max_radix + 1> butterfly_cycles{
    0,   1.0, 1.1, 1.3, 1.6, 2.2, 2.1,  2.6, 2.1, 3.3, 2.5, 4.1, 2.6,  5.1, 3.7,  3.7, 3.3,
    7.4, 4.1, 8.5, 3.6, 4.4, 5.4, 11.5, 4.1, 5.2, 6.6, 5.9, 4.5, 16.8, 4.9, 19.4, 5.0};

}  // namespace

double column_pass_cycles(int radix, bool twiddled) { return butterfly_cycles[radix] + (twiddled ? 2.0 : 0); }

double first_pass_cycles(const Kernels& kernels, int radix) {
  return butterfly_cycles[radix] + 1.1 + 0.1 * kernels.lanes;
}

double stride_cycles(const Kernels& kernels, int radix, Bytes distance) {
  const std::int64_t lines = lines_per_cache_set(radix, distance);
  if (distance % kernels.vector_bytes() != 0) return 0.2;
  // A vector that is a whole cache line never comes back for more of it.
  if (kernels.vector_bytes() >= 64) return lines > 8 ? 0.6 : 0;
  return lines > 8 ? 3.8 : lines == 8 ? 0.6 : 0;
}

double memory_cycles(const Kernels& kernels, Bytes working_set) {
  const Machine& machine = this_machine();
  const double per_line = working_set <= machine.l1_bytes ? 0 : working_set <= machine.l2_bytes ? 0.25 : 1.2;
  return per_line * static_cast<double>(kernels.vector_bytes()) / 64;
}

}  // namespace anyfft::detail::cpu
