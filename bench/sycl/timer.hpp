// timer.cpp is compiled twice: against our headers, and against Intel's.
#pragma once

#include <anyfft/problem.hpp>
#include <sycl/sycl.hpp>

#include "suite.hpp"

namespace anyfft::bench {

// Each call is a compute and a wait for its event.
Timer our_timer(sycl::queue& queue, const problem& problem, void* in, void* out);
Timer intel_timer(sycl::queue& queue, const problem& problem, void* in, void* out);

}  // namespace anyfft::bench
