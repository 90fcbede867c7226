// The CPU engine's entry points.
#pragma once

#include <anyfft/plan.hpp>
#include <complex>
#include <memory>
#include <vector>

#include "core/engine.hpp"
#include "core/problem.hpp"

namespace anyfft::detail::cpu {

// The threads worth using on a problem, within the caller's limit (0 for none) and what the host allows.
// If that is more than one, the workers move to the caller's usable CPUs. The problem need not be valid.
int threads_for(const problem& request, int limit);

// `options.threads` is taken as it is.
std::unique_ptr<Executable> build(const Problem& problem, const options& options);

// Forward, on one thread: for the tables of the other engines.
void transform_in_place(std::vector<std::complex<double>>& data);

}  // namespace anyfft::detail::cpu
