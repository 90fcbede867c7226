#include "cpu/lane_side.hpp"

#include <span>

#include "cpu/cost.hpp"
#include "cpu/thresholds.hpp"

namespace anyfft::detail::cpu {

LaneSide::LaneSide(const Recipe& recipe, bool output)
    : kernels_(*recipe.lane_steps[0].line.kernels),
      element_(output ? recipe.form.out_format : recipe.form.in_format, kernels_.real_bytes()),
      split_((output ? recipe.form.out_format : recipe.form.in_format) == Format::split),
      imag_(element_.real_bytes) {
  const auto stride_of = [&](const Axis& axis) {
    return (output ? axis.out_stride : axis.in_stride) * element_.real_bytes;
  };
  const LaneStep& narrowest = recipe.lane_steps[0];
  distance_ = stride_of(recipe.loops.back());
  stride_ = stride_of(narrowest.axis);
  line_elements_ = narrowest.axis.length;
  if (narrowest.line.is_real() && element_.complex) {
    line_elements_ = line_elements_ / 2 + 1;
  } else if (narrowest.line.method == Method::real_half) {
    element_.complex = true;
    line_elements_ /= 2;
    imag_ = stride_;
    stride_ *= 2;
  }
  in_parts_ = split_ || imag_ != element_.real_bytes;

  run_length_ = line_elements_;
  for (const LaneStep& step : std::span(recipe.lane_steps).subspan(1)) {
    if (runs_.size() == 1 && stride_of(step.axis) == run_length_ * stride_) {
      run_length_ *= step.axis.length;
      continue;
    }
    const std::size_t inner = runs_.size();
    for (std::size_t i = inner; i < inner * step.axis.length; ++i)
      runs_.push_back(runs_[i - inner] + stride_of(step.axis));
  }

  // Out of place, a last bundle can overlap the one before, if there is one.
  const std::int64_t tiles = recipe.loops.back().length;
  const bool is_one_bundle =
      tiles * kernels_.complex_bytes < 2 * cache_line || tiles * tile_bytes() <= usual_bundle_bytes;
  leaves_spare_lanes_ = tiles % fewest_lanes(recipe) != 0 && (recipe.form.in_place || is_one_bundle);
  vectorises_ =
      tiles * element_.real_bytes >= 16 && (!leaves_spare_lanes_ || tiles * element_.bytes() >= cache_line);
}

double LaneSide::cycles() const {
  const auto runs = static_cast<double>(runs_.size()), elements = static_cast<double>(run_length_);
  const auto lanes = static_cast<double>(kernels_.vector_bytes()) / static_cast<double>(element_.bytes());
  if (is_in_lanes() && !leaves_spare_lanes_) return 0;
  if (is_woven() && vectorises_) return runs * elements * row_cycles / lanes;
  if (is_contiguous()) return runs * transposition_cycles(kernels_, element_.bytes(), run_length_);
  return runs * elements * move_cycles * (in_parts_ ? 2 : 1);
}

void LaneSide::load(const Byte* array, Bytes imag, Byte* buffer, std::int64_t lanes,
                    std::int64_t count) const {
  const Transposition shape{run_length_, distance_, lanes * element_.bytes()};
  for (const Bytes run : runs_) {
    if (is_contiguous()) {
      (element_.complex ? kernels_.complex_to_lanes : kernels_.reals_to_lanes)(shape, array + run, buffer,
                                                                               count);
    } else {
      copy_grid(element_, array + run, in_array(imag), buffer, in_buffer(lanes), run_length_, count);
      if (count < lanes) {
        Byte* const last = buffer + (count - 1) * element_.bytes();
        copy_grid(element_, last, {shape.pitch, 0, element_.real_bytes}, last + element_.bytes(),
                  in_buffer(lanes), run_length_, lanes - count);
      }
    }
    buffer += run_length_ * shape.pitch;
  }
}

void LaneSide::store(const Byte* buffer, Byte* array, Bytes imag, std::int64_t lanes,
                     std::int64_t count) const {
  const Transposition shape{run_length_, distance_, lanes * element_.bytes()};
  for (const Bytes run : runs_) {
    if (is_contiguous()) {
      (element_.complex ? kernels_.complex_from_lanes : kernels_.reals_from_lanes)(shape, buffer, array + run,
                                                                                   count);
    } else {
      copy_grid(element_, buffer, in_buffer(lanes), array + run, in_array(imag), run_length_, count);
    }
    buffer += run_length_ * shape.pitch;
  }
}

std::int64_t fewest_lanes(const Recipe& recipe) {
  const LineRecipe& line = recipe.lane_steps[0].line;
  return std::int64_t{line.method == Method::real_radix ? 2 : 1} * line.kernels->lanes;
}

}  // namespace anyfft::detail::cpu
