// Turns a problem into steps. The order of the axes, and what goes through scratch, are decided here alone.
#pragma once

#include <cstdint>
#include <vector>

#include "core/problem.hpp"
#include "core/step.hpp"

namespace anyfft::detail {

// The steps leave out the problem's scale. An engine applies it in whichever transform it is free, or else in
// the last step, before the stores. An engine may also merge neighbouring steps, and run them on a part of
// the lines at a time.
struct Lowered {
  std::vector<Step> steps;
  std::int64_t scratch_reals = 0;  // What the views of Buffer::scratch take.
};

// A convolution's middle: one step with a `product`, or a step that stores a Product and one that goes back.
enum class Convolving { in_one_step, in_two_steps };

// The scratch grows with the batch. So an engine cuts a large batch into chunks, and lowers a problem whose
// batch is one chunk; see divisible_batch_axes().
Lowered lower(const Problem& problem, Convolving convolving = Convolving::in_one_step);

// Along this many leading batch axes, the entries may be computed one after another.
std::size_t divisible_batch_axes(const Problem& problem);

}  // namespace anyfft::detail
