// The transformed axis with the widest stride is done last, over all the others at once. Everything within
// one of its steps is planned the same way first, so a plane is finished while it is in cache.
// A real backward transform runs in the opposite order, since its real axis must come last.
#include "cpu/planner.hpp"

#include <algorithm>
#include <cstdlib>
#include <numeric>

#include "core/factors.hpp"
#include "cpu/line_planner.hpp"
#include "cpu/thresholds.hpp"

namespace anyfft::detail::cpu {
namespace {

// A part of the problem. If it is real, its last axis is the real one.
struct Task {
  Form form;
  std::vector<Axis> axes, batch;
  bool input_is_ours = false;  // It may be overwritten.
  bool layouts_cross = false;

  // Every axis, with the number of complex elements along it.
  [[nodiscard]] std::vector<Axis> complex_shape() const {
    std::vector<Axis> shape = axes;
    if (form.is_real()) shape.back().length = shape.back().length / 2 + 1;
    shape.insert(shape.end(), batch.begin(), batch.end());
    return shape;
  }

  Axis& at(std::size_t i) { return i < axes.size() ? axes[i] : batch[i - axes.size()]; }
};

using StrideOf = std::int64_t Axis::*;

// Strides for a dense copy of `shape`, in the order of those that `side` has. Returns its size in reals.
std::int64_t pack_strides(std::vector<Axis>& shape, StrideOf side, std::int64_t element_reals) {
  std::vector<Axis*> order(shape.size());
  std::iota(order.begin(), order.end(), shape.data());
  std::ranges::stable_sort(order, {}, [&](const Axis* axis) { return std::abs(axis->*side); });
  std::int64_t size = element_reals;
  for (Axis* axis : order) {
    axis->out_stride = size;
    size *= axis->length;
  }
  return size;
}

class Planner {
 public:
  explicit Planner(const std::vector<Kernels>& available)
      : lines_(available), complex_bytes_(available[0].complex_bytes) {}

  Recipe plan_all(Task task, int separate_batch_axes) {
    const bool in_parts = separate_batch_axes > 0 && bytes(task) > block_bytes();
    return in_parts ? repeat(std::move(task), separate_batch_axes) : plan(std::move(task));
  }

 private:
  Recipe plan(Task task) {
    if (task.layouts_cross) return through_copy(std::move(task));
    task.batch = merge_axes(std::move(task.batch));
    if (task.axes.size() == 1) return one_axis(task);

    const bool reversed = task.form.kind == kind::real_backward;
    const StrideOf side = reversed ? &Axis::in_stride : &Axis::out_stride;
    const auto width = [&](const Axis& axis) { return std::abs(axis.*side); };
    const auto outer = std::ranges::max_element(task.axes.begin(),
                                                task.axes.end() - (task.form.is_real() ? 1 : 0), {}, width);
    // The buffer of a real backward transform must not grow with the batch, whatever the strides.
    const std::int64_t beyond = reversed && !task.input_is_ours ? -1 : width(*outer);
    std::ranges::stable_sort(task.batch, std::greater{}, width);
    const auto outside =
        std::ranges::count_if(task.batch, [&](const Axis& axis) { return width(axis) > beyond; });
    if (outside > 0 && bytes(task) > block_bytes()) return repeat(std::move(task), outside);

    const auto index = static_cast<std::size_t>(outer - task.axes.begin());
    return reversed ? outer_axis_first(std::move(task), index) : outer_axis_last(std::move(task), index);
  }

  // Reads all of the input before anything is written.
  Recipe through_copy(Task task) {
    const bool real_input = task.form.kind == kind::real_forward;
    std::vector<Axis> shape = task.complex_shape();
    if (real_input) shape[task.axes.size() - 1] = task.axes.back();
    const std::int64_t size = pack_strides(shape, &Axis::in_stride, real_input ? 1 : 2);
    Recipe copy{.action = Action::copy, .form = task.form, .loops = merge_axes(shape)};
    for (std::size_t i = 0; i < shape.size(); ++i) task.at(i).in_stride = shape[i].out_stride;
    task.form.in_split = task.form.in_place = task.layouts_cross = false;
    task.input_is_ours = true;
    return {
        .action = Action::buffered, .buffer_reals = size, .parts = {std::move(copy), plan(std::move(task))}};
  }

  [[nodiscard]] Bytes bytes(const Task& task) const {
    return element_count(task.complex_shape()) * complex_bytes_;
  }

  // Sharing `count` equal pieces among the threads must not leave many of them idle at the end.
  static bool shares_well(std::int64_t count, int threads) {
    return 8 * count >= 7 * round_up(count, threads);
  }

  [[nodiscard]] int threads_within(Bytes size, int threads) const {
    return static_cast<int>(std::clamp<Bytes>(size / bytes_per_thread, 1, threads));
  }

  // Loops over the first `count` batch axes, taking as much of them at a time as makes a block.
  Recipe repeat(Task task, std::int64_t count) {
    Recipe recipe{.action = Action::repeat, .form = task.form};
    std::int64_t left_over = 0;
    for (; count > 0 && bytes(task) > block_bytes(); --count) {
      Axis& axis = task.batch.front();
      const std::int64_t shares = task.form.threads > 1 ? 4 * task.form.threads : 1;
      const std::int64_t chunk =
          std::max<std::int64_t>(1, std::min(block_bytes() / (bytes(task) / axis.length),
                                             axis.length * element_count(recipe.loops) / shares));
      recipe.loops.push_back({ceil_div(axis.length, chunk), axis.in_stride * chunk, axis.out_stride * chunk});
      left_over = axis.length % chunk;
      axis.length = chunk;
      if (chunk > 1) break;
      task.batch.erase(task.batch.begin());
    }
    const bool inside = threads_within(bytes(task), task.form.threads) == task.form.threads &&
                        !shares_well(element_count(recipe.loops), task.form.threads);
    (inside ? recipe.form : task.form).threads = 1;
    recipe.parts.push_back(plan(task));
    if (left_over != 0) {
      task.batch.front().length = left_over;
      recipe.parts.push_back(plan(std::move(task)));
    }
    return recipe;
  }

  // The complex transform along one axis of a task, with all its other axes as a batch.
  static Task along(const Task& task, std::size_t index) {
    Task part{task.form, {task.axes[index]}, task.complex_shape()};
    part.batch.erase(part.batch.begin() + static_cast<std::ptrdiff_t>(index));
    part.form.kind = task.form.is_backward() ? kind::backward : kind::forward;
    part.form.scale = 1;
    return part;
  }

  static Task without(Task task, std::size_t index) {
    task.batch.push_back(task.axes[index]);
    task.axes.erase(task.axes.begin() + static_cast<std::ptrdiff_t>(index));
    return task;
  }

  static Task in_place_at(Task task, StrideOf side, bool split) {
    for (std::size_t i = 0; i <= task.batch.size(); ++i)
      task.at(i).in_stride = task.at(i).out_stride = task.at(i).*side;
    task.form.in_split = task.form.out_split = split;
    task.form.in_place = true;
    return task;
  }

  Recipe outer_axis_last(Task task, std::size_t index) {
    const Task outer = in_place_at(along(task, index), &Axis::out_stride, task.form.out_split);
    return {.action = Action::chain, .parts = {plan(without(std::move(task), index)), plan(outer)}};
  }

  Recipe outer_axis_first(Task task, std::size_t index) {
    if (task.input_is_ours) {
      const Task outer = in_place_at(along(task, index), &Axis::in_stride, task.form.in_split);
      return {.action = Action::chain_back, .parts = {plan(outer), plan(without(std::move(task), index))}};
    }
    std::vector<Axis> shape = task.complex_shape();
    const std::int64_t size = pack_strides(shape, &Axis::in_stride, 2);
    Task outer = task;
    for (std::size_t i = 0; i < shape.size(); ++i)
      outer.at(i).out_stride = task.at(i).in_stride = shape[i].out_stride;
    task.form.in_split = false;
    task.input_is_ours = true;
    return {.action = Action::buffered,
            .buffer_reals = size,
            .parts = {plan(along(outer, index)), plan(without(std::move(task), index))}};
  }

  Recipe one_axis(const Task& task) {
    Recipe recipe{.form = task.form, .axis = task.axes[0], .loops = task.batch};
    const Form& form = task.form;
    const Axis& axis = recipe.axis;
    std::vector<Axis>& loops = recipe.loops;
    const Bytes real_bytes = complex_bytes_ / 2;

    const auto across = std::ranges::find_if(
        loops, [](const Axis& each) { return each.in_stride == 2 && each.out_stride == 2; });
    if (across != loops.end() && !form.is_real() && !form.in_split && !form.out_split &&
        axis.length <= max_column_length && is_smooth(axis.length) &&
        !is_extreme_scale(form.scale, real_bytes)) {
      if (const Kernels* kernels = lines_.kernels_within(across->length * complex_bytes_)) {
        std::rotate(across, across + 1, loops.end());
        recipe.action = Action::columns;
        recipe.columns = lines_.columns(
            *kernels, axis.length,
            {loops.back().length * complex_bytes_, axis.in_stride * real_bytes, axis.out_stride * real_bytes,
             form.in_place, loops.size() == 1 ? form.threads : 1});
        return recipe;
      }
    }

    const std::int64_t count = element_count(loops);
    // Threads that share a line pass all of it between their caches, so each needs twice the usual share.
    const Bytes line_bytes = axis.length * (form.is_real() ? real_bytes : complex_bytes_);
    const int within =
        line_bytes < min_shared_line_bytes(form.threads) ? 1 : threads_within(line_bytes / 2, form.threads);
    recipe.line_threads =
        within > count || (within == form.threads && !shares_well(count, within)) ? within : 1;
    recipe.form.threads = recipe.line_threads > 1
                              ? recipe.line_threads
                              : static_cast<int>(std::min<std::int64_t>(form.threads, count));
    const std::int64_t together = loops.empty() ? 1 : loops.back().length;
    recipe.line = form.is_real() ? lines_.real_line(axis.length, together, recipe.line_threads)
                                 : lines_.complex_line(axis.length, together, recipe.line_threads);
    return recipe;
  }

  LinePlanner lines_;
  Bytes complex_bytes_;
};

}  // namespace

Recipe choose_recipe(const Problem& problem, const std::vector<Kernels>& available, int threads) {
  const Form form{.kind = problem.kind,
                  .in_split = problem.split && problem.kind != kind::real_forward,
                  .out_split = problem.split && problem.kind != kind::real_backward,
                  .in_place = problem.in_place,
                  .scale = problem.scale,
                  .threads = threads};
  Task task{form, problem.axes, problem.batch, problem.in_place, problem.layouts_cross};
  return Planner(available).plan_all(std::move(task), problem.separate_batch_axes);
}

}  // namespace anyfft::detail::cpu
