// The sizes at which the CPU engine changes its method. Measured on an AMD Zen 3, and stated through cache
// sizes where those are the cause.
#pragma once

#include <algorithm>
#include <cmath>

#include "cpu/machine.hpp"

namespace anyfft::detail::cpu {

// Above this, a contiguous complex transform is faster in two sweeps than with a full table of twiddles.
inline Bytes max_one_sweep_bytes() { return 2 * this_machine().l2_bytes; }

// Above this, the strips of two sweeps have more rows than the TLB has pages, and three sweeps are faster.
inline constexpr Bytes max_two_sweep_bytes = Bytes{48} << 20;

// A longer line makes the roots of its turn and of its pairing as it needs them, from small tables. That is
// about as fast as reading them from beyond the second-level cache.
inline Bytes max_tabled_bytes() { return 4 * this_machine().l2_bytes; }

// From this size a matrix comes from main memory, where every row of a strip costs a TLB miss.
inline Bytes far_matrix_bytes() { return 12 * this_machine().l2_bytes; }

// The input and output of this much stay in the second-level cache from one axis to the next.
inline Bytes block_bytes() { return this_machine().l2_bytes / 8; }

// Above this a strip of columns is far out of cache, so lines are gathered and take two sweeps.
inline constexpr std::int64_t max_column_length = std::int64_t{1} << 16;

// The least data that is worth one more thread: several microseconds of work.
inline constexpr Bytes bytes_per_thread = Bytes{32} << 10;

inline int threads_within(Bytes size, int threads) {
  return static_cast<int>(std::clamp<Bytes>(size / bytes_per_thread, 1, threads));
}

// Threads that share a line pass all of it between their caches, so each needs twice the usual share.
inline int threads_within_line(Bytes size, int threads) { return threads_within(size / 2, threads); }

// A shorter line is faster in one thread's cache than between several. Two or three threads only gain
// reliably on a line that takes two sweeps anyway.
inline Bytes min_shared_line_bytes(int threads) {
  return threads < 4 ? max_one_sweep_bytes() + 1 : Bytes{768} << 10;
}

// Lines and columns fold the scale into their tables, times factors of their own such as 2 or 1 / length.
// This one could then leave the normal numbers.
inline bool is_extreme_scale(double scale, Bytes real_bytes) {
  return scale != 0 && std::abs(std::ilogb(scale)) > (real_bytes == 4 ? 64 : 960);
}

// Scratch up to this size is on the stack: leasing it would be a visible part of so short a transform.
inline constexpr Bytes max_stack_scratch = Bytes{16} << 10;

}  // namespace anyfft::detail::cpu
