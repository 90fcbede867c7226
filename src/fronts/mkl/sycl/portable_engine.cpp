// Runs the portable engine's kernels in the queue.
#include "fronts/mkl/sycl/portable_engine.hpp"

#include <anyfft/error.hpp>

#include "backends/sycl/runner.hpp"

namespace anyfft::detail::onemkl {

PointerCheck::PointerCheck(const sycl::queue& queue) {
  const sycl::device device = queue.get_device();
  if (!device.is_cpu() && !device.has(sycl::aspect::usm_system_allocations)) context_ = queue.get_context();
}

void PointerCheck::operator()(const char* name, const void* pointer) const {
  if (context_ && pointer != nullptr &&
      sycl::get_pointer_type(pointer, *context_) == sycl::usm::alloc::unknown)
    throw error(errc::invalid_argument, name, "is not USM of the queue's context");
}

Engine portable_engine(const sycl::queue& queue) {
  using portable::Runner;
  const auto runner = std::make_shared<Runner>(queue);
  const PointerCheck check(queue);
  const auto on_usm = [=](sycl::queue& /*on*/, const Events& dependencies, const Job& job,
                          const Slots<void*>& pointers) {
    for (std::size_t slot = 0; slot < slot_workspace; ++slot) {
      if (pointers[slot] == nullptr) continue;
      // With an offset, the pointer itself may be outside the allocation.
      const std::int64_t offset = (slot < slot_out ? job->input() : job->output()).offset;
      check(slot < slot_out ? "in" : "out", static_cast<const std::byte*>(pointers[slot]) + offset);
    }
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
