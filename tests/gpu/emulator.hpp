// Runs a GPU schedule on the host with the kernel's own code, one thread of one group at a time.
#pragma once

#include <anyfft/problem.hpp>

#include "gpu/plan/limits.hpp"
#include "verify/jobs.hpp"

namespace anyfft::verify {

Verdict check_emulated(const problem& problem, const detail::gpu::Limits& limits,
                       const Settings& settings = {});

// A job with no code of the caller's, which only a GPU's compiler could run.
Verdict check_emulated_job(const AnyJob& job, const detail::gpu::Limits& limits,
                           const Settings& settings = {});

}  // namespace anyfft::verify
