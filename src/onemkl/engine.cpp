// Picks the engine for a device, and runs the CPU engine in host tasks.
#include "onemkl/engine.hpp"

#include <anyfft/error.hpp>
#include <optional>

#include "onemkl/cuda_engine.hpp"

namespace anyfft::detail::onemkl {
namespace {

// A CPU device's USM, of any kind, is host memory.
sycl::event submit_on_usm(sycl::queue& queue, const Events& dependencies, const Job& job,
                          const Slots<void*>& pointers) {
  return queue.submit([&](sycl::handler& group) {
    group.depends_on(dependencies);
    group.host_task([job, pointers] { run(*job, pointers); });
  });
}

void host_task_on_buffers(sycl::handler& group, const Job& job, const Slots<Buffer*>& buffers) {
  constexpr auto host = sycl::target::host_task;
  Slots<std::optional<sycl::accessor<std::byte, 1, sycl::access_mode::read, host>>> read;
  Slots<std::optional<sycl::accessor<std::byte, 1, sycl::access_mode::read_write, host>>> written;
  for (std::size_t slot = 0; slot < slot_count; ++slot) {
    if (buffers[slot] == nullptr) continue;
    if (slot < slot_out) {
      read[slot].emplace(*buffers[slot], group);
    } else {
      written[slot].emplace(*buffers[slot], group);
    }
  }
  group.host_task([job, read, written] {
    Slots<void*> pointers{};
    for (std::size_t slot = 0; slot < slot_count; ++slot) {
      if (const auto& each = read[slot]) pointers[slot] = const_cast<std::byte*>(&(*each)[0]);
      if (const auto& each = written[slot]) pointers[slot] = &(*each)[0];
    }
    run(*job, pointers);
  });
}

void submit_on_buffers(sycl::queue& queue, const Job& job, const Slots<Buffer*>& buffers) {
  queue.submit([&](sycl::handler& group) { host_task_on_buffers(group, job, buffers); });
}

}  // namespace

Engine engine_for(const sycl::device& device) {
  if (device.is_cpu()) return {engine::cpu, -1, submit_on_usm, submit_on_buffers};
  if (device.get_backend() == sycl::backend::ext_oneapi_cuda) return cuda_engine(device);
  throw error(errc::unavailable, "queue", "AnyFFT has no engine for this kind of device");
}

}  // namespace anyfft::detail::onemkl
