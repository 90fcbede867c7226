// The distributions that the data passes through, and which axes are transformed in each. A pure function
// of the ranks' boxes, so every rank finds the same route without a message.
#pragma once

#include "mpi/planner/task.hpp"

namespace anyfft::detail::distributed {

// The parts are whole along the axes to transform. Where a real transform's rows are among those, the parts
// may count them in reals or in bins.
struct Stop {
  Distribution parts;
  AxisSet axes;
};

// The first stop has the input's boxes and the last the output's; only those may transform nothing. At the
// others no rank has more than `slack` bytes, or one line, above the largest of its input, its output and an
// even share. Reals count as their bins.
std::vector<Stop> choose_route(const Task& task, Bytes slack);

}  // namespace anyfft::detail::distributed
