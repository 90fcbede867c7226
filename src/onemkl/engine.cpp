// Picks the engine for a device, and runs the CPU engine in host tasks.
#include "onemkl/engine.hpp"

#include <anyfft/error.hpp>
#include <cstdlib>
#include <optional>
#include <string>

#include "onemkl/cuda_engine.hpp"
#include "onemkl/portable_engine.hpp"
#include "sycl/devices.hpp"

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

engine choose_engine(const sycl::device& device) {
  const char* const asked = std::getenv("ANYFFT_ENGINE");
  if (asked != nullptr && *asked != 0) {
    if (asked == name(engine::sycl)) return engine::sycl;
    throw error(errc::invalid_argument, "ANYFFT_ENGINE",
                "is \"" + std::string(asked) + "\", but must be \"sycl\" or not set");
  }
  if (device.is_cpu()) return engine::cpu;
  return device.get_backend() == sycl::backend::ext_oneapi_cuda ? engine::cuda : engine::sycl;
}

Engine engine_for(const sycl::queue& queue) {
  const engine chosen = choose_engine(queue.get_device());
  if (chosen == engine::cpu) return {engine::cpu, -1, submit_on_usm, submit_on_buffers};
  return chosen == engine::cuda ? cuda_engine(queue.get_device()) : portable_engine(queue);
}

void announce_devices() {
  for (const sycl::device& device : sycl::device::get_devices()) {
    if (choose_engine(device) == engine::sycl) portable::announce(portable::capabilities_of(device));
  }
}

}  // namespace anyfft::detail::onemkl
