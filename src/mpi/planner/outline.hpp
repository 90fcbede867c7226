// From a route to the outline of its stages: what each transforms, and in which area it leaves the data.
#pragma once

#include <optional>

#include "mpi/planner/chunking.hpp"
#include "mpi/planner/route.hpp"

namespace anyfft::detail::distributed {

struct StageOutline {
  Holding source, target;
  AxisSet axes;                      // To transform. With none, the stage only moves the data.
  double scale;                      // The problem's in the last stage that transforms, and otherwise 1.
  std::optional<Chunking> chunking;  // Of an exchange. A local stage has none.
  bool awaits_all;                   // It reads what other ranks have written in the shared array.
};

// Every rank finds the same areas and axes.
std::vector<StageOutline> outline_stages(const Task& task, const Limits& limits,
                                         const std::vector<Stop>& route, bool has_shared_array);

// If the rows are among `axes`, they are whole, and this counts them as `reals` or as complex numbers.
Distribution with_rows_counted(const Transform& transform, Distribution parts, AxisSet axes, bool reals);

}  // namespace anyfft::detail::distributed
