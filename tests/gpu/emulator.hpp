// Runs a GPU schedule on the host with the kernel's own code, one thread of one group at a time.
#pragma once

#include <anyfft/problem.hpp>

#include "gpu/plan/limits.hpp"
#include "verify/check.hpp"

namespace anyfft::verify {

Verdict check_emulated(const problem& problem, const detail::gpu::Limits& limits,
                       const Settings& settings = {});

}  // namespace anyfft::verify
