#include "mpi/plan.hpp"

#include <anyfft/detail/giving_way.hpp>
#include <bit>
#include <cstdio>

#include "mpi/planner/folding.hpp"
#include "os/environment.hpp"
#include "os/memory.hpp"

namespace anyfft::detail::distributed {

namespace {

void require_same(Communicator& comm, const Transform& transform) {
  std::int64_t r2r_kinds = 0;
  for (const r2r_kind each : transform.r2r_kinds) r2r_kinds = r2r_kinds * 16 + static_cast<int>(each);
  const auto length = [&](int axis) { return Communicator::Setting{"lengths", transform.lengths[axis]}; };
  comm.require_same({{"precision", static_cast<int>(transform.precision)},
                     {"kind", static_cast<int>(transform.kind)},
                     {"lengths", transform.dimensions},
                     length(1),
                     length(2),
                     length(3),
                     length(4),
                     length(5),
                     length(6),
                     length(7),
                     {"count", transform.lengths[batch_axis]},
                     {"placement", transform.in_place ? 1 : 0},
                     {"scale", std::bit_cast<std::int64_t>(transform.scale)},
                     {"only_moves", transform.only_moves ? 1 : 0},
                     {"r2r_kinds", r2r_kinds}});
}

}  // namespace

Task agreed_task(Communicator& comm, const mpi::problem& problem) {
  RankProblem own{};
  comm.together(Call::plan, [&] { own = validated(problem); });
  require_same(comm, own.transform);
  const std::vector<RankBoxes> boxes = comm.gather(Call::plan, boxes_of(own));
  Task task{};
  comm.together(Call::plan, [&] {
    task = make_task(own, boxes, comm.rank());
    // Planning so much would itself use up the memory. Somewhat less may be on a GPU, or in a mapped file.
    if (static_cast<std::size_t>(task.share_bytes() / 128) > os::memory_bytes())
      throw error(errc::out_of_memory, "lengths", "give each rank over a hundred times the host's memory");
  });
  return task;
}

Plan::Plan(Communicator& comm, std::shared_ptr<Device> device, std::span<const Task> tasks,
           bool external_scratch, Limits limits)
    : comm_(comm), device_(std::move(device)), external_scratch_(external_scratch) {
  if (limits.chunk_bytes == 0) limits.chunk_bytes = comm.largest(device_->chunk_bytes());
  const bool on_hosts = comm.is_true_on_all(device_->is_host());
  Bytes shared_bytes = 0;
  for (const Task& task : tasks) shared_bytes = std::max(shared_bytes, shared_array_bytes(task));
  if (on_hosts && shared_bytes / comm.ranks() <= limits.shared_bytes &&
      comm.is_true_on_all(!external_scratch))
    shared_array_ = comm.share(shared_bytes);
  comm.together(Call::plan, [&] {
    for (const Task& task : tasks) {
      tasks_.push_back(
          {task.problem, Runner(on_hosts ? folded(task) : task, limits, *device_, shared_array_.data())});
    }
    allocate();
    if (os::environment("ANYFFT_VERBOSE") == "1") report();
  });
}

void Plan::allocate() {
  auto& [scratch, host_buffers] = workspace_bytes_;
  for (const ReadyTask& task : tasks_) {
    scratch = std::max(scratch, task.runner.workspace_bytes().scratch);
    host_buffers = std::max(host_buffers, task.runner.workspace_bytes().host_buffers);
  }
  if (scratch != 0 && !external_scratch_)
    workspace_.scratch = with_caches_giving_way([&] { return device_->allocate_scratch(scratch); });
  if (host_buffers != 0)
    workspace_.host_buffers =
        with_caches_giving_way([&] { return device_->allocate_host_buffers(host_buffers); });
}

void Plan::report() const {
  for (const ReadyTask& task : tasks_) {
    (void)std::fprintf(stderr, "anyfft: rank %d of %d, recipe %s, scratch %zu bytes\n", comm_.rank(),
                       comm_.ranks(), task.runner.recipe().c_str(),
                       static_cast<std::size_t>(scratch_bytes()));
  }
}

void Plan::check_arrays(std::size_t task, const anyfft_array& in, const anyfft_array& out, bool one_array,
                        const void* scratch) const {
  problem(task).array_checks(external_scratch_ ? scratch_bytes() : 0).check(in, out, one_array, scratch);
}

void Plan::execute(std::size_t task, Call call, const void* in, void* out, const resources& resources) {
  Workspace workspace = workspace_;
  if (resources.scratch != nullptr)
    workspace.scratch = {Device::Memory(), static_cast<std::byte*>(resources.scratch)};  // Not owned.
  tasks_[task].runner.run(comm_, call, in, out, workspace, resources.stream);
}

}  // namespace anyfft::detail::distributed
