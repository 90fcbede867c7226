// The distributions that the data passes through, and which axes are transformed in each. A pure function
// of the ranks' boxes, so every rank finds the same route without a message.
#pragma once

#include "mpi/request.hpp"

namespace anyfft::detail::distributed {

// The parts are whole along the axes to transform. Where a real transform's rows are among those, the parts
// may count them in reals or in bins.
struct Stop {
  Distribution parts;
  AxisSet axes;
};

// The first stop has the input's boxes and the last the output's; only those may transform nothing. At the
// others no rank has more than `slack` bytes above the largest of its input, its output and an even share,
// unless one line is longer than that. Reals count as their bins, which are more, unless the route is lean.
std::vector<Stop> choose_route(const Task& task, Bytes slack, bool lean);

// Deals out the array in row-major order, as evenly as can be without cutting the `whole` axes.
Distribution runs(const Box& array, AxisSet whole, int ranks);

// Each rank's number of elements.
std::vector<std::int64_t> loads(const Distribution& distribution, int ranks);

// The axes along which every part spans the array.
AxisSet whole_axes(const Distribution& distribution, const Box& array);

// The most that any of a few sample ranks sends in an exchange.
struct FanOut {
  std::int64_t elements = 0, peers = 0;
};
FanOut fan_out(const Distribution& source, const Distribution& target);

}  // namespace anyfft::detail::distributed
