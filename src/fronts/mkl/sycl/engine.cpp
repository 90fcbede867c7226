// Picks the engine for a device, and runs the CPU engine in host tasks.
#include "fronts/mkl/sycl/engine.hpp"

#include <anyfft/detail/sycl_inventory.hpp>
#include <anyfft/error.hpp>
#include <optional>
#include <string>
#include <string_view>

#include "fronts/mkl/sycl/cuda_engine.hpp"
#include "fronts/mkl/sycl/portable_engine.hpp"
#include "os/environment.hpp"

namespace anyfft::detail::onemkl {
namespace {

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

// A plan of the portable engine would take seconds to compile, so there it is enough that it has kernels.
std::string why_no_plan(const sycl::device& device) try {
  const sycl::queue queue(device);
  const Engine engine = engine_for(queue);
  if (engine.engine == engine::sycl) {
    if (const char* reason = why_unsuitable(device)) return reason;
    return sycl::has_kernel_bundle<sycl::bundle_state::executable>(queue.get_context(), {device})
               ? ""
               : "libanyfft_sycl was built without this device's target in ANYFFT_SYCL_FLAGS";
  }
  const plan trial(dense(precision::f32, kind::forward, {2}),
                   {.engine = engine.engine, .device = engine.device});
  return {};
} catch (const error& refusal) {
  return std::string(refusal.reason());
} catch (const sycl::exception& failure) {
  return failure.what();
}

}  // namespace

sycl::event after_barriers(sycl::queue& queue, const Events& dependencies) {
  static std::array<char, 2> bytes{};
  return queue.memcpy(bytes.data(), &bytes[1], 1, dependencies);
}

engine choose_engine(const sycl::device& device) {
  if (const std::string_view asked = os::environment("ANYFFT_ENGINE"); !asked.empty()) {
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
  return chosen == engine::cuda ? cuda_engine(queue.get_device()) : portable_engine();
}

}  // namespace anyfft::detail::onemkl

void anyfft_detail_sycl_inventory(std::vector<anyfft::detail::SyclEntry>& found) {
  using namespace anyfft::detail::onemkl;
  for (const sycl::device& device : sycl::device::get_devices()) {
    found.push_back({device.get_info<sycl::info::device::name>(), choose_engine(device),
                     device.has(sycl::aspect::fp64), why_no_plan(device)});
  }
}
