// The portable engine on an in-order queue of DPC++'s CUDA backend, which is one stream.
#include "gpu_engine.hpp"

#include "backends/sycl/runner.hpp"

namespace anyfft::bench {

const GpuEngine& gpu_engine() {
  static const GpuEngine* const portable = [] {
    constexpr sycl::backend cuda = sycl::backend::ext_oneapi_cuda;
    const sycl::queue queue([](const sycl::device& device) { return device.get_backend() == cuda ? 1 : -1; },
                            sycl::property::queue::in_order{});
    const auto runner = std::make_shared<detail::portable::Runner>(queue);
    return new GpuEngine{runner->options(),
                         {runner, reinterpret_cast<std::byte*>(sycl::get_native<cuda>(queue))},
                         [=](const plan& plan, void* in, void* out) {
                           runner->submit({}, [&](void* stream) { plan.execute(in, out, {stream}); });
                         }};
  }();
  return *portable;
}

}  // namespace anyfft::bench
