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

// A pass that is chosen, but not yet spelled out.
struct TiledTask {
  Task task;
  Tiling tiling;
};

struct Route {
  std::vector<TiledTask> passes;
  double clocks = 0;
  std::int64_t scratch_end = 0;  // In reals.

  void append(const Route& next);
};

// The cheapest route for a task of any length. It may use the scratch from `scratch_start` on.
Route choose_route(const Task& task, std::int64_t scratch_start, const Target& target);

}  // namespace anyfft::detail::gpu
