// A step works only on the lines that hold data and lead to results: an axis is padded by the step that first
// transforms it, and cropped by the last.
#include "core/job_lowering.hpp"

#include <algorithm>
#include <utility>

#include "core/job.hpp"
#include "core/real_to_real.hpp"

namespace anyfft::detail {
namespace {

using Lengths = std::vector<std::int64_t>;

Format format_of(bool real) { return real ? Format::real : Format::interleaved; }

class JobLowering {
 public:
  explicit JobLowering(const Problem& problem)
      : problem_(problem),
        job_(*problem.job),
        last_(problem.axes.size() - 1),
        at_{problem.in_place ? Buffer::out : Buffer::in, format_of(job_.real_in), {}, job_.load},
        out_{Buffer::out, format_of(job_.real_out), {}, job_.store} {
    for (const Pad& pad : job_.pads) extents_.push_back(pad.extent);
    for (const Axis& each : problem.batch) extents_.push_back(each.length);
    for (const auto* axes : {&problem.axes, &problem.batch}) {
      for (const Axis& each : *axes) {
        at_.strides.push_back(each.in_stride);
        out_.strides.push_back(each.out_stride);
      }
    }
    if (job_.blocks == 0) return;
    extents_.push_back(job_.blocks);
    at_.strides.push_back(job_.overlap_add ? job_.frame_stride : 0);
    out_.strides.push_back(job_.window ? job_.frame_stride : 0);
  }

  Lowered run(Convolving convolving) && {
    if (job_.filter) {
      add_convolution(convolving);
    } else if (job_.overlap_add) {
      add_inverse_stft();
    } else {
      add_transform();
    }
    return std::move(lowered_);
  }

 private:
  [[nodiscard]] std::int64_t length(std::size_t axis) const { return problem_.axes[axis].length; }
  [[nodiscard]] std::int64_t bins(std::size_t axis) const {
    return problem_.is_real() && axis == last_ ? length(axis) / 2 + 1 : length(axis);
  }
  [[nodiscard]] kind kind_of(std::size_t axis, bool backward) const {
    if (problem_.is_real() && axis == last_) return backward ? kind::real_backward : kind::real_forward;
    return backward ? kind::backward : kind::forward;
  }

  // Row-major, with `room` elements along each axis.
  View scratch(Format format, const Lengths& room) {
    View view{Buffer::scratch, format, Lengths(extents_.size())};
    std::int64_t size = format == Format::real ? 1 : 2;
    const auto place = [&](std::size_t dimension, std::int64_t count) {
      view.strides[dimension] = std::exchange(size, size * count);
    };
    place(last_, row_pitch(room[last_], problem_.precision));
    for (std::size_t i = last_; i-- > 0;) place(i, room[i]);
    for (std::size_t i = extents_.size() - 1; i > last_; --i) place(i, extents_[i]);
    lowered_.scratch_reals = size;
    return view;
  }

  // From where the data is now.
  Step& add(kind kind, std::size_t axis, const View& to) {
    Step& step = lowered_.steps.emplace_back(Step{std::exchange(at_, to), to, extents_});
    step.lengths[axis] = length(axis);
    step.transform = Transform{kind, axis, length(axis)};
    extents_[axis] = step.transform->out_points();
    return step;
  }

  void pad(Step& step) const {
    const Pad& pad = job_.pads[step.transform->dimension];
    if (pad.hop != 0 || pad.extent != step.transform->in_points()) step.loads.emplace_back(pad);
  }

  void crop(Step& step) {
    const std::size_t axis = step.transform->dimension;
    const Crop& crop = job_.crops[axis];
    if (crop.hop != 0 || crop.extent != extents_[axis]) step.stores.emplace_back(crop);
    extents_[axis] = crop.extent;
  }

  // Between the steps of a transform: the output if it has the room and the precision, and otherwise scratch.
  View between_axes() {
    const bool ends_in_reals = problem_.kind == kind::real_backward;
    bool fits = job_.store.type == data_type::native && !ends_in_reals;
    Lengths room;
    for (std::size_t i = 0; i < last_; ++i) {
      room.push_back(std::max(job_.pads[i].extent, job_.crops[i].extent));
      fits = fits && room[i] == job_.crops[i].extent;
    }
    room.push_back(ends_in_reals ? job_.pads[last_].extent : job_.crops[last_].extent);
    if (fits) return {out_.buffer, out_.format, out_.strides};
    return scratch(format_of(problem_.kind == kind::real_to_real), room);
  }

  void add_transform() {
    const View between = last_ == 0 ? out_ : between_axes();
    for (std::size_t i = 0; i <= last_; ++i) {
      const std::size_t axis = problem_.kind == kind::real_backward ? i : last_ - i;
      Step& step = add(kind_of(axis, problem_.is_backward()), axis, i == last_ ? out_ : between);
      if (problem_.kind == kind::real_to_real) {
        lower_real_to_real(problem_.r2r_kinds[axis], problem_.orthonormal, axis, step);
        continue;
      }
      pad(step);
      if (job_.centred && is_complex(step.transform->kind)) centre(step);
      if (job_.window) step.loads.emplace_back(*job_.window);
      if (job_.magnitude) step.stores.emplace_back(*job_.magnitude);
      crop(step);
    }
  }

  void centre(Step& step) const {
    const std::size_t axis = step.transform->dimension;
    const std::int64_t middle =
        (problem_.is_backward() ? job_.pads[axis].extent : job_.crops[axis].extent) / 2;
    if (middle == 0) return;
    if (problem_.is_backward()) {
      step.loads.emplace_back(Rotate{middle});
    } else {
      step.stores.emplace_back(Rotate{length(axis) - middle});
    }
  }

  void add_inverse_stft() {
    add(problem_.kind, 0, scratch(out_.format, {length(0)}));
    extents_[0] = job_.crops[0].extent;
    lowered_.steps.push_back({.from = at_, .to = out_, .lengths = extents_, .loads = {*job_.overlap_add}});
  }

  // Forward from the last axis to the first, the product, and backward from the first to the last.
  void add_convolution(Convolving convolving) {
    const bool in_one_step = convolving == Convolving::in_one_step;
    Lengths room;
    for (std::size_t i = 0; i <= last_; ++i) room.push_back(bins(i));
    if (in_one_step) room[0] = std::max(job_.pads[0].extent, job_.crops[0].extent);
    const View between = last_ == 0 && in_one_step ? out_ : scratch(Format::interleaved, room);

    Product product = job_.filter->product;
    for (std::size_t i = 0; i < problem_.batch.size(); ++i)
      product.strides.push_back(problem_.filter_stride(i));
    product.strides.resize(extents_.size());

    for (std::size_t axis = last_ + 1; axis-- > 0;) pad(add(kind_of(axis, false), axis, between));
    Step& middle = lowered_.steps.back();
    if (in_one_step) {
      middle.product = std::move(product);
      extents_[0] = length(0);
      crop(middle);
    } else {
      middle.stores.emplace_back(std::move(product));
    }
    for (std::size_t axis = in_one_step ? 1 : 0; axis <= last_; ++axis)
      crop(add(kind_of(axis, true), axis, axis == last_ ? out_ : between));
  }

  const Problem& problem_;
  const Job& job_;
  std::size_t last_;  // The last axis.
  View at_, out_;     // Where the data is after the steps so far, and where it ends.
  Lengths extents_;   // The elements that it has now along each dimension.
  Lowered lowered_;
};

}  // namespace

Lowered lower_job(const Problem& problem, Convolving convolving) {
  return JobLowering(problem).run(convolving);
}

}  // namespace anyfft::detail
