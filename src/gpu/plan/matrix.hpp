// A short real-to-real step as a matrix. A stage can multiply by that in registers, so one pass can do
// several such steps, whose loads and stores would otherwise each need memory.
#pragma once

#include <vector>

#include "core/step.hpp"

namespace anyfft::detail::gpu {

struct Matrix {
  int size;
  std::vector<double> entries;  // Row by row.
};

// The step has a Gather and a Scatter, and otherwise only Multiplys.
Matrix matrix_of(const Step& step);

}  // namespace anyfft::detail::gpu
