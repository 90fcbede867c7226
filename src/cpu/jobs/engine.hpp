// Jobs on a CPU. Their transforms are the lines and the whole plans of the rest of the engine.
#pragma once

#include <memory>

#include "core/engine.hpp"
#include "core/problem.hpp"

namespace anyfft::detail::cpu {

// `options.threads` is taken as it is.
std::unique_ptr<Executable> build_job(const Problem& problem, const options& options);

}  // namespace anyfft::detail::cpu
