// What a problem does besides transforming its arrays as they are.
#pragma once

#include <anyfft/jobs.hpp>
#include <cstdint>
#include <optional>
#include <vector>

#include "core/arguments.hpp"
#include "core/problem.hpp"
#include "core/step.hpp"

namespace anyfft::detail {

struct Filter {
  Product product;                          // With strides for the problem's axes alone.
  std::vector<std::int64_t> batch_strides;  // In reals, for each axis of the whole batch.
  problem preparation;                      // From the caller's filter to the prepared one.
  std::int64_t bytes = 0;                   // Of that.
};

// Only lowering and the API look into this. The problem's axes have the lengths of the transforms.
struct Job {
  transfer load{}, store{};
  bool real_in = false, real_out = false;
  // For each axis: how the input's elements become points, and points the output's elements.
  std::vector<Pad> pads{};
  std::vector<Crop> crops{};
  bool centred = false;
  std::int64_t blocks = 0;  // How many the only axis is cut into, if it is.

  std::optional<Filter> filter{};  // Of a convolution.

  // Of a short-time transform.
  std::optional<Window> window{};
  std::optional<OverlapAdd> overlap_add{};
  std::optional<Magnitude> magnitude{};
  std::int64_t frame_stride = 0;  // Of the spectra, in reals.

  layout out_layout{};  // With no shape if it was made from an anyfft::problem.
};

// Completes a problem that has its precision, kind, axes and batch with a job on these arrays.
void attach(Problem& problem, Job job, const Elements& in, const Elements& out);

// The elements from one row of complex numbers to the next, where the layout is ours to choose.
std::int64_t row_pitch(std::int64_t length, precision precision);

}  // namespace anyfft::detail
