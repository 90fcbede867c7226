#include "cpu/arithmetic.hpp"

#include <algorithm>

#include "core/factors.hpp"
#include "cpu/fusion.hpp"
#include "cpu/line_planner.hpp"
#include "cpu/thresholds.hpp"

namespace anyfft::detail::cpu {
namespace {

Axis axis_of(const Step& step, std::size_t dimension) {
  return {step.lengths[dimension], step.from.strides[dimension], step.to.strides[dimension]};
}

// Over the lines of a step, or over the elements of a copy.
std::vector<Axis> loops_of(const Step& step) {
  std::vector<Axis> loops;
  loops.reserve(step.lengths.size() - (step.transform ? 1 : 0));
  for (std::size_t i = 0; i < step.lengths.size(); ++i) {
    if (!step.transform || i != step.transform->dimension) loops.push_back(axis_of(step, i));
  }
  return merge_axes(std::move(loops));
}

bool is_contiguous(const Axis& loop) { return loop.in_stride == 2 && loop.out_stride == 2; }

bool suits_columns(const Step& step, double scale, Bytes real_bytes) {
  const std::int64_t length = step.transform->length;
  return step.from.format == Format::interleaved && step.to.format == Format::interleaved &&
         step.loads.empty() && step.stores.empty() && length <= max_column_length && is_smooth(length) &&
         !is_extreme_scale(scale, real_bytes);
}

void choose_for(Recipe& recipe, const Step& step, LinePlanner& planner, Bytes real_bytes) {
  const std::int64_t length = step.transform->length;
  const std::vector<Axis> loops = loops_of(step);
  const auto across = std::ranges::find_if(loops, is_contiguous);
  if (across != loops.end() && suits_columns(step, recipe.form.scale, real_bytes)) {
    const Bytes row_width = across->length * 2 * real_bytes;
    if (const Kernels* kernels = planner.kernels_within(row_width)) {
      const Axis axis = axis_of(step, step.transform->dimension);
      recipe.action = Action::columns;
      recipe.columns = planner.columns(
          *kernels, length,
          {row_width, axis.in_stride * real_bytes, axis.out_stride * real_bytes, recipe.form.in_place});
      return;
    }
  }
  const std::int64_t together = loops.empty() ? 1 : loops.back().length;
  recipe.action = Action::lines;
  recipe.loads = step.loads;
  recipe.stores = step.stores;
  if (recipe.is_fused()) return choose_fusion(recipe, step, planner, together);
  recipe.line =
      recipe.form.is_real() ? planner.real_line(length, together) : planner.complex_line(length, together);
}

// The step along the narrowest axis. That is mostly one of lines, whose tables take a scale for nothing.
const Step& scaled_step(const std::vector<Step>& steps) {
  const auto moves =
      std::find_if(steps.rbegin(), steps.rend(), [](const Step& step) { return step.from != step.to; });
  return moves != steps.rend() ? *moves : steps.front();
}

}  // namespace

std::vector<Recipe> choose_arithmetic(const std::vector<Step>& steps, double scale,
                                      const std::vector<Kernels>& available) {
  LinePlanner planner(available);
  const Step& scaled = scaled_step(steps);
  std::vector<Recipe> recipes;
  recipes.reserve(steps.size());
  for (const Step& step : steps) {
    Recipe& recipe = recipes.emplace_back();
    recipe.action = Action::copy;
    recipe.form = {.in_format = step.from.format,
                   .out_format = step.to.format,
                   .in_place = step.from.buffer == step.to.buffer,
                   .scale = &step == &scaled ? scale : 1};
    if (!step.transform) continue;
    recipe.form.kind = step.transform->kind;
    choose_for(recipe, step, planner, available[0].real_bytes());
  }
  return recipes;
}

void set_loops(Recipe& recipe, const Step& block) {
  recipe.loops = loops_of(block);
  if (block.transform) recipe.axis = axis_of(block, block.transform->dimension);
  if (recipe.action != Action::columns) return;
  const auto across = std::ranges::find_if(recipe.loops, is_contiguous);
  std::rotate(across, across + 1, recipe.loops.end());
  const Kernels& kernels = *recipe.columns.kernels;
  const Bytes row_width = recipe.loops.back().length * kernels.complex_bytes;
  if (recipe.columns.radices.size() == 1 && needs_second_pass(kernels, row_width, recipe.form.in_place))
    recipe.columns.radices.push_back(1);
}

}  // namespace anyfft::detail::cpu
