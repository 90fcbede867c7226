#include "gpu/plan/steps.hpp"

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <limits>
#include <span>
#include <utility>

#include "core/factors.hpp"
#include "core/lowering.hpp"

namespace anyfft::detail::gpu {
namespace {

constexpr std::size_t no_dimension = SIZE_MAX;

// A scale below the normal floats would lose digits as an argument. This much of it gets a pass of its own,
// except in a job, whose stores may not be linear.
double late_scale(const Problem& problem) {
  constexpr double least = std::numeric_limits<float>::min();
  const bool below = problem.scale != 0 && std::abs(problem.scale) < least;
  return below && problem.precision == precision::f32 && problem.job == nullptr ? least : 1;
}

// The direction of a step's last transform.
bool ends_backward(const Step& step) { return step.product || is_backward(step.transform.value().kind); }

// Whether the second step transforms the bins of the first as they are, in the same direction.
bool continues(const Step& first, const Step& second) {
  return first.transform && second.transform && first.stores.empty() && second.loads.empty() &&
         first.to == second.from && first.to.format != detail::Format::real &&
         ends_backward(first) == is_backward(second.transform->kind);
}

// Whether one pass could do both, as a plane.
bool make_a_plane(const Step& first, const Step& second) {
  return continues(first, second) && is_complex(first.transform->kind) &&
         is_complex(second.transform->kind) && first.loads.empty() && second.stores.empty() &&
         !first.product && !second.product && (second.from == second.to || first.from.buffer == Buffer::in);
}

void add_filter_strides(Task& task, const Step& step) {
  const detail::Product* product = step.product ? &*step.product : nullptr;
  for (const Store& store : step.stores) {
    if (const auto* const stored = std::get_if<detail::Product>(&store)) product = stored;
  }
  for (std::size_t i = 0; product != nullptr && i < task.lines.size(); ++i)
    task.lines[i].filter_stride = product->strides[i < step.transform.value().dimension ? i : i + 1];
}

// A hop becomes a stride, which the planner understands.
void add_blocks(Task& task) {
  if (task.in.hop == 0 && task.out.hop == 0) return;
  Dimension& blocks = task.lines.back();
  blocks.block = 1;
  blocks.in_stride += task.in.hop * task.axis.in_stride;
  blocks.out_stride += task.out.hop * task.axis.out_stride;
}

class StepRouter {
 public:
  StepRouter(const Problem& problem, bool is_chunked, const Target& target, Convolving convolving)
      : problem_(problem),
        target_(target),
        lowered_(lower(problem, convolving)),
        steps_(lowered_.steps),
        chunked_(is_chunked ? problem.axes.size() : no_dimension),
        scratch_start_(round_up(lowered_.scratch_reals, scratch_alignment)) {}

  Route choose() && {
    for (std::size_t i = 0; i < steps_.size(); ++i) {
      Task task = task_for(i, i);
      Route best = route(task);
      if (i + 1 < steps_.size() && make_a_plane(steps_[i], steps_[i + 1])) {
        Task plane = task_for(i, i + 1);
        Route together = route(plane);
        if (together.clocks < impossible &&
            together.clocks < best.clocks + route(task_for(i + 1, i + 1)).clocks) {
          task = std::move(plane);
          best = std::move(together);
          ++i;
        }
      }
      append(std::move(task), best);
    }
    if (late_scale(problem_) != 1) route_.append(route(rescaling()));
    route_.scratch_end = std::max(route_.scratch_end, scratch_start_);
    return std::move(route_);
  }

 private:
  [[nodiscard]] bool is_narrow(const Footprint& array, const Side& side) const {
    const std::int64_t reals = (array.end - array.offset) / stored_bytes(side.type, target_.real_bytes);
    return array.begin == array.offset && reals <= INT32_MAX;
  }

  // With no axis, it only copies.
  [[nodiscard]] Task task_between(const View& from, const View& to, std::span<const std::int64_t> lengths,
                                  std::size_t axis = no_dimension, std::size_t rows = no_dimension) const {
    Task task{.in = side_of(from), .out = side_of(to)};
    task.in.has_narrow_offsets = is_narrow(problem_.in_footprint, task.in);
    task.out.has_narrow_offsets = is_narrow(problem_.out_footprint, task.out);
    for (std::size_t i = 0; i < lengths.size(); ++i) {
      (i == axis   ? task.axis
       : i == rows ? task.rows
                   : task.lines.emplace_back()) =
          Dimension{lengths[i], from.strides[i], to.strides[i], 0, i == chunked_};
    }
    return task;
  }

  // For one step, or for two that make a plane.
  [[nodiscard]] Task task_for(std::size_t first, std::size_t last) const {
    const Step& step = steps_[first];
    Task task = step.transform       ? transforming(step, steps_[last])
                : step.loads.empty() ? task_between(step.from, step.to, step.lengths)
                                     : summing(step);
    // A backward transform is the conjugate of the forward transform of the conjugate. Between steps that
    // continue each other, the two conjugations cancel.
    const double in_sign = step.transform && is_backward(step.transform->kind) ? -1 : 1;
    const double out_sign = step.transform && ends_backward(step) ? -1 : 1;
    const bool ends = last + 1 == steps_.size();
    const double scale = ends ? problem_.scale / late_scale(problem_) : 1;
    if (step.transform && !task.in.real_points && (first == 0 || !continues(steps_[first - 1], step)))
      add_scale(task.in, 1, in_sign);
    if (ends || (step.transform && !continues(steps_[last], steps_[last + 1])))
      add_scale(task.out, scale, scale * out_sign);
    return task;
  }

  [[nodiscard]] Task transforming(const Step& first, const Step& last) const {
    const Transform& transform = *first.transform;
    std::size_t axis = transform.dimension, rows = &first == &last ? no_dimension : last.transform->dimension;
    if (rows != no_dimension && std::abs(last.to.strides[rows]) < std::abs(last.to.strides[axis]))
      std::swap(axis, rows);
    Task task = task_between(first.from, last.to, first.lengths, axis, rows);
    if (rows == no_dimension) task.axis.length = transform.length;
    task.in.real_points = transform.kind == kind::real_forward;
    task.out.real_points = last.product ? task.in.real_points : transform.kind == kind::real_backward;
    add_loads(task.in, first, transform.in_points());
    add_stores(task.out, last, last.product ? transform.in_points() : transform.out_points());
    if (last.product) {
      task.filtering =
          Filtering{filter_of(*last.product, last), 1, task.in.real_points ? transform.length : 0};
    } else if (is_real(transform.kind)) {
      (task.in.real_points ? task.out : task.in).add({HalfSpectrum{{}, transform.length, 1}});
    }
    add_filter_strides(task, last);
    add_blocks(task);
    return task;
  }

  // For an OverlapAdd. Each element of the output is a line of one point, which finds its own input.
  [[nodiscard]] Task summing(const Step& step) const {
    Task task = task_between(step.from, step.to, step.lengths);
    task.lines.pop_back();
    task.axis.in_stride = std::exchange(task.lines[0].in_stride, 0);
    task.lines[0].origin = 1;
    add_loads(task.in, step, 1);
    return task;
  }

  [[nodiscard]] Task rescaling() const {
    const Step& last = steps_.back();
    std::vector<std::int64_t> lengths = last.lengths;
    if (last.transform && last.to.format != detail::Format::real)
      lengths[last.transform->dimension] = last.transform->out_points();
    Task task = task_between(last.to, last.to, lengths);
    add_scale(task.out, late_scale(problem_), late_scale(problem_));
    return task;
  }

  // With the data in scratch already, a long axis is done in two halves, which keeps the total below twice
  // the transform.
  void append(Task task, const Route& whole) {
    const auto others = std::span(task.lines).first(problem_.axes.size() - (task.rows.length > 1 ? 2 : 1));
    const auto cut = std::ranges::max_element(others, {}, &Dimension::length);
    if (scratch_start_ == 0 || whole.scratch_end * target_.real_bytes <= target_.limits.scratch_bytes ||
        cut == others.end() || cut->length == 1 || task.has_filter()) {
      route_.append(whole);
      return;
    }
    const std::int64_t length = std::exchange(cut->length, cut->length / 2);
    route_.append(route(task));
    task.in.offset += cut->length * cut->in_stride;
    task.out.offset += cut->length * cut->out_stride;
    cut->length = length - cut->length;
    route_.append(route(task));
  }

  [[nodiscard]] Route route(const Task& task) const { return choose_route(task, scratch_start_, target_); }

  const Problem& problem_;
  const Target& target_;
  const Lowered lowered_;
  const std::vector<Step>& steps_;
  std::size_t chunked_;         // The dimension.
  std::int64_t scratch_start_;  // The steps' own scratch comes before the routes'.
  Route route_;
};

}  // namespace

Route route_steps(const Problem& problem, bool is_chunked, const Target& target) {
  Route route = StepRouter(problem, is_chunked, target, Convolving::in_one_step).choose();
  if (route.clocks < impossible) return route;
  // The length of a circular convolution has an awkward factor.
  return StepRouter(problem, is_chunked, target, Convolving::in_two_steps).choose();
}

}  // namespace anyfft::detail::gpu
