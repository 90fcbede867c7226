// The passes that transform one axis, or one plane.
#pragma once

#include <cstdint>
#include <vector>

#include "gpu/plan/task.hpp"

namespace anyfft::detail::gpu {

// An axis of at most this many points, as padded, takes one pass on every device.
inline constexpr std::int64_t always_one_pass = 1024;

// Scratch areas start on multiples of this many reals.
inline constexpr std::int64_t scratch_alignment = 64;

struct Leg {
  Task task;
  Tiling tiling;
};

struct Route {
  std::vector<Leg> legs;
  double clocks = 0;
  std::int64_t scratch_end = 0;  // In reals.

  void append(const Route& next);
};

// The cheapest route for a task of any length. It may use the scratch from `scratch_start` on.
Route choose_route(const Task& task, std::int64_t scratch_start, const Target& target);

// Strides for the dimensions that pack them into one block, in the order of their `like` strides.
struct Packing {
  std::vector<std::int64_t> strides;
  std::int64_t size;  // In reals, and aligned.
};
Packing pack(const std::vector<Dimension>& dimensions, std::int64_t Dimension::* like,
             std::int64_t element_reals);

}  // namespace anyfft::detail::gpu
