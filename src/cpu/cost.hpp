// The cost model: cycles of one core, fitted to an AMD Zen 3 with AVX2.
#pragma once

#include "cpu/kernels/kernels.hpp"

namespace anyfft::detail::cpu {

// For each vector of data, in the first-level cache.
double column_pass_cycles(int radix, bool twiddled);
double first_pass_cycles(const Kernels& kernels, int radix);

// For each vector of data, what a pass loses when its points, `distance` apart, evict each other.
double conflict_cycles(const Kernels& kernels, int radix, Bytes distance);

// For each vector of data, what a pass over a working set of this size loses to the outer caches.
double memory_cycles(const Kernels& kernels, Bytes working_set);

// To call a kernel and set its loops up.
inline constexpr double call_cycles = 25;
// For each vector of data: a pointwise product or pairing, and a turn. For each element: a scalar move.
inline constexpr double product_cycles = 1.5, turn_cycles = 4, move_cycles = 1.2;

}  // namespace anyfft::detail::cpu
