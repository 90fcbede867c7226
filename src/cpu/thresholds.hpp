// The sizes at which the CPU engine changes its method. Measured on an AMD Zen 3 and an Intel Emerald
// Rapids, and stated through cache sizes where those are the cause.
#pragma once

#include <algorithm>
#include <cmath>
#include <limits>
#include <optional>

#include "cpu/machine.hpp"

namespace anyfft::detail::cpu {

inline constexpr Bytes unlimited = std::numeric_limits<Bytes>::max() / 1024;

// Above this, a contiguous complex transform is faster in two sweeps than with a full table of twiddles.
inline Bytes max_one_sweep_bytes() {
  const Machine& machine = this_machine();
  return machine.slow_misses ? (Bytes{768} << 10) - 1 : 2 * machine.l2_bytes;
}

// Between these, a line gains by using its output as its work buffer, although that has no padding.
inline constexpr Bytes min_dense_work_bytes = Bytes{8} << 10;
inline Bytes max_dense_work_bytes() {
  return this_machine().slow_misses ? unlimited : this_machine().l2_bytes / 4;
}

// Up to this, the halves of an even real line meet in a buffer rather than in the output. Going forward
// out of place, the buffer is only used for an output that is not aligned.
inline Bytes max_buffered_real_bytes(bool forward_out_of_place) {
  return Bytes{forward_out_of_place || !this_machine().slow_misses ? 16 : 8} << 10;
}

// Up to this, such a line takes longer to wait for its own stores than to store its bins across cache lines.
inline constexpr Bytes max_short_real_bytes = Bytes{2} << 10;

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
// reliably on a line that is far from fitting there.
inline Bytes min_shared_line_bytes(int threads) {
  return threads < 4 ? 2 * this_machine().l2_bytes + 1 : Bytes{768} << 10;
}

// When a thread reads and writes more than this, the data does not stay in its caches from one step to the
// next.
inline Bytes max_warm_bytes() {
  return this_machine().slow_misses ? this_machine().l2_bytes * 3 / 4 : unlimited;
}

// The same for a lone step along lines, which goes through its data in order and once.
inline Bytes max_warm_lines_bytes() { return max_warm_bytes() * 3 / 2; }

// Rows this far apart share few sets of the second-level cache too, so a strip that was fetched ahead would
// not stay there. Wider strips, which the hardware follows, take its place.
inline bool crowds_caches(std::optional<Bytes> pitch) {
  return this_machine().slow_misses && pitch && *pitch % way_bytes == 0;
}

// Stores to more than this miss the first-level cache, so their lines are claimed beforehand.
inline Bytes max_unclaimed_bytes() {
  return this_machine().slow_misses ? this_machine().l1_bytes / 2 : unlimited;
}

// A shorter line is over before a prefetch of the next could help. A wider bundle's would evict its own data.
inline constexpr Bytes min_fetched_line_bytes = 1024, max_fetched_bundle_bytes = Bytes{32} << 10;

// How far ahead the kernel of a short line asks for cold data: what it goes through while memory answers.
inline constexpr Bytes fetched_ahead_bytes = 4096;

// Of the lines that are copied to a buffer together, and of those among them that share cache lines.
inline Bytes max_bunch_bytes() { return this_machine().l2_bytes / 2; }
inline Bytes max_woven_bunch_bytes() { return 2 * this_machine().l2_bytes; }

// A bundle of lines in lanes: what amortises the calls, and what stays in the second-level cache.
inline constexpr Bytes usual_bundle_bytes = Bytes{6} << 10;
inline Bytes max_bundle_bytes() { return this_machine().l2_bytes / 4; }

// Of several axes, where the lanes have the alternative of being columns.
inline Bytes max_tile_bundle_bytes() { return 2 * this_machine().l1_bytes; }

// From this size, a real backward transform keeps its bins in the output rather than in a third array.
// Shorter rows would take longer to copy from there than that saves.
inline constexpr std::int64_t min_through_output_length = 32;
inline Bytes min_through_output_bytes() {
  return this_machine().slow_misses ? block_bytes() / 2 + 1 : 4 * this_machine().l2_bytes;
}

// Lines and columns fold the scale into their tables, times factors of their own such as 2 or 1 / length.
// This one could then leave the normal numbers.
inline bool is_extreme_scale(double scale, Bytes real_bytes) {
  return scale != 0 && std::abs(std::ilogb(scale)) > (real_bytes == 4 ? 64 : 960);
}

// Scratch up to this size is on the stack: leasing it would be a visible part of so short a transform.
inline constexpr Bytes max_stack_scratch = Bytes{16} << 10;

}  // namespace anyfft::detail::cpu
