// Runs the portable engine's kernels in the queue.
#include "onemkl/portable_engine.hpp"

#include <anyfft/error.hpp>

#include "sycl/runner.hpp"

namespace anyfft::detail::onemkl {
namespace {

using portable::Runner;

// A kernel that met an ordinary host pointer would take the whole context down.
void check_reachable(const sycl::queue& queue, const Slots<void*>& pointers) {
  for (std::size_t slot = 0; slot < slot_workspace; ++slot) {
    if (pointers[slot] != nullptr &&
        sycl::get_pointer_type(pointers[slot], queue.get_context()) == sycl::usm::alloc::unknown) {
      throw error(errc::invalid_argument, slot < slot_out ? "in" : "out",
                  "is not USM of the queue's context");
    }
  }
}

}  // namespace

Engine portable_engine(const sycl::queue& queue) {
  const auto runner = std::make_shared<Runner>(queue);
  const bool reaches_host =
      queue.get_device().is_cpu() || queue.get_device().has(sycl::aspect::usm_system_allocations);
  const auto on_usm = [=](sycl::queue& on, const Events& dependencies, const Job& job,
                          const Slots<void*>& pointers) {
    if (!reaches_host) check_reachable(on, pointers);
    return runner->submit(dependencies, [&](void* stream) { run(*job, pointers, stream); });
  };
  const auto on_buffers = [=](sycl::queue& /*on*/, const Job& job, const Slots<Buffer*>& buffers) {
    Slots<void*> addresses{};
    for (std::size_t slot = 0; slot < slot_count; ++slot) {
      if (buffers[slot] != nullptr) addresses[slot] = Runner::address_of_buffer(slot);
    }
    runner->submit({}, [&](void* stream) { run(*job, addresses, stream); }, buffers);
  };
  return {engine::sycl, runner->options().device, on_usm, on_buffers,
          [=](std::size_t bytes) { runner->hold_scratch(bytes); }};
}

}  // namespace anyfft::detail::onemkl
