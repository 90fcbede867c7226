// The cost model, in cycles of one core. For vectors of up to 32 bytes it was fitted by least squares to the
// times of random recipes on an AMD Zen 3. The costs for 64 bytes are estimates from the instructions, each
// adjusted until a fifth more or less gained nothing on an Intel Emerald Rapids. Costs are for each vector of
// data unless stated.
#pragma once

#include "cpu/kernels/kernels.hpp"

namespace anyfft::detail::cpu {

// With the data in the first-level cache.
double column_pass_cycles(const Kernels& kernels, int radix, bool twiddled);
double twiddle_cycles(const Kernels& kernels);
double first_pass_cycles(const Kernels& kernels, int radix);

// For each line: moving it to or from a lane, both ways within a direct kernel, and a butterfly that has it
// alone.
double transposition_cycles(const Kernels& kernels, Bytes element_bytes, std::int64_t length);
double direct_transposition_cycles(const Kernels& kernels, int length);
double single_cycles(int length, bool real);

// What a pass loses when its points are `distance` apart in the caller's array: they may evict each other,
// or straddle vectors.
double stride_cycles(const Kernels& kernels, int radix, Bytes distance);

// What a pass over a working set of this size loses to the outer caches.
double memory_cycles(const Kernels& kernels, Bytes working_set);

inline constexpr double product_cycles = 2, pair_cycles = 3, turn_cycles = 5;
inline constexpr double whole_share = 0.8;  // What is left of two passes when they meet in registers.
// Where a step can be either, columns take less than the sum of their passes, and tiles in lanes more.
inline constexpr double columns_share = 0.85, tile_share = 1.12;
// What stride_cycles() comes to for the wide strips of a matrix in cache, and what more than 8 rows at once
// lose in a long one that is not.
inline constexpr double warm_conflict_cycles = 0.6, cold_rows_cycles = 4;
inline constexpr double row_cycles = 2;     // Of a pass that only moves whole vectors.
inline constexpr double call_cycles = 22;   // For each call of a kernel.
inline constexpr double job_cycles = 4;     // For each row of butterflies.
inline constexpr double move_cycles = 1.1;  // For each element that is moved alone.

}  // namespace anyfft::detail::cpu
