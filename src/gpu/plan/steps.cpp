#include "gpu/plan/steps.hpp"

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <limits>
#include <optional>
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

// Whether one pass could do both, as a plane. The table-driven kernel has only complex ones.
bool make_a_plane(const Step& first, const Step& second, bool takes_reals) {
  if (!continues(first, second) || !first.loads.empty() || !second.stores.empty() || first.product ||
      second.product)
    return false;
  const Transform &one = *first.transform, &other = *second.transform;
  if (one.length == 1 || other.length == 1) return false;
  if (is_complex(one.kind) && is_complex(other.kind))
    return second.from == second.to || first.from.buffer != second.to.buffer;
  return takes_reals;
}

bool uses_scratch(const TiledTask& pass) {
  return pass.task.in.buffer == Buffer::scratch || pass.task.out.buffer == Buffer::scratch;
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
    // The best way to start from each step, and the time from there to the end.
    struct Choice {
      Task task;
      Route route;
      std::size_t next;
      double clocks;
    };
    std::vector<Choice> choices(steps_.size() + 1);
    for (std::size_t first = steps_.size(); first-- > 0;) {
      for (std::size_t last = first; last < steps_.size(); ++last) {
        std::optional<Task> task =
            last == first || fit_one_pass(first, last) ? task_for(first, last) : block_for(first, last);
        if (!task) break;
        Route route = this->route(*task);
        const double clocks = route.clocks + choices[last + 1].clocks;
        if (last == first || clocks < choices[first].clocks)
          choices[first] = {std::move(*task), std::move(route), last + 1, clocks};
      }
    }
    for (std::size_t i = 0; i < steps_.size(); i = choices[i].next)
      append(std::move(choices[i].task), choices[i].route);
    if (late_scale(problem_) != 1) route_.append(route(rescaling()));
    if (std::ranges::any_of(route_.passes, uses_scratch))
      route_.scratch_end = std::max(route_.scratch_end, scratch_start_);
    return std::move(route_);
  }

 private:
  [[nodiscard]] bool is_narrow(const Footprint& array, const Side& side) const {
    const std::int64_t reals = (array.end - array.offset) / stored_bytes(side.type, target_.real_bytes);
    return array.begin == array.offset && reals <= INT32_MAX;
  }

  // The dimensions that the steps transform: the real one, and then from the narrowest stride to the widest.
  [[nodiscard]] std::vector<std::size_t> dimensions_of(std::size_t first, std::size_t last) const {
    std::vector<Transform> transforms;
    for (std::size_t i = first; i <= last; ++i) transforms.push_back(steps_[i].transform.value());
    std::ranges::stable_sort(transforms, {}, [&](const Transform& each) {
      return is_real(each.kind) ? -1 : std::abs(steps_[last].to.strides[each.dimension]);
    });
    std::vector<std::size_t> dimensions(transforms.size());
    std::ranges::transform(transforms, dimensions.begin(), &Transform::dimension);
    return dimensions;
  }

  // Given that the steps before the last do. Layers must follow each other as their rows do.
  [[nodiscard]] bool fit_one_pass(std::size_t first, std::size_t last) const {
    const bool specialised = target_.limits.specialised;
    if (last - first > (specialised ? 2 : 1) || !make_a_plane(steps_[last - 1], steps_[last], specialised))
      return false;
    const std::vector<std::size_t> dimensions = dimensions_of(first, last);
    const auto is_layered = [&](const View& view) {
      return view.strides[dimensions[2]] ==
             view.strides[dimensions[1]] * steps_[first].lengths[dimensions[1]];
    };
    return dimensions.size() == 2 || (is_layered(steps_[first].from) && is_layered(steps_[last].to));
  }

  // With no dimensions to transform, it only copies.
  [[nodiscard]] Task task_between(const View& from, const View& to, std::span<const std::int64_t> lengths,
                                  std::vector<std::size_t> transformed = {}) const {
    transformed.resize(3, no_dimension);
    Task task{.in = side_of(from), .out = side_of(to)};
    task.in.has_narrow_offsets = is_narrow(problem_.in_footprint, task.in);
    task.out.has_narrow_offsets = is_narrow(problem_.out_footprint, task.out);
    for (std::size_t i = 0; i < lengths.size(); ++i) {
      if (i == transformed[2]) {
        task.layers = lengths[i];
        continue;
      }
      (i == transformed[0]   ? task.axis
       : i == transformed[1] ? task.rows
                             : task.lines.emplace_back()) =
          Dimension{lengths[i], from.strides[i], to.strides[i], 0, i == chunked_};
    }
    task.rows.length *= task.layers;
    return task;
  }

  // For one step, or for a few that make a plane.
  [[nodiscard]] Task task_for(std::size_t first, std::size_t last) const {
    const Step& step = steps_[first];
    Task task = step.transform       ? transforming(step, steps_[last], dimensions_of(first, last))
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

  [[nodiscard]] Task transforming(const Step& first, const Step& last,
                                  std::vector<std::size_t> dimensions) const {
    const Transform& transform = (is_real(last.transform.value().kind) ? last : first).transform.value();
    const bool is_along_axis = transform.dimension == dimensions[0];
    Task task = task_between(first.from, last.to, first.lengths, std::move(dimensions));
    if (is_along_axis) task.axis.length = transform.length;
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

  // For short real-to-real steps whose axes nest on both sides, as one block. Otherwise nothing.
  [[nodiscard]] std::optional<Task> block_for(std::size_t first, std::size_t last) const {
    if (problem_.kind != kind::real_to_real || !target_.limits.specialised || !steps_[first].transform ||
        last - first >= max_digits) {
      return {};
    }
    const View &from = steps_[first].from, &to = steps_[last].to;
    const std::size_t inner = steps_[first].transform.value().dimension;
    const auto steps = std::span(steps_).subspan(first, last - first + 1);
    std::vector<std::int64_t> lengths = steps_[first].lengths;
    std::int64_t reals = 1;
    for (const Step& step : steps) {
      const std::size_t axis = step.transform.value().dimension;
      if (lengths[axis] > max_radix || from.strides[axis] != reals * from.strides[inner] ||
          to.strides[axis] != reals * to.strides[inner]) {
        return {};
      }
      reals *= std::exchange(lengths[axis], 1);
    }
    lengths[inner] = reals;
    Task block = task_between(from, to, lengths, {inner});
    for (const Step& step : steps) block.matrices.insert(block.matrices.begin(), matrix_of(step));
    if (last + 1 == steps_.size()) add_scale(block.out, problem_.scale / late_scale(problem_), 0);
    return block;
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
    const auto others = std::span(task.lines).first(task.is_plane() ? 0 : problem_.axes.size() - 1);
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
