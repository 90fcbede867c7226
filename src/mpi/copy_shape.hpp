// The shape of a copy, as the planner hands it to a device.
#pragma once

#include <anyfft/problem.hpp>
#include <array>
#include <cstddef>
#include <cstdint>

#include "mpi/box.hpp"

namespace anyfft::detail::distributed {

// A span of contiguous bytes, repeated in nested loops with strides in bytes, the innermost first. Unused
// loops come last and have length 1.
struct CopyShape {
  std::int64_t span_bytes;
  std::array<axis, axis_count> loops{{{1}, {1}, {1}, {1}, {1}, {1}, {1}, {1}}};

  [[nodiscard]] bool is_contiguous() const { return loops[0].length == 1; }

  // Calls inner(from, to) in each turn of all loops but the first.
  template <class Inner>
  void for_outer_loops(const std::byte* from, std::byte* to, const Inner& inner) const {
    for (Index turns{};;) {
      inner(from, to);
      int level = 1;
      for (; level < axis_count && ++turns[level] == loops[level].length; ++level) {
        turns[level] = 0;
        from -= (loops[level].length - 1) * loops[level].in_stride;
        to -= (loops[level].length - 1) * loops[level].out_stride;
      }
      if (level == axis_count) return;
      from += loops[level].in_stride;
      to += loops[level].out_stride;
    }
  }
};

}  // namespace anyfft::detail::distributed
