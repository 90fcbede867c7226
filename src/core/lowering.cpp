#include "core/lowering.hpp"

#include <algorithm>
#include <cstdlib>
#include <numeric>
#include <utility>

#include "core/job_lowering.hpp"
#include "core/real_to_real.hpp"

namespace anyfft::detail {
namespace {

using Lengths = std::vector<std::int64_t>;

// The first `count` dimensions, from the narrowest stride to the widest.
std::vector<std::size_t> narrowest_first(const View& view, std::size_t count) {
  std::vector<std::size_t> order(count);
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](std::size_t i) { return std::pair(std::abs(view.strides[i]), i); });
  return order;
}

class Lowering {
 public:
  explicit Lowering(const Problem& problem) : problem_(problem), rank_(problem.axes.size()) {
    in_.buffer = problem.in_place && !problem.layouts_cross ? Buffer::out : Buffer::in;
    out_.buffer = Buffer::out;
    in_.format = format(false);
    out_.format = format(true);
    for (Lengths* each : {&lengths_, &in_.strides, &out_.strides})
      each->reserve(rank_ + problem.batch.size());
    lowered_.steps.reserve(rank_);
    for (const auto* axes : {&problem.axes, &problem.batch}) {
      for (const Axis& each : *axes) {
        lengths_.push_back(each.length);
        in_.strides.push_back(each.in_stride);
        out_.strides.push_back(each.out_stride);
      }
    }
  }

  Lowered run() && {
    if (problem_.layouts_cross) copy_input_to_scratch();
    problem_.kind == kind::real_backward ? add_real_axis_last() : add_narrowest_axis_first();
    return std::move(lowered_);
  }

 private:
  [[nodiscard]] Format format(bool output) const {
    if (holds_reals(problem_.kind, output)) return Format::real;
    return problem_.split ? Format::split : Format::interleaved;
  }

  [[nodiscard]] Lengths complex_lengths() const {
    Lengths lengths = lengths_;
    if (problem_.is_real()) lengths[rank_ - 1] = lengths[rank_ - 1] / 2 + 1;
    return lengths;
  }

  [[nodiscard]] Lengths input_lengths() const {
    return in_.format == Format::real ? lengths_ : complex_lengths();
  }

  // Room for a dense copy of the input, with its dimensions in the same order.
  View scratch_like_input() {
    const bool real = in_.format == Format::real;
    View view{Buffer::scratch, real ? Format::real : Format::interleaved, in_.strides};
    const Lengths lengths = input_lengths();
    std::int64_t size = real ? 1 : 2;
    for (const std::size_t i : narrowest_first(in_, lengths_.size())) {
      view.strides[i] = size;
      size *= lengths[i];
    }
    lowered_.scratch_reals = size;
    return view;
  }

  void copy_input_to_scratch() {
    const View copy = scratch_like_input();
    lowered_.steps.push_back({in_, copy, input_lengths()});
    in_ = copy;
  }

  void add(std::size_t axis, const View& from, const View& to) {
    Step& step = lowered_.steps.emplace_back(Step{from, to, complex_lengths()});
    step.lengths[axis] = lengths_[axis];
    if (problem_.kind == kind::real_to_real) {
      lower_real_to_real(problem_.r2r_kinds[axis], problem_.orthonormal, axis, step);
      return;
    }
    const kind complex = problem_.is_backward() ? kind::backward : kind::forward;
    step.transform = Transform{axis + 1 == rank_ ? problem_.kind : complex, axis, lengths_[axis]};
  }

  // The first step moves the data to the output, where the others work in place. The widest axis comes last,
  // so that an engine can finish a plane while it is in cache.
  void add_narrowest_axis_first() {
    std::vector<std::size_t> order = narrowest_first(out_, problem_.is_real() ? rank_ - 1 : rank_);
    if (problem_.is_real()) order.insert(order.begin(), rank_ - 1);
    for (const std::size_t axis : order) add(axis, axis == order[0] ? in_ : out_, out_);
  }

  // The same in reverse. The output has no room for the bins and a caller's input is preserved, so the other
  // axes go to scratch unless the input is ours to overwrite.
  void add_real_axis_last() {
    const View bins = rank_ > 1 && in_.buffer == Buffer::in ? scratch_like_input() : in_;
    std::vector<std::size_t> order = narrowest_first(in_, rank_ - 1);
    std::ranges::reverse(order);
    for (const std::size_t axis : order) add(axis, axis == order[0] ? in_ : bins, bins);
    add(rank_ - 1, bins, out_);
  }

  const Problem& problem_;
  std::size_t rank_;
  View in_, out_;
  Lengths lengths_;
  Lowered lowered_;
};

}  // namespace

Lowered lower(const Problem& problem, Convolving convolving) {
  return problem.job ? lower_job(problem, convolving) : Lowering(problem).run();
}

std::size_t divisible_batch_axes(const Problem& problem) {
  return problem.layouts_cross ? problem.separate_batch_axes : problem.batch.size();
}

}  // namespace anyfft::detail
