#include "cpu/cost.hpp"

#include <anyfft/device/constants.hpp>
#include <array>
#include <bit>

#include "cpu/machine.hpp"

namespace anyfft::detail::cpu {
namespace {

// Vector instructions of the shared butterflies, following their recursion.
constexpr int butterfly_operations(int n) {
  if (n <= 2) return 2 * (n - 1);
  if (n == 4) return 9;
  if (smallest_factor(n) == n) return 6 * (n / 2) + 2 * (n / 2) * (n / 2);
  const bool coprime = first_prime_power(n) < n;
  const int a = coprime ? first_prime_power(n) : balanced_factor(n), b = n / a;
  return a * butterfly_operations(b) + b * butterfly_operations(a) + (coprime ? 0 : 2 * (a - 1) * (b - 1));
}

constexpr auto butterfly_cycles = [] {
  std::array<double, max_radix + 1> cycles{};
  for (int radix = 1; radix <= max_radix; ++radix) {
    const double spills = radix > 14 ? 0.04 * (radix - 14) : 0;
    cycles[radix] = 0.4 + 0.28 * butterfly_operations(radix) / radix + 3.0 / radix + spills;
  }
  return cycles;
}();

}  // namespace

double column_pass_cycles(int radix, bool twiddled) {
  return butterfly_cycles[radix] + (twiddled ? 1.0 * (radix - 1) / radix : 0);
}

double first_pass_cycles(const Kernels& kernels, int radix) {
  return column_pass_cycles(radix, true) + 0.4 * std::countr_zero(static_cast<unsigned>(kernels.lanes));
}

double conflict_cycles(const Kernels& /*kernels*/, int radix, Bytes distance) {
  const std::int64_t lines = lines_per_cache_set(radix, distance);
  return lines > 8 ? 3 : lines == 8 ? 0.3 : 0;
}

double memory_cycles(const Kernels& kernels, Bytes working_set) {
  const Machine& machine = this_machine();
  const double per_line = working_set <= machine.l1_bytes ? 0 : working_set <= machine.l2_bytes ? 0.8 : 1.6;
  return per_line * static_cast<double>(kernels.vector_bytes()) / 64;
}

}  // namespace anyfft::detail::cpu
