// Runs a GPU schedule on the host with the kernel's own code, one thread of one group at a time.
#pragma once

#include <anyfft/problem.hpp>

#include "gpu/limits.hpp"
#include "support/check.hpp"

namespace anyfft::test {

Verdict check_emulated(const problem& problem, const detail::gpu::Limits& limits,
                       const Settings& settings = {});

}  // namespace anyfft::test
