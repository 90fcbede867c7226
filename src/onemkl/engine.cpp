// Picks the engine for a device, and runs the CPU engine in host tasks.
#include "onemkl/engine.hpp"

#include <anyfft/error.hpp>
#include <optional>

#include "onemkl/cuda_engine.hpp"

namespace anyfft::detail::onemkl {
namespace {

// In DPC++ 2025.3 about one host task in 500 overtakes a barrier on an out-of-order queue. A command for the
// device never does, and this is the cheapest one.
sycl::event after_barriers(sycl::queue& queue) {
  static std::array<char, 2> bytes{};
  return queue.memcpy(bytes.data(), &bytes[1], 1);
}

// A CPU device's USM, of any kind, is host memory.
sycl::event submit_on_usm(sycl::queue& queue, const Events& dependencies, const Job& job,
                          const Slots<void*>& pointers) {
  std::optional<sycl::event> barriers;
  if (!queue.is_in_order()) barriers = after_barriers(queue);
  return queue.submit([&](sycl::handler& group) {
    group.depends_on(dependencies);
    if (barriers) group.depends_on(*barriers);
    group.host_task([job, pointers] { run(*job, pointers); });
  });
}

void submit_on_buffers(sycl::queue& queue, const Job& job, const Slots<Buffer*>& buffers) {
  queue.submit([&](sycl::handler& group) {
    group.host_task([job, accessors = Accessors<sycl::target::host_task>(group, buffers)] {
      run(*job,
          accessors.pointers([](const auto& each) -> void* { return const_cast<std::byte*>(&each[0]); }));
    });
  });
}

}  // namespace

Engine engine_for(const sycl::device& device) {
  if (device.is_cpu()) return {engine::cpu, -1, submit_on_usm, submit_on_buffers};
  if (device.get_backend() == sycl::backend::ext_oneapi_cuda) return cuda_engine(device);
  throw error(errc::unavailable, "queue", "AnyFFT has no engine for this kind of device");
}

}  // namespace anyfft::detail::onemkl
