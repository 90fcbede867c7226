// One rank's stages, in order. A pure function of the ranks' boxes, with no tables, no memory for data and no
// MPI, so a rank of any number can be planned alone.
#pragma once

#include <string>

#include "mpi/planner/stage.hpp"

namespace anyfft::detail::distributed {

struct Schedule {
  std::vector<Stage> stages;
  std::string recipe;
};

Schedule make_schedule(const Task& task, const Limits& limits, bool has_shared_array = false);

}  // namespace anyfft::detail::distributed
