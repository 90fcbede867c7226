// The GPU planner: from a problem and a device's limits to the kernels that solve it. It calls no device.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "core/problem.hpp"
#include "gpu/plan/limits.hpp"
#include "gpu/plan/pass.hpp"

namespace anyfft::detail::gpu {

inline constexpr int max_lanes = 3;

// What a caller's scratch pointer is rounded up to.
inline constexpr std::size_t scratch_alignment_bytes = 128;

// All the passes run on one chunk of the batch before they run on the next. That bounds the scratch, and a
// small chunk is still in the L2 cache when its next pass comes.
struct Schedule {
  std::vector<Pass> passes;
  Axis chunked{1, 0, 0};          // The batch axis that is cut up,
  std::int64_t chunk = 1;         // into pieces of this length,
  std::vector<Axis> outer;        // and those that are walked one index at a time.
  int lanes = 1;                  // Chunks in flight together, each lane with its own scratch.
  std::int64_t lane_scratch = 0;  // In reals.
  std::size_t scratch_bytes = 0;
};

// Throws if the problem is too large for any device's memory.
Schedule plan(const Problem& problem, const Limits& limits);

std::string describe(const Schedule& schedule);

}  // namespace anyfft::detail::gpu
