// Where a DFTI call finds and leaves its numbers, in one block of reals that holds all its arrays.
#pragma once

#include <mkl_dfti.h>

#include <cstdint>
#include <vector>

#include "verify/problems.hpp"

namespace anyfft::verify {

// A call has at most four arrays. Each has room on either side of its pointer for any layout of the problem.
std::int64_t block_size(const problem& problem);
std::int64_t pointer_place(const problem& problem, int array);

// One real of the input or the output.
struct Part {
  std::int64_t place;   // In the block.
  std::size_t element;  // In the dense order of the reference.
  bool imag;
};

struct Side {
  // In a packed format the rank is 1, and the strides of the spectrum count reals.
  Side(const problem& problem, DFTI_CONFIG_VALUE format, bool output);

  template <class Real>
  [[nodiscard]] Values read(const std::vector<Real>& block) const {
    Values values(parts.back().element + 1);
    for (const Part& part : parts) {
      values[part.element] += part.imag ? Value(0, block[part.place]) : Value(block[part.place]);
    }
    return values;
  }

  template <class Real>
  void write(const Values& values, std::vector<Real>& block) const {
    for (const Part& part : parts) {
      const Value value = values[part.element];
      block[part.place] = static_cast<Real>(part.imag ? value.imag() : value.real());
    }
  }

  std::vector<Part> parts;  // In the order of their elements.
};

}  // namespace anyfft::verify
