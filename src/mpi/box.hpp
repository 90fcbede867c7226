// Boxes of indices. Every array here has eight axes: the batch, and seven of the transform. One with fewer
// dimensions has length 1 on the first of those. docs/mpi-internals.md explains the words of this folder.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

namespace anyfft::detail::distributed {

inline constexpr int batch_axis = 0, column_axis = 6, row_axis = 7, axis_count = 8;

using Bytes = std::int64_t;
using Index = std::array<std::int64_t, axis_count>;
using AxisSet = unsigned;

// Of the axes in memory, slowest first.
using Order = std::array<int, axis_count>;
inline constexpr Order row_major{0, 1, 2, 3, 4, 5, 6, 7}, batch_last{1, 2, 3, 4, 5, 6, 7, 0};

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

// With no gaps.
inline Index dense_strides(const Box& box, const Order& order) {
  Index strides{};
  std::int64_t stride = 1;
  for (auto axis = order.rbegin(); axis != order.rend(); ++axis) {
    strides[*axis] = stride;
    stride *= std::max<std::int64_t>(box.extent(*axis), 1);
  }
  return strides;
}

// Where range number `index` starts when `length` is cut into `count` ranges, the first ones longer by one.
constexpr std::int64_t cut(std::int64_t length, std::int64_t count, std::int64_t index) {
  return index * (length / count) + std::min(index, length % count);
}

}  // namespace anyfft::detail::distributed
