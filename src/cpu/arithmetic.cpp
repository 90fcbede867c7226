#include "cpu/arithmetic.hpp"

#include <algorithm>
#include <bit>
#include <span>

#include "core/factors.hpp"
#include "cpu/cost.hpp"
#include "cpu/fusion.hpp"
#include "cpu/lane_planner.hpp"
#include "cpu/lane_side.hpp"
#include "cpu/thresholds.hpp"

namespace anyfft::detail::cpu {
namespace {

Axis axis_of(const Step& step, std::size_t dimension) {
  return {step.lengths[dimension], step.from.strides[dimension], step.to.strides[dimension]};
}

// Over the lines or tiles of a step, or over the elements of a copy.
std::vector<Axis> loops_of(const Step& step, const std::vector<LaneStep>& tile) {
  std::vector<Axis> loops;
  loops.reserve(step.lengths.size() - (step.transform ? 1 : 0));
  for (std::size_t i = 0; i < step.lengths.size(); ++i) {
    if (step.transform && i == step.transform->dimension) continue;
    if (std::ranges::count(tile, i, &LaneStep::dimension) == 0) loops.push_back(axis_of(step, i));
  }
  return merge_axes(std::move(loops));
}

bool is_contiguous(const Axis& loop) { return loop.in_stride == 2 && loop.out_stride == 2; }

// On either side, each index of the loop has the element next to that of the one before.
bool is_woven(const Axis& loop, const Form& form) {
  const auto dense = [](Format format) { return format == Format::interleaved ? 2 : 1; };
  return loop.in_stride == dense(form.in_format) || loop.out_stride == dense(form.out_format);
}

// The steps of a real backward transform end with the narrowest axis, and any others start with it.
bool ends_narrowest(std::span<const Step> steps) {
  return steps.back().transform && steps.back().transform->kind == kind::real_backward;
}

template <class Each>
std::span<Each> narrowest(std::span<Each> all, std::size_t count, bool at_end) {
  return at_end ? all.last(count) : all.first(count);
}

Step joined(std::span<const Step> steps) {
  Step step = ends_narrowest(steps) ? steps.back() : steps.front();
  step.from = steps.front().from;
  step.to = steps.back().to;
  return step;
}

Form form_of(const Step& step, double scale) {
  return {.kind = step.transform ? step.transform->kind : kind::forward,
          .in_format = step.from.format,
          .out_format = step.to.format,
          .in_place = step.from.buffer == step.to.buffer,
          .scale = scale};
}

// The step along the narrowest axis. That is mostly one of lines, whose tables take a scale for nothing.
const Step& scaled_step(const std::vector<Step>& steps) {
  const auto moves =
      std::find_if(steps.rbegin(), steps.rend(), [](const Step& step) { return step.from != step.to; });
  return moves != steps.rend() ? *moves : steps.front();
}

void keep_cheaper(Recipe& best, Recipe candidate) {
  if (candidate.cycles < best.cycles) best = std::move(candidate);
}

// All of the steps at once, with a tile in each lane.
Recipe outline_lanes(std::span<const Step> steps, double scale) {
  const Step step = joined(steps);
  Recipe recipe{.action = Action::lanes, .form = form_of(step, scale)};
  for (const Step& each : steps) recipe.lane_steps.push_back({each.transform->dimension});
  if (ends_narrowest(steps)) std::ranges::reverse(recipe.lane_steps);
  set_loops(recipe, step);
  return recipe;
}

// Chooses the lines of a recipe from outline_lanes().
Recipe in_lanes(Recipe recipe, const Kernels& kernels, LinePlanner& line_planner) {
  LanePlanner planner(line_planner, kernels);
  double tile_cycles = 0;
  std::int64_t elements = 1;
  for (LaneStep& step : recipe.lane_steps) {
    const std::int64_t length = step.axis.length;
    const bool real = recipe.form.is_real() && &step == recipe.lane_steps.data();
    step.line = real ? planner.real_line(length) : planner.complex_line(length);
    tile_cycles =
        tile_cycles * static_cast<double>(length) + step.line.cycles * static_cast<double>(elements);
    elements *= real ? length / 2 + 1 : length;
  }
  const std::int64_t lanes = fewest_lanes(recipe), tiles = recipe.loops.back().length;
  const auto passes = static_cast<double>(recipe.lane_steps.size() + 2);
  const Bytes bundle_bytes = elements * lanes * kernels.complex_bytes;
  tile_cycles +=
      LaneSide(recipe, false).cycles() + LaneSide(recipe, true).cycles() +
      passes * memory_cycles(kernels, 2 * bundle_bytes) * static_cast<double>(elements) / kernels.lanes;
  const std::int64_t bundles =
      ceil_div(tiles * elements * kernels.complex_bytes, std::max(bundle_bytes, usual_bundle_bytes));
  const std::int64_t rounds = element_count(recipe.loops) / tiles;
  recipe.cycles = (tile_cycles * static_cast<double>(round_up(tiles, lanes)) +
                   passes * call_cycles * static_cast<double>(bundles)) *
                  static_cast<double>(rounds) * (recipe.lane_steps.size() > 1 ? tile_share : 1);
  return recipe;
}

class Chooser {
 public:
  explicit Chooser(const std::vector<Kernels>& available) : available_(available), planner_(available) {}

  Recipe for_step(const Step& step, double scale) {
    Recipe recipe{.action = Action::copy, .form = form_of(step, scale)};
    if (!step.transform) return recipe;
    set_loops(recipe, step);
    const bool is_one_line = recipe.loops.empty();
    Recipe best{.cycles = never};
    if (is_plain(step, scale)) offer_columns(best, recipe);
    // Nothing beats wide columns, which are in lanes already.
    if (best.cycles < never && best.columns.strip_width >= 2 * available_[0].vector_bytes()) return best;
    offer_lines(best, std::move(recipe), step);
    if (!is_one_line) offer_lanes(best, std::span(&step, 1), scale);
    return best;
  }

  void offer_lanes(Recipe& best, std::span<const Step> steps, double scale) {
    if (!std::ranges::all_of(steps, [&](const Step& step) { return is_plain(step, scale); })) return;
    std::int64_t points = 1;
    for (const Step& each : steps) points *= each.transform->length;
    const Recipe recipe = outline_lanes(steps, scale);
    if (recipe.loops.back().length == 1) return;
    for (const Kernels& kernels : available_) {
      if (points * kernels.vector_bytes() > (steps.size() > 1 ? max_tile_bundle_bytes() : max_bundle_bytes()))
        return;
      if (&kernels != &available_.back() && 2 * recipe.loops.back().length <= kernels.lanes) continue;
      Recipe candidate = in_lanes(recipe, kernels, planner_);
      // Narrower vectors can only win where the wide ones are partly empty.
      const bool fills_them = candidate.loops.back().length >= 4 * fewest_lanes(candidate);
      keep_cheaper(best, std::move(candidate));
      if (fills_them) return;
    }
  }

  // The two steps of contiguous complex squares, as lines.
  void offer_square(Recipe& best, std::span<const Step> steps, double scale) const {
    if (!std::ranges::all_of(steps, [&](const Step& step) { return is_plain(step, scale); })) return;
    Recipe recipe = outline_lanes(steps, scale);
    const std::int64_t side = recipe.axis.length;
    if (recipe.form.in_format != Format::interleaved || recipe.form.out_format != Format::interleaved ||
        !is_contiguous(recipe.axis) || recipe.lane_steps[1].axis != Axis{side, 2 * side, 2 * side})
      return;
    recipe.action = Action::lines;
    recipe.line = planner_.square(side);
    set_loops(recipe, joined(steps));  // Its axis is now the whole square.
    recipe.cycles = recipe.line.cycles * static_cast<double>(element_count(recipe.loops));
    keep_cheaper(best, std::move(recipe));
  }

 private:
  [[nodiscard]] bool is_plain(const Step& step, double scale) const {
    return step.transform && step.loads.empty() && step.stores.empty() &&
           !is_extreme_scale(scale, available_[0].real_bytes());
  }

  void offer_columns(Recipe& best, const Recipe& step) {
    const Form& form = step.form;
    const std::int64_t length = step.axis.length;
    const auto across = std::ranges::find_if(step.loops, is_contiguous);
    if (form.in_format != Format::interleaved || form.out_format != Format::interleaved ||
        across == step.loops.end() || length > max_column_length || !is_smooth(length))
      return;
    const Bytes real_bytes = available_[0].real_bytes(), row_width = across->length * 2 * real_bytes;
    const Kernels* const kernels = planner_.kernels_within(row_width);
    if (kernels == nullptr) return;
    best = step;
    best.action = Action::columns;
    best.columns = planner_.columns(
        *kernels, length, {row_width, step.axis.in_stride * real_bytes, step.axis.out_stride * real_bytes});
    const std::int64_t matrices = element_count(step.loops) / across->length;
    double cycles = best.columns.cycles;
    if (best.columns.radices.size() == 1) {
      const bool ragged = form.in_place && row_width % kernels->vector_bytes() != 0;
      if (ragged && matrices == 1) avoid_ragged_pass(best.columns, row_width);
      cycles += ragged ? row_cycles * static_cast<double>(length) : job_cycles - call_cycles;
    }
    best.cycles = columns_share * cycles * static_cast<double>(matrices);
  }

  // A single pass in place sets its last vector aside and copies it back, in calls of their own. A tiny
  // matrix does better with narrower vectors that divide its rows.
  void avoid_ragged_pass(ColumnRecipe& recipe, Bytes row_width) const {
    const Kernels* const narrow =
        planner_.kernels_within(Bytes{1} << std::countr_zero(static_cast<std::uint64_t>(row_width)));
    if (narrow == nullptr) return;
    const int radix = recipe.radices[0];
    const auto cycles = [&](const Kernels& kernels) {
      return static_cast<double>(radix * ceil_div(row_width, kernels.vector_bytes())) *
             column_pass_cycles(kernels, radix, false);
    };
    if (cycles(*narrow) < cycles(*recipe.kernels) + row_cycles * radix + 2 * call_cycles)
      recipe.kernels = narrow;
  }

  void offer_lines(Recipe& best, Recipe recipe, const Step& step) {
    const Form& form = recipe.form;
    const std::int64_t length = step.transform->length,
                       together = recipe.loops.empty() ? 1 : recipe.loops.back().length;
    recipe.action = Action::lines;
    recipe.loads = step.loads;
    recipe.stores = step.stores;
    if (recipe.is_fused()) {
      choose_fusion(recipe, step, planner_, together);
    } else {
      recipe.line =
          form.is_real() ? planner_.real_line(length, together) : planner_.complex_line(length, together);
    }
    const auto copy_cycles = [&](Format format, std::int64_t stride) {
      if (format != Format::split && stride == (format == Format::real ? 1 : 2)) return 0.0;
      const std::int64_t elements = format != Format::real && form.is_real() ? length / 2 + 1 : length;
      const double each = format != Format::split ? move_cycles
                          : stride == 1           ? row_cycles / available_[0].lanes
                                                  : 2 * move_cycles;
      return each * static_cast<double>(elements);
    };
    const double each = recipe.line.cycles + (recipe.line.in_lanes ? 0 : job_cycles) +
                        copy_cycles(form.in_format, recipe.axis.in_stride) +
                        copy_cycles(form.out_format, recipe.axis.out_stride);
    recipe.cycles = each * static_cast<double>(element_count(recipe.loops));
    keep_cheaper(best, std::move(recipe));
  }

  const std::vector<Kernels>& available_;
  LinePlanner planner_;
};

}  // namespace

std::vector<Recipe> choose_arithmetic(const std::vector<Step>& steps, double scale,
                                      const std::vector<Kernels>& available) {
  Chooser chooser(available);
  const Step& scaled = scaled_step(steps);
  std::vector<Recipe> recipes;
  recipes.reserve(steps.size());
  for (const Step& step : steps) recipes.push_back(chooser.for_step(step, &step == &scaled ? scale : 1));

  // The narrowest axes may do better as one tile. They include the scaled step, unless a copy comes first.
  if (!steps.front().transform) return recipes;
  const bool at_end = ends_narrowest(steps);
  Recipe tile{.cycles = recipes[at_end ? steps.size() - 1 : 0].cycles};
  for (std::size_t count = 2; count <= steps.size(); ++count) {
    tile.cycles += recipes[at_end ? steps.size() - count : count - 1].cycles + call_cycles;
    if (count == 2 && !at_end) chooser.offer_square(tile, std::span(steps).first(2), scale);
    chooser.offer_lanes(tile, narrowest(std::span(steps), count, at_end), scale);
  }
  if (tile.lane_steps.empty()) return recipes;
  const std::span<Recipe> replaced = narrowest(std::span(recipes), tile.lane_steps.size(), at_end);
  replaced.front() = std::move(tile);
  const auto first = recipes.begin() + (replaced.data() - recipes.data());
  recipes.erase(first + 1, first + std::ssize(replaced));
  return recipes;
}

Recipe arithmetic_in_lanes(std::span<const Step> steps, double scale, const Kernels& kernels) {
  const std::vector<Kernels> available{kernels};
  LinePlanner planner(available);
  return in_lanes(outline_lanes(steps, scale), kernels, planner);
}

std::vector<Step> join_steps(std::vector<Step> steps, const std::vector<Recipe>& arithmetic) {
  for (std::size_t i = 0; steps.size() > arithmetic.size(); ++i) {
    const auto count = std::ssize(arithmetic[i].lane_steps);
    if (count < 2) continue;
    const auto first = steps.begin() + static_cast<std::ptrdiff_t>(i);
    *first = joined({first, first + count});
    steps.erase(first + 1, first + count);
  }
  return steps;
}

void set_loops(Recipe& recipe, const Step& block) {
  recipe.loops = loops_of(block, recipe.lane_steps);
  if (block.transform) recipe.axis = axis_of(block, block.transform->dimension);
  for (LaneStep& step : recipe.lane_steps) step.axis = axis_of(block, step.dimension);
  if (recipe.line.method == Method::square) recipe.axis.length = recipe.line.length;
  if (recipe.action != Action::columns && recipe.action != Action::lanes) return;
  const auto across = std::ranges::find_if(recipe.loops, [&](const Axis& loop) {
    return recipe.action == Action::columns ? is_contiguous(loop) : is_woven(loop, recipe.form);
  });
  if (across != recipe.loops.end()) std::rotate(across, across + 1, recipe.loops.end());
  if (recipe.loops.empty()) recipe.loops.push_back({1, 0, 0});
}

}  // namespace anyfft::detail::cpu
