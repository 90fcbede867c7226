// Chooses all that the bits of a step's result depend on: the method, its radices and its kernels.
//
// It is chosen once for all of the step's lines, and with no knowledge of threads. However the lines are then
// cut into blocks and shared, each meets the same operations in the same order.
#pragma once

#include <vector>

#include "core/step.hpp"
#include "cpu/recipe.hpp"

namespace anyfft::detail::cpu {

// A recipe for each step, on one thread. One of them applies the scale.
std::vector<Recipe> choose_arithmetic(const std::vector<Step>& steps, double scale,
                                      const std::vector<Kernels>& available);

// Moves such a recipe to the lines of `block`: the same step with other lengths or strides. If the recipe is
// for columns, a vector's worth of them must still be contiguous.
void set_loops(Recipe& recipe, const Step& block);

}  // namespace anyfft::detail::cpu
