// From the steps of a lowered problem to the passes that carry them out.
#pragma once

#include "core/problem.hpp"
#include "gpu/plan/route.hpp"

namespace anyfft::detail::gpu {

// The problem's batch is one chunk. If `is_chunked`, its first batch axis is shorter in the last chunk.
Route route_steps(const Problem& problem, bool is_chunked, const Target& target);

}  // namespace anyfft::detail::gpu
