// The last step is done over all the other axes at once. The steps before it are planned the same way, a
// block of that axis at a time, so a plane is finished while it is in cache. The steps of a real backward
// transform come in the opposite order, so there it is the first that is done over all.
//
// Only this file knows the number of threads, and it takes each step's arithmetic as it is given.
#include "cpu/planner.hpp"

#include <algorithm>
#include <cstdlib>
#include <iterator>
#include <span>

#include "core/lowering.hpp"
#include "cpu/arithmetic.hpp"
#include "cpu/copies.hpp"
#include "cpu/lane_side.hpp"
#include "cpu/memory.hpp"
#include "cpu/thresholds.hpp"

namespace anyfft::detail::cpu {
namespace {

// Sharing `count` equal pieces among the threads must not leave many of them idle at the end.
bool shares_well(std::int64_t count, int threads) { return 8 * count >= 7 * round_up(count, threads); }

// Of the bins, in the fewest tiles that fill the lanes of any of these steps; 0 if none is in lanes.
Bytes bundle_bytes(std::span<const Recipe> arithmetic) {
  Bytes most = 0;
  for (const Recipe& recipe : arithmetic) {
    if (recipe.action == Action::lanes)
      most = std::max(most, fewest_lanes(recipe) * LaneSide(recipe, !recipe.form.is_backward()).tile_bytes());
  }
  return most;
}

// Loops that take an array a block at a time. Each runs along one axis, of which a block has one index; of
// the last it has `length`.
struct Blocks {
  std::vector<Axis> loops{};
  std::int64_t length = 1, last_length = 1;  // The second is for the last turn of the last loop.
  Bytes bytes;
};

// Cuts as many of `axes` as it takes, from the first on. Neither threads nor a remainder leave a block with
// fewer indices than grain(axis), unless no block has so many. A block is also whole bundles of lanes.
template <class Grain>
Blocks cut_into_blocks(std::span<const Axis> axes, Bytes bytes, Bytes bundle_bytes, int threads,
                       const Grain& grain) {
  Blocks blocks{.bytes = bytes};
  for (const Axis& axis : axes) {
    if (blocks.bytes <= block_bytes()) break;
    const Bytes index_bytes = blocks.bytes / axis.length;
    const std::int64_t most = std::max<std::int64_t>(1, block_bytes() / index_bytes);
    const std::int64_t least = std::min(most, grain(axis)), shares = threads > 1 ? 4 * threads : 1;
    const std::int64_t even = std::clamp(axis.length * element_count(blocks.loops) / shares, least, most);
    const std::int64_t bundle = std::clamp<std::int64_t>(bundle_bytes / index_bytes, 1, axis.length);
    const std::int64_t length = std::max(bundle, least > 1 ? even : even - even % bundle);
    const std::int64_t turns = axis.length / length + (axis.length % length >= least ? 1 : 0);
    blocks.loops.push_back({turns, axis.in_stride * length, axis.out_stride * length});
    blocks.length = length;
    blocks.last_length = axis.length - (turns - 1) * length;
    blocks.bytes = index_bytes * length;
  }
  return blocks;
}

// plan_block(length, threads) plans one block.
template <class PlanBlock>
Recipe repeat(const Blocks& blocks, int threads, const PlanBlock& plan_block) {
  const bool inside =
      threads_within(blocks.bytes, threads) == threads && !shares_well(element_count(blocks.loops), threads);
  Recipe recipe{.action = Action::repeat, .form = {.threads = inside ? 1 : threads}, .loops = blocks.loops};
  recipe.parts.push_back(plan_block(blocks.length, inside ? threads : 1));
  if (blocks.last_length != blocks.length)
    recipe.parts.push_back(plan_block(blocks.last_length, inside ? threads : 1));
  return recipe;
}

// Neighbouring steps, on some or all of their lines.
struct Task {
  std::span<const Step> steps;
  std::span<const Recipe> arithmetic;  // Of each.
  int threads;
  bool cold;  // As in Form.

  [[nodiscard]] Task part(std::size_t first, std::size_t count, bool part_is_cold) const {
    return {steps.subspan(first, count), arithmetic.subspan(first, count), threads, part_is_cold};
  }

  [[nodiscard]] bool transforms(std::size_t dimension) const {
    return std::ranges::any_of(steps,
                               [&](const Step& step) { return step.transform->dimension == dimension; }) ||
           std::ranges::any_of(arithmetic, [&](const Recipe& recipe) {
             return std::ranges::count(recipe.lane_steps, dimension, &LaneStep::dimension) != 0;
           });
  }
};

class Planner {
 public:
  Planner(const std::vector<Kernels>& available, std::int64_t scratch_reals)
      : available_(available), real_bytes_(available[0].real_bytes()), scratch_reals_(scratch_reals) {}

  // Whether the task's arrays are too large to stay in its threads' caches.
  [[nodiscard]] bool outgrows_caches(const Task& task) const {
    const Step& first = task.steps.front();
    const int arrays = first.from.buffer == task.steps.back().to.buffer ? 1 : 2;
    const bool halves = first.transform && first.transform->kind == kind::real_forward;
    const bool is_lines = task.steps.size() == 1 && task.arithmetic[0].action != Action::columns;
    return arrays * step_bytes(first) / (halves ? 2 : 1) / task.threads >
           (is_lines ? max_warm_lines_bytes() : max_warm_bytes());
  }

  [[nodiscard]] Recipe plan(const Task& task) const {
    if (task.steps.size() == 1) return one_step(task);
    const Step &first = task.steps.front(), &last = task.steps.back();
    if (first.to.buffer == Buffer::scratch && first.from.buffer != Buffer::scratch)
      return output_holds_bins(task) ? through_output(task) : in_turn(Action::buffered, task, 1);

    const bool widest_is_last = last.from == last.to;
    const Step& widest = widest_is_last ? last : first;
    const Bytes bytes = step_bytes(widest);
    if (bytes > block_bytes()) {
      const std::vector<std::size_t> outside = dimensions_outside(task, widest);
      if (!outside.empty()) return in_blocks(task, outside, bytes);
    }
    return widest_is_last ? in_turn(Action::chain, task, task.steps.size() - 1)
                          : in_turn(Action::chain_back, task, 1);
  }

 private:
  [[nodiscard]] Bytes step_bytes(const Step& step) const {
    Bytes bytes = Element(step.to.format, real_bytes_).bytes();
    for (const std::int64_t length : step.lengths) bytes *= length;
    return bytes;
  }

  // Those that no step transforms, with wider strides than any that one does; the widest first.
  static std::vector<std::size_t> dimensions_outside(const Task& task, const Step& widest) {
    const auto width = [&](std::size_t dimension) { return std::abs(widest.to.strides[dimension]); };
    std::vector<std::size_t> outside;
    for (std::size_t i = 0; i < widest.lengths.size(); ++i) {
      if (widest.lengths[i] > 1 && width(i) > width(widest.transform->dimension) && !task.transforms(i))
        outside.push_back(i);
    }
    std::ranges::sort(outside, std::greater{}, width);
    return outside;
  }

  [[nodiscard]] Recipe in_turn(Action action, const Task& task, std::size_t first_count) const {
    Recipe recipe{.action = action, .buffer_reals = action == Action::buffered ? scratch_reals_ : 0};
    recipe.parts.reserve(2);
    recipe.parts.push_back(plan(task.part(0, first_count, task.cold)));
    recipe.parts.push_back(
        plan(task.part(first_count, task.steps.size() - first_count, outgrows_caches(task))));
    return recipe;
  }

  [[nodiscard]] Recipe in_blocks(const Task& task, const std::vector<std::size_t>& dimensions,
                                 Bytes bytes) const {
    const Step &first = task.steps.front(), &last = task.steps.back();
    std::vector<Axis> axes;
    std::ranges::transform(dimensions, std::back_inserter(axes), [&](std::size_t i) {
      return Axis{first.lengths[i], first.from.strides[i], last.to.strides[i]};
    });
    const Blocks blocks = cut_into_blocks(axes, bytes, bundle_bytes(task.arithmetic), task.threads,
                                          [](const Axis& /*axis*/) { return std::int64_t{1}; });
    return repeat(blocks, task.threads, [&](std::int64_t length, int threads) {
      std::vector<Step> steps(task.steps.begin(), task.steps.end());
      for (Step& step : steps) {
        for (std::size_t i = 0; i < blocks.loops.size(); ++i)
          step.lengths[dimensions[i]] = i + 1 == blocks.loops.size() ? length : 1;
      }
      return plan({steps, task.arithmetic, threads, task.cold});
    });
  }

  // Of a real backward transform: the loops over its rows, with their strides in scratch and in the output.
  static std::vector<Axis> rows_of(const Task& task) {
    const Step &first = task.steps.front(), &last = task.steps.back();
    std::vector<Axis> rows;
    for (std::size_t i = 0; i < last.lengths.size(); ++i) {
      if (i != last.transform->dimension)
        rows.push_back({last.lengths[i], first.to.strides[i], last.to.strides[i]});
    }
    return merge_axes(std::move(rows));
  }

  // It is one large transform, whose rows are contiguous and evenly spaced, and whose widest axis comes
  // first.
  [[nodiscard]] bool output_holds_bins(const Task& task) const {
    const Step &first = task.steps.front(), &last = task.steps.back();
    if (!first.transform || last.transform->kind != kind::real_backward ||
        step_bytes(first) < min_through_output_bytes())
      return false;
    for (std::size_t i = 0; i < first.lengths.size(); ++i) {
      if (first.lengths[i] > 1 && !task.transforms(i)) return false;
    }
    const std::size_t row = last.transform->dimension, widest = first.transform->dimension;
    return last.transform->length >= min_through_output_length && last.to.strides[row] == 1 &&
           first.to.strides[row] == 2 && first.to.strides[widest] * first.lengths[widest] == scratch_reals_ &&
           rows_of(task).size() == 1;
  }

  [[nodiscard]] Recipe through_output(const Task& task) const {
    const Step &first = task.steps.front(), &last = task.steps.back();
    const std::size_t row = last.transform->dimension, widest = first.transform->dimension;
    const std::int64_t bins = first.lengths[row];
    Step most_bins = first, last_bins = first;
    most_bins.lengths[row] = bins - 1;
    most_bins.to = {Buffer::out, Format::interleaved, last.to.strides};
    most_bins.to.strides[row] = 2;
    last_bins.lengths[row] = 1;
    for (std::int64_t& stride : last_bins.to.strides) stride /= bins;

    const Bytes index_bytes = first.to.strides[widest] * real_bytes_;
    const std::int64_t indices = first.lengths[widest];
    const std::int64_t bundle =
        std::max<std::int64_t>(1, bundle_bytes(task.arithmetic.subspan(1)) / index_bytes);
    const std::int64_t length =
        std::min(indices, round_up(ceil_div(usual_bundle_bytes, index_bytes), bundle));
    const Blocks blocks{
        {{indices / length, first.to.strides[widest] * length, last.to.strides[widest] * length}},
        length,
        length + indices % length,
        index_bytes * length};
    Recipe recipe = repeat(blocks, task.threads, [&](std::int64_t block_length, int threads) {
      std::vector<Step> steps(task.steps.begin() + 1, task.steps.end());
      for (Step& step : steps) step.lengths[widest] = block_length;
      return plan({steps, task.arithmetic.subspan(1), threads, false});
    });
    const auto alone = [&](const Step& step) {
      const std::vector<Step> steps{step};
      return plan({steps, choose_arithmetic(steps, 1, available_), task.threads, task.cold});
    };
    recipe.action = Action::through_output;
    recipe.axis = rows_of(task)[0];
    recipe.bins = {bins, first.from.strides[row], 2};
    recipe.parts.insert(recipe.parts.begin(), {alone(most_bins), alone(last_bins)});
    return recipe;
  }

  [[nodiscard]] Recipe one_step(const Task& task) const {
    Recipe recipe = task.arithmetic.front();
    set_loops(recipe, task.steps.front());
    recipe.form.threads = task.threads;
    recipe.form.cold = task.cold;
    if (recipe.action == Action::lines && task.threads > 1) share_lines(recipe, task.threads);
    return recipe;
  }

  void share_lines(Recipe& recipe, int threads) const {
    const std::int64_t count = element_count(recipe.loops);
    const Bytes line_bytes = recipe.line.length * (recipe.form.is_real() ? 1 : 2) * real_bytes_;
    const int within =
        line_bytes < min_shared_line_bytes(threads) ? 1 : threads_within_line(line_bytes, threads);
    recipe.line_threads = within > count || (within == threads && !shares_well(count, within)) ? within : 1;
    recipe.form.threads = recipe.line_threads > 1 ? recipe.line_threads
                                                  : static_cast<int>(std::min<std::int64_t>(threads, count));
  }

  const std::vector<Kernels>& available_;
  Bytes real_bytes_;
  std::int64_t scratch_reals_;
};

// `batch_is_cold` says that these steps are one block of many.
Recipe plan_steps(Lowered lowered, const std::vector<Recipe>& arithmetic,
                  const std::vector<Kernels>& available, int threads, bool batch_is_cold = false) {
  const std::vector<Step> steps = join_steps(std::move(lowered.steps), arithmetic);
  const Planner planner(available, lowered.scratch_reals);
  Task task{steps, arithmetic, threads, batch_is_cold};
  task.cold |= planner.outgrows_caches(task);
  return planner.plan(task);
}

// Scratch must not grow with the batch. If the batch is woven through the transformed axes, its entries may
// be the lanes of vectors, and every block keeps enough of them for the widest.
Blocks cut_batch(const Problem& problem, Bytes bytes, Bytes bundle_bytes, int threads) {
  const auto grain = [&](const Axis& batch) -> std::int64_t {
    const bool woven = std::ranges::any_of(problem.axes, [&](const Axis& each) {
      return std::abs(each.in_stride) >= std::abs(batch.in_stride);
    });
    return woven ? cache_line / static_cast<Bytes>(2 * problem.real_bytes()) : 1;
  };
  return cut_into_blocks(std::span(problem.batch).first(divisible_batch_axes(problem)), bytes, bundle_bytes,
                         threads, grain);
}

Lowered lower_block(Problem problem, const Blocks& blocks, std::int64_t length) {
  for (std::size_t i = 0; i < blocks.loops.size(); ++i)
    problem.batch[i].length = i + 1 == blocks.loops.size() ? length : 1;
  return lower(problem);
}

}  // namespace

Recipe choose_recipe(const Problem& problem, const std::vector<Kernels>& available, int threads) {
  const auto real_bytes = static_cast<Bytes>(problem.real_bytes());
  Lowered whole = lower(problem);
  const Bytes scratch_bytes = whole.scratch_reals * real_bytes;
  const Blocks unshared = cut_batch(problem, scratch_bytes, 0, 1);
  if (unshared.loops.empty()) {
    const std::vector<Recipe> arithmetic = choose_arithmetic(whole.steps, problem.scale, available);
    return plan_steps(std::move(whole), arithmetic, available, threads);
  }

  const std::vector<Recipe> arithmetic =
      choose_arithmetic(lower_block(problem, unshared, unshared.length).steps, problem.scale, available);
  if (arithmetic.size() == 1)
    return plan_steps(std::move(whole), arithmetic, available, threads);  // It needs no scratch.
  const bool cold = 2 * scratch_bytes / threads > max_warm_bytes();
  const Blocks blocks = cut_batch(problem, scratch_bytes, bundle_bytes(arithmetic), threads);
  return repeat(blocks, threads, [&](std::int64_t length, int block_threads) {
    return plan_steps(lower_block(problem, blocks, length), arithmetic, available, block_threads, cold);
  });
}

}  // namespace anyfft::detail::cpu
