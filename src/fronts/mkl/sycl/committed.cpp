#include "fronts/mkl/sycl/committed.hpp"

#include <algorithm>
#include <anyfft/error.hpp>
#include <chrono>
#include <string>
#include <utility>

#include "fronts/mkl/descriptor/threads.hpp"
#include "fronts/mkl/sycl/call.hpp"

namespace anyfft::detail::onemkl {
namespace {

using descriptor::Configuration;
using descriptor::Direction;
using descriptor::Param;
using descriptor::Plans;
using descriptor::Transform;

// With the wait for it.
constexpr std::chrono::microseconds host_task_cost{20};
// Up to this size, where a transform takes a few times that, the caller loses less by running it than by
// queueing it.
constexpr std::int64_t max_inline_points = std::int64_t{1} << 16;

// A smaller workspace saves less than planning everything again would cost.
constexpr std::size_t least_bytes_worth_freeing = std::size_t{1} << 20;

bool is_small(const Configuration& configuration) {
  std::int64_t points = 1;
  for (const std::int64_t length : configuration.lengths()) points *= length;
  return configuration.count() <= max_inline_points / points;
}

bool is_complete(const sycl::event& event) {
  return event.get_info<sycl::info::event::command_execution_status>() ==
         sycl::info::event_command_status::complete;
}

// An out-of-order queue answers by walking every host task and buffer command since its last wait(), which
// after 50,000 of them takes 70 us. An answer that cost more than a host task is not asked for again until
// enough calls have passed to have paid a microsecond each for it.
bool is_known_idle(const sycl::queue& queue) {
  if (queue.is_in_order()) return queue.ext_oneapi_empty();
  thread_local std::int64_t calls_to_pass = 0;
  if (calls_to_pass > 0) {
    --calls_to_pass;
    return false;
  }
  const auto start = std::chrono::steady_clock::now();
  const bool idle = queue.ext_oneapi_empty();
  const auto cost =
      std::chrono::duration_cast<std::chrono::microseconds>(std::chrono::steady_clock::now() - start);
  // One slow answer may only mean that this thread was interrupted.
  thread_local bool last_was_slow = false;
  const bool slow = cost > host_task_cost;
  if (std::exchange(last_was_slow, slow) && slow) calls_to_pass = cost.count();
  return idle;
}

[[noreturn]] void refuse_workspace(const std::string& reason) {
  throw error(errc::invalid_argument, "workspace", reason);
}

}  // namespace

Committed::Committed(const Configuration& configuration, const sycl::queue& queue)
    : queue_(std::make_shared<sycl::queue>(queue)),
      engine_(engine_for(queue)),
      runs_inline_(engine_.engine == engine::cpu && is_small(configuration) &&
                   !queue.has_property<sycl::property::queue::enable_profiling>()) {
  if (configuration.choice(Param::TRANSPOSE) != config_value::NONE) {
    throw error(errc::unsupported, descriptor::name(Param::TRANSPOSE),
                "is set; describe the transposition with strides");
  }
  sycl::queue* const for_plans = engine_.engine == engine::sycl ? queue_.get() : nullptr;
  plans_ = std::make_shared<const Plans>(configuration,
                                         options{.engine = engine_.engine,
                                                 .threads = descriptor::thread_limit(configuration),
                                                 .device = engine_.device,
                                                 .external_scratch = configuration.external_workspace(),
                                                 .queue = for_plans,
                                                 .scratch_group = for_plans});
}

std::shared_ptr<const Plans> Committed::plans_with_external_workspace(
    const Configuration& configuration) const {
  options options = plans_->options();
  return std::exchange(options.external_scratch, true)
             ? plans_
             : std::make_shared<const Plans>(configuration, options);
}

void Committed::adopt(std::shared_ptr<const Plans> plans) {
  // The plan cache would keep the internal workspace alive, and the program is replacing it to save memory.
  if (plans != plans_ && plans->workspace_bytes() >= least_bytes_worth_freeing) clear_plan_cache();
  plans_ = std::move(plans);
}

void Committed::set_workspace(const Configuration& configuration, void* workspace) {
  auto plans = plans_with_external_workspace(configuration);
  const std::size_t bytes = plans->workspace_bytes();
  if (workspace == nullptr) {
    if (bytes != 0) refuse_workspace("is a null pointer, but WORKSPACE_BYTES is " + std::to_string(bytes));
  } else if (const auto kind = sycl::get_pointer_type(workspace, queue_->get_context());
             kind == sycl::usm::alloc::unknown ||
             (kind == sycl::usm::alloc::device &&
              sycl::get_pointer_device(workspace, queue_->get_context()) != queue_->get_device())) {
    if (bytes != 0) refuse_workspace("is not USM that the queue's device can reach");
  } else if (reinterpret_cast<std::uintptr_t>(workspace) % configuration.real_bytes() != 0) {
    refuse_workspace("is not aligned to the size of one real");
  }
  adopt(std::move(plans));
  workspace_ = workspace;
}

void Committed::set_workspace(const Configuration& configuration, const Buffer& workspace) {
  if (workspace.is_sub_buffer()) refuse_workspace("is a sub-buffer");
  auto plans = plans_with_external_workspace(configuration);
  if (workspace.size() < plans->workspace_bytes()) {
    refuse_workspace("has " + std::to_string(workspace.size()) + " bytes, but WORKSPACE_BYTES is " +
                     std::to_string(plans->workspace_bytes()));
  }
  adopt(std::move(plans));
  workspace_ = workspace;
}

// Null if the transform does not use it.
template <class Workspace>
Workspace* Committed::workspace_for(const Transform& transform) {
  if (!plans_->options().external_scratch) return nullptr;
  auto* workspace = std::get_if<Workspace>(&workspace_);
  if (workspace == nullptr) {
    descriptor::refuse(
        Param::WORKSPACE_PLACEMENT,
        std::holds_alternative<std::monostate>(workspace_)
            ? "is WORKSPACE_EXTERNAL, but set_workspace has not been called since the commit"
        : std::is_same_v<Workspace, Buffer>
            ? "is WORKSPACE_EXTERNAL with a USM workspace, so the data must be USM too"
            : "is WORKSPACE_EXTERNAL with a buffer as the workspace, so the data must be in buffers too");
  }
  return transform.needs_workspace() ? workspace : nullptr;
}

bool Committed::may_run_now(const Events& dependencies) const {
  return runs_inline_ && !is_recording(*queue_) && is_known_idle(*queue_) &&
         std::ranges::all_of(dependencies, is_complete);
}

sycl::event Committed::compute(Direction direction, const Containers<void>& arrays,
                               const Events& dependencies, WorkspaceUse& use) {
  Call<void> call = checked_call(*plans_, direction, arrays);
  const auto submit = [&](const sycl::event* previous) {
    if (may_run_now(dependencies) && (previous == nullptr || is_complete(*previous))) {
      run(call.transform, call.slots);
      return complete_;
    }
    Events all = dependencies;
    if (previous != nullptr) all.push_back(*previous);
    return engine_.submit_usm(*queue_, all, {plans_, &call.transform}, call.slots);
  };
  void** workspace = workspace_for<void*>(call.transform);
  if (workspace == nullptr) return submit(nullptr);
  call.slots[slot_workspace] = *workspace;
  const std::scoped_lock lock(use.mutex);
  const bool recording = is_recording(*queue_);
  use.last = submit(use.recorded == recording ? &use.last : nullptr);
  use.recorded = recording;
  return use.last;
}

void Committed::compute(Direction direction, const Containers<Buffer>& buffers) {
  Call<Buffer> call = checked_call(*plans_, direction, buffers);
  call.slots[slot_workspace] = workspace_for<Buffer>(call.transform);
  engine_.submit_buffers(*queue_, {plans_, &call.transform}, call.slots);
}

}  // namespace anyfft::detail::onemkl
