#include "cpu/cost.hpp"

#include <algorithm>
#include <array>
#include <bit>

#include "core/factors.hpp"
#include "cpu/machine.hpp"

namespace anyfft::detail::cpu {
namespace {

struct Costs {
  // By radix, without twiddles. Radices with coprime factors are cheap; primes and spills are dear.
  std::array<double, max_radix + 1> butterfly;
  double twiddle;
  double first, first_for_each_lane;  // The twiddle and the transposition of a first pass.
  double to_buffer, in_registers;  // Factors on moving lines to lanes. The second is for both ways together.
};

constexpr Costs narrow_costs{
    {0,   1.0, 1.1, 1.3, 1.6, 2.2, 2.1,  2.6, 2.1, 3.3, 2.5, 4.1, 2.6,  5.1, 3.7,  3.7, 3.3,
     7.4, 4.1, 8.5, 3.6, 4.4, 5.4, 11.5, 4.1, 5.2, 6.6, 5.9, 4.5, 16.8, 4.9, 19.4, 5.0},
    2.0,
    1.1,
    0.1,
    1.25,
    1.2};
constexpr Costs wide_costs{
    {0,   2.0, 2.0, 2.1, 2.1, 2.4, 2.3, 2.9, 2.3, 3.4, 2.8, 3.9, 2.8, 4.4, 3.3, 3.6, 3.1,
     5.5, 3.9, 6.0, 3.4, 4.1, 4.4, 7.2, 3.6, 5.0, 5.0, 5.4, 4.1, 9.0, 4.3, 9.6, 4.3},
    1.5,
    2.2,
    0.13,
    1.7,
    0.8};

const Costs& costs_of(const Kernels& kernels) {
  return kernels.vector_bytes() == 64 ? wide_costs : narrow_costs;
}

// SSE2 has no fused multiply-add. Costs may depend on nothing of the kernels but the width of their vectors.
double unfused_factor(const Kernels& kernels) { return kernels.vector_bytes() == 16 ? 1.3 : 1; }

// Each halving of the lanes takes a shuffle, but a tile of any width takes a load from every line.
double shuffling_cycles(const Kernels& kernels, Bytes element_bytes, std::int64_t length) {
  const std::int64_t lanes = kernels.vector_bytes() / element_bytes,
                     side = std::max<std::int64_t>(lanes / 2, 1);
  const double per_tile =
      std::max(0.8, 0.3 + 0.3 * static_cast<double>(std::bit_width(static_cast<std::uint64_t>(lanes))));
  return static_cast<double>(ceil_div(length, side)) * per_tile * 1.3 + 0.5;
}

}  // namespace

double column_pass_cycles(const Kernels& kernels, int radix, bool twiddled) {
  const Costs& costs = costs_of(kernels);
  return (costs.butterfly[radix] + (twiddled ? costs.twiddle : 0)) * unfused_factor(kernels);
}

double twiddle_cycles(const Kernels& kernels) { return costs_of(kernels).twiddle * unfused_factor(kernels); }

double first_pass_cycles(const Kernels& kernels, int radix) {
  const Costs& costs = costs_of(kernels);
  return (costs.butterfly[radix] + costs.first + costs.first_for_each_lane * kernels.lanes) *
         unfused_factor(kernels);
}

double transposition_cycles(const Kernels& kernels, Bytes element_bytes, std::int64_t length) {
  return costs_of(kernels).to_buffer * shuffling_cycles(kernels, element_bytes, length);
}

double direct_transposition_cycles(const Kernels& kernels, int length) {
  return costs_of(kernels).in_registers * shuffling_cycles(kernels, kernels.complex_bytes, length);
}

double single_cycles(int length, bool real) {
  return narrow_costs.butterfly[length] * length * (real ? 0.9 : 1);
}

double stride_cycles(const Kernels& kernels, int radix, Bytes distance) {
  const std::int64_t lines = lines_per_cache_set(radix, distance);
  if (distance % kernels.vector_bytes() != 0) return 0.2;
  // A vector that is a whole cache line never comes back for more of it.
  if (kernels.vector_bytes() >= 64) return lines > 8 ? 2 : 0;
  return lines > 8 ? 3.8 : lines == 8 ? 0.6 : 0;
}

double memory_cycles(const Kernels& kernels, Bytes working_set) {
  const Machine& machine = this_machine();
  const double per_line = working_set <= machine.l1_bytes ? 0 : working_set <= machine.l2_bytes ? 0.25 : 1.2;
  return per_line * (machine.slow_misses ? 2.5 : 1) * static_cast<double>(kernels.vector_bytes()) / 64;
}

}  // namespace anyfft::detail::cpu
