// Arranges a whole problem as stages that each do one axis, in an order that sweeps memory few times.
#pragma once

#include <vector>

#include "core/problem.hpp"
#include "cpu/recipe.hpp"

namespace anyfft::detail::cpu {

// Builds no tables and runs nothing.
Recipe choose_recipe(const Problem& problem, const std::vector<Kernels>& available, int threads);

}  // namespace anyfft::detail::cpu
