// From each rank's problem to runners and their memory. Both fronts commit through this.
#pragma once

#include "mpi/runner.hpp"

namespace anyfft::detail::distributed {

// From the quickest to the most sparing. All ranks take the first whose scratch is within the bound on each.
enum class Approach { pipeline, lean_pipeline, relay };

// One for each task. They take turns with one workspace.
using Runners = std::vector<std::unique_ptr<Runner>>;

Footprint footprint_of(const Runners& runners);

// Needs no MPI. Returns none if a pipeline's scratch and staging would be beyond the bound on this rank.
Runners make_runners(Approach approach, std::span<const Task> tasks, Backend& backend, const Limits& limits);

struct Committed {
  std::shared_ptr<Backend> backend;
  Runners runners;
  Bytes scratch_bytes = 0;
  Workspace workspace;
};

// Collective. Throws unless the ranks' problems are valid and make one whole.
Task agreed_task(Communicator& comm, const mpi::problem& problem);

// Collective. With `external_scratch`, the workspace has only the staging memory.
Committed commit(Communicator& comm, const std::shared_ptr<Backend>& backend, std::span<const Task> tasks,
                 bool external_scratch, Limits limits = {}, Approach first = Approach::pipeline);

}  // namespace anyfft::detail::distributed
