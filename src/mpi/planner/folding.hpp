// One long complex line as a matrix, so that every rank has a share of the work.
//
// With n = n1 n2, input j is row j / n2 and column j % n2. The columns are transformed, element (k1, j2) is
// multiplied by the twiddle exp(-2 pi i k1 j2 / n), and the rows are transformed. Element (k1, k2) is then
// output k1 + n1 k2.
#pragma once

#include "mpi/planner/task.hpp"

namespace anyfft::detail::distributed {

// The greatest that is not above the square root.
std::int64_t middle_factor(std::int64_t length);

// The task as it is, unless it has fewer complex lines than ranks, is spread out, and can be factored.
Task folded(const Task& task);

// The elements that a pass has left to be multiplied.
struct Twiddles {
  Box box;
  Index strides;
};

}  // namespace anyfft::detail::distributed
