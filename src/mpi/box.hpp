// Boxes of indices. Every array here has four axes: the batch, and three of the transform. A two-dimensional
// transform has length 1 on the first of those. docs/mpi-internals.md explains the words of this folder.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

namespace anyfft::detail::distributed {

inline constexpr int batch_axis = 0, row_axis = 3, axis_count = 4;

using Bytes = std::int64_t;
using Index = std::array<std::int64_t, axis_count>;
using AxisSet = unsigned;

inline constexpr AxisSet all_axes = ~0U;
constexpr AxisSet only(int axis) { return 1U << axis; }
constexpr bool has(AxisSet set, int axis) { return (set & only(axis)) != 0; }

struct Box {
  Index lower{}, upper{};  // Never lower > upper.

  [[nodiscard]] std::int64_t extent(int axis) const { return upper[axis] - lower[axis]; }
  [[nodiscard]] std::int64_t size(AxisSet axes = all_axes) const {
    std::int64_t product = 1;
    for (int axis = 0; axis < axis_count; ++axis) product *= has(axes, axis) ? extent(axis) : 1;
    return product;
  }

  bool operator==(const Box&) const = default;
};

inline Box intersection(const Box& a, const Box& b) {
  Box common;
  for (int axis = 0; axis < axis_count; ++axis) {
    common.lower[axis] = std::max(a.lower[axis], b.lower[axis]);
    common.upper[axis] = std::max(common.lower[axis], std::min(a.upper[axis], b.upper[axis]));
  }
  return common;
}

// Where range number `index` starts when `length` is cut into `count` ranges, the first ones longer by one.
constexpr std::int64_t cut(std::int64_t length, std::int64_t count, std::int64_t index) {
  return index * (length / count) + std::min(index, length % count);
}

}  // namespace anyfft::detail::distributed
