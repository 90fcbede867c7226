// From each rank's problem to runners and their memory. The C API and the fronts plan through this.
#pragma once

#include "mpi/runner/runner.hpp"

namespace anyfft::detail::distributed {

// Collective. Throws unless the ranks' problems are valid and make one whole.
Task agreed_task(Communicator& comm, const mpi::problem& problem);

// One or more tasks, such as a transform and its inverse, that take turns with one workspace.
class Plan {
 public:
  // Collective. The communicator must outlive it. With `external_scratch`, it holds only its host buffers.
  Plan(Communicator& comm, std::shared_ptr<Device> device, std::span<const Task> tasks, bool external_scratch,
       Limits limits = {});

  [[nodiscard]] const RankProblem& problem(std::size_t task) const { return tasks_[task].problem; }
  [[nodiscard]] std::string recipe(std::size_t task) const { return tasks_[task].runner.recipe(); }
  [[nodiscard]] Bytes scratch_bytes() const { return workspace_bytes_.scratch; }

  // Local. A call with one array passes it twice, with `one_array`.
  void check_arrays(std::size_t task, const anyfft_array& in, const anyfft_array& out, bool one_array,
                    const void* scratch) const;
  // Collective, once the ranks have agreed that all passed that check.
  void execute(std::size_t task, Call call, const void* in, void* out, const resources& resources);

 private:
  struct ReadyTask {
    RankProblem problem;
    Runner runner;
  };

  void allocate();
  void report() const;

  Communicator& comm_;
  std::shared_ptr<Device> device_;
  bool external_scratch_;
  os::SharedMemory shared_array_;
  std::vector<ReadyTask> tasks_;
  WorkspaceBytes workspace_bytes_;
  Workspace workspace_;
};

}  // namespace anyfft::detail::distributed
