// The cost model, in cycles of one core. It was fitted by least squares to 5,000 random mixed-radix recipes
// on an AMD Zen 3 with AVX2, where its median error is 2%. Costs are for each vector of data unless stated.
#pragma once

#include "cpu/kernels/kernels.hpp"

namespace anyfft::detail::cpu {

// With the data in the first-level cache.
double column_pass_cycles(int radix, bool twiddled);
double first_pass_cycles(const Kernels& kernels, int radix);

// What a pass loses when its points are `distance` apart in the caller's array: they may evict each other,
// or straddle vectors.
double stride_cycles(const Kernels& kernels, int radix, Bytes distance);

// What a pass over a working set of this size loses to the outer caches.
double memory_cycles(const Kernels& kernels, Bytes working_set);

inline constexpr double product_cycles = 2, turn_cycles = 5;
inline constexpr double call_cycles = 22;   // For each call of a kernel.
inline constexpr double job_cycles = 4;     // For each row of butterflies.
inline constexpr double move_cycles = 1.3;  // For each element that is moved alone.

}  // namespace anyfft::detail::cpu
