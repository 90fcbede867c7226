// Boxes of indices. Every array here has four axes: the batch, and three of the transform. A two-dimensional
// transform has length 1 on the first of those.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "core/factors.hpp"

namespace anyfft::detail::distributed {

inline constexpr int batch_axis = 0, row_axis = 3, axis_count = 4;

using Bytes = std::int64_t;
using Index = std::array<std::int64_t, axis_count>;
using AxisSet = unsigned;

constexpr AxisSet only(int axis) { return 1U << axis; }
constexpr bool has(AxisSet set, int axis) { return (set & only(axis)) != 0; }

struct Box {
  Index lower{}, upper{};  // Never lower > upper.

  [[nodiscard]] std::int64_t extent(int axis) const { return upper[axis] - lower[axis]; }
  [[nodiscard]] std::int64_t size(AxisSet axes = ~0U) const {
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

// Where piece `index` starts when `length` is cut into `pieces`, the first ones longer by one.
constexpr std::int64_t cut(std::int64_t length, std::int64_t pieces, std::int64_t index) {
  return index * (length / pieces) + std::min(index, length % pieces);
}

struct Part {
  int rank;
  Box box;

  bool operator==(const Part&) const = default;
};

// Parts that tile an array, in the order of their ranks. None is empty, and a rank may have several.
using Distribution = std::vector<Part>;

inline std::span<const Part> parts_of(const Distribution& distribution, int rank) {
  return {std::ranges::lower_bound(distribution, rank, {}, &Part::rank),
          std::ranges::upper_bound(distribution, rank, {}, &Part::rank)};
}

// Cuts a box into tiles of at most two shapes. They have all of the `whole` axes, and as much of the others,
// innermost first, as makes at most `size` elements.
class Tiling {
 public:
  Tiling(const Box& box, AxisSet whole, std::int64_t size) : box_(box) {
    std::int64_t room = std::max<std::int64_t>(size / box.size(whole), 1);
    for (int axis = row_axis; axis >= 0; --axis) {
      counts_[axis] = has(whole, axis) ? 1 : ceil_div(box.extent(axis), room);
      shape_[axis] = ceil_div(box.extent(axis), counts_[axis]);
      if (!has(whole, axis)) room = counts_[axis] == 1 ? room / shape_[axis] : 1;
    }
  }

  [[nodiscard]] std::int64_t count() const { return Box{{}, counts_}.size(); }

  [[nodiscard]] Box operator[](std::int64_t number) const {
    Box tile;
    for (int axis = row_axis; axis >= 0; number /= counts_[axis--]) {
      tile.lower[axis] = box_.lower[axis] + number % counts_[axis] * shape_[axis];
      tile.upper[axis] = std::min(tile.lower[axis] + shape_[axis], box_.upper[axis]);
    }
    return tile;
  }

 private:
  Box box_;
  Index shape_{}, counts_{};
};

}  // namespace anyfft::detail::distributed
