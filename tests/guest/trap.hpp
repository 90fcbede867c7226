// Looks at a transform from the inside, through an output array that faults.
#pragma once

#include <functional>

#include "guest/transforms.hpp"

namespace anyfft::guest {

// Runs a transform, and calls `visit` in each thread as it first touches the output. Once one of those calls
// has returned, the output is open to all.
void run_with_trap(const Transform& transform, const std::function<void()>& visit);

// Runs a transform, and calls `visit` in a worker that takes part. The caller waits for one, however loaded
// the machine is. Returns false if none came.
bool visit_worker(const Transform& transform, const std::function<void()>& visit);

}  // namespace anyfft::guest
