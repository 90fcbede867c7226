// Arranges the steps of a problem as a tree of stages that sweeps memory few times, and shares it among
// threads.
#pragma once

#include <vector>

#include "core/problem.hpp"
#include "cpu/recipe.hpp"

namespace anyfft::detail::cpu {

// Builds no tables and runs nothing.
Recipe choose_recipe(const Problem& problem, const std::vector<Kernels>& available, int threads);

}  // namespace anyfft::detail::cpu
