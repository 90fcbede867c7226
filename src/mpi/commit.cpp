#include "mpi/commit.hpp"

#include <bit>
#include <cstdio>

#include "mpi/pipeline.hpp"
#include "mpi/relay.hpp"
#include "os/os.hpp"

namespace anyfft::detail::distributed {

// Scratch that a caller brings need only be aligned to one real.
Footprint footprint_of(const Runners& runners) {
  Footprint most;
  for (const auto& runner : runners) {
    const auto [scratch, staging] = runner->footprint();
    most = {std::max(most.scratch, scratch != 0 ? scratch + alignment : 0), std::max(most.staging, staging)};
  }
  return most;
}

Runners make_runners(Approach approach, std::span<const Task> tasks, Backend& backend, const Limits& limits) {
  Runners runners;
  const auto fit = [&] {
    const auto [scratch, staging] = footprint_of(runners);
    return scratch + staging <= scratch_bound(tasks[0], limits);
  };
  for (const Task& task : tasks) {
    if (approach == Approach::relay) {
      runners.push_back(std::make_unique<Relay>(task, backend, limits));
      continue;
    }
    std::optional<Schedule> schedule = make_schedule(task, limits, approach == Approach::lean_pipeline);
    if (!schedule) return {};
    auto made = std::make_unique<Pipeline>(std::move(*schedule), backend, limits);
    Pipeline& pipeline = *made;
    runners.push_back(std::move(made));
    if (!fit()) return {};
    pipeline.prepare();
    if (!fit()) return {};
  }
  return runners;
}

Task agreed_task(Communicator& comm, const mpi::problem& problem) {
  Request request{};
  comm.together(Call::commit, [&] { request = validated(problem); });
  const Transform& transform = request.transform;
  comm.require_same({{"precision", static_cast<int>(transform.precision)},
                     {"kind", static_cast<int>(transform.kind)},
                     {"lengths", transform.dimensions},
                     {"lengths", transform.lengths[1]},
                     {"lengths", transform.lengths[2]},
                     {"lengths", transform.lengths[3]},
                     {"count", transform.lengths[batch_axis]},
                     {"placement", transform.in_place ? 1 : 0},
                     {"scale", std::bit_cast<std::int64_t>(transform.scale)}});
  const std::vector<BoxPair> boxes = comm.gather(Call::commit, BoxPair{request.in.box, request.out.box});
  Task task{};
  comm.together(Call::commit, [&] {
    task = checked_task(request, boxes, comm.rank());
    // Planning so much would itself use up the memory. Somewhat less may be on a GPU, or in a mapped file.
    if (static_cast<std::size_t>(task.share_bytes() / 128) > os::memory_bytes())
      throw error(errc::out_of_memory, "lengths", "give each rank over a hundred times the host's memory");
  });
  return task;
}

Committed commit(Communicator& comm, const std::shared_ptr<Backend>& backend, std::span<const Task> tasks,
                 bool external_scratch, Limits limits, Approach first) {
  if (limits.chunk_bytes == 0) limits.chunk_bytes = comm.largest(backend->chunk_bytes());
  Committed result{backend, {}, 0, {}};
  for (const Approach approach : {Approach::pipeline, Approach::lean_pipeline, Approach::relay}) {
    if (approach < first) continue;
    result.runners.clear();
    comm.together(Call::commit, [&] { result.runners = make_runners(approach, tasks, *backend, limits); });
    if (comm.largest(result.runners.empty() ? 1 : 0) == 0) break;
  }
  comm.together(Call::commit, [&] {
    const auto [scratch, staging] = footprint_of(result.runners);
    result.scratch_bytes = scratch;
    if (scratch != 0 && !external_scratch) result.workspace.scratch = backend->allocate(scratch, false);
    if (staging != 0) result.workspace.staging = backend->allocate(staging, true);
    if (os::environment("ANYFFT_VERBOSE") != "1") return;
    for (const auto& runner : result.runners) {
      (void)std::fprintf(stderr, "anyfft: rank %d of %d, recipe %s, scratch %zu bytes\n", comm.rank(),
                         comm.ranks(), runner->recipe().c_str(), static_cast<std::size_t>(scratch));
    }
  });
  return result;
}

}  // namespace anyfft::detail::distributed
