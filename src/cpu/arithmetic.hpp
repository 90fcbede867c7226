// Chooses all that the bits of a step's result depend on: the method, its radices and its kernels.
//
// It is chosen once for all of the step's lines, and with no knowledge of threads. However the lines are then
// cut into blocks and shared, each meets the same operations in the same order.
#pragma once

#include <span>
#include <vector>

#include "core/step.hpp"
#include "cpu/recipe.hpp"

namespace anyfft::detail::cpu {

// A recipe for each step, on one thread, except that one in lanes may do a few neighbouring steps. One of
// them applies the scale.
std::vector<Recipe> choose_arithmetic(const std::vector<Step>& steps, double scale,
                                      const std::vector<Kernels>& available);

// All of these steps at once, with a tile in each lane of the kernels. They have no loads or stores.
Recipe arithmetic_in_lanes(std::span<const Step> steps, double scale, const Kernels& kernels);

// A step for each of those recipes. That of a few goes from the first one's source to the last one's target.
std::vector<Step> join_steps(std::vector<Step> steps, const std::vector<Recipe>& arithmetic);

// Moves such a recipe to the lines of `block`: the same step with other lengths or strides. If the recipe is
// for columns, a vector's worth of them must still be contiguous.
void set_loops(Recipe& recipe, const Step& block);

}  // namespace anyfft::detail::cpu
