// The shape of a copy, as the planner hands it to a device.
#pragma once

#include <anyfft/problem.hpp>
#include <array>
#include <cstddef>
#include <cstdint>

namespace anyfft::detail::distributed {

// A span of contiguous bytes, repeated in nested loops with strides in bytes, the innermost first. Unused
// loops come last and have length 1.
struct CopyShape {
  std::int64_t span_bytes;
  std::array<axis, 4> loops{{{1}, {1}, {1}, {1}}};

  [[nodiscard]] bool is_contiguous() const { return loops[0].length == 1; }

  // Calls inner(from, to) in each turn of all loops but the first.
  template <class Inner>
  void for_outer_loops(const std::byte* from, std::byte* to, const Inner& inner) const {
    const auto& [first, a, b, c] = loops;
    for (std::int64_t k = 0; k < c.length; ++k) {
      for (std::int64_t j = 0; j < b.length; ++j) {
        for (std::int64_t i = 0; i < a.length; ++i) {
          inner(from + i * a.in_stride + j * b.in_stride + k * c.in_stride,
                to + i * a.out_stride + j * b.out_stride + k * c.out_stride);
        }
      }
    }
  }
};

}  // namespace anyfft::detail::distributed
