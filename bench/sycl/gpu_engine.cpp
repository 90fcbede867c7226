// The portable engine on an in-order queue of DPC++'s CUDA backend, which is one stream.
#include "gpu_engine.hpp"

#include <sycl/sycl.hpp>

namespace anyfft::bench {

const GpuEngine& gpu_engine() {
  static const GpuEngine* const portable = [] {
    constexpr sycl::backend cuda = sycl::backend::ext_oneapi_cuda;
    const auto queue = std::make_shared<sycl::queue>(
        [](const sycl::device& device) { return device.get_backend() == cuda ? 1 : -1; },
        sycl::property::queue::in_order{});
    return new GpuEngine{{.engine = engine::sycl, .queue = queue.get()},
                         {queue, reinterpret_cast<std::byte*>(sycl::get_native<cuda>(*queue))},
                         [](const plan& plan, void* in, void* out) { plan.execute(in, out); }};
  }();
  return *portable;
}

}  // namespace anyfft::bench
