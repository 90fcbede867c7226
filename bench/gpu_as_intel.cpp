// The SYCL back end's plans for Intel's Max, compiled and launched by the CUDA one. They have none of what
// only NVIDIA's GPUs offer: clusters, prefetching, chunks in the L2 cache, or launches that overlap.
#include "backends/cuda/kernel.hpp"
#include "gpu/intel_profiles.hpp"
#include "gpu_engine.hpp"
#include "sycl/stand_in.hpp"
#include "verify/cuda.hpp"

namespace anyfft::bench {
namespace {

namespace cuda = detail::cuda;
namespace gpu = detail::gpu;
namespace portable = detail::portable;

// The plans must fit the card too, which has its own number of cores and half the registers in each.
portable::Capabilities within_both(const gpu::Limits& card) {
  portable::Capabilities max = verify::intel_profile("pvc");
  max.compute_units = card.multiprocessors * max.core.vector_engines;
  max.local_bytes = std::min<std::size_t>(max.local_bytes, card.shared_bytes);
  max.core.register_bytes /= 2;
  return max;
}

class AsIntel final : public verify::StandIn {
 public:
  AsIntel(const cuda::Device& card, void* stream)
      : StandIn(within_both(card.limits)), card_(card), stream_(stream) {}

 private:
  [[nodiscard]] std::shared_ptr<std::byte> allocate(std::size_t bytes, const char* purpose) const override {
    return card_.allocate(bytes, purpose);
  }
  void upload(std::byte* to, std::span<const std::byte> bytes) const override { card_.upload(to, bytes); }
  [[nodiscard]] std::string compiler_identity() const override { return card_.compiler_identity(); }
  [[nodiscard]] std::string compile(const std::string& source, const gpu::Headers& headers) const override {
    return card_.compile(
        source.substr(0, source.rfind("#include")) + "#include \"backends/cuda/kernel.cuh\"\n", headers);
  }
  [[nodiscard]] std::shared_ptr<const gpu::Kernel> load(const std::string& binary,
                                                        const gpu::Pass& pass) const override {
    return card_.load(binary, pass);
  }

  void* lend_scratch(std::size_t bytes) override {
    if (bytes > scratch_bytes_) scratch_ = card_.allocate(scratch_bytes_ = bytes, "scratch");
    return scratch_.get();
  }
  void launch(const gpu::Kernel& kernel, const gpu::Launch& launch) override {
    gpu::Arguments<> arguments = launch.arguments;
    static_cast<const cuda::Kernel&>(kernel).launch(launch.groups, arguments,
                                                    static_cast<cuda::Stream>(stream_), false);
  }

  const cuda::Device& card_;
  void* stream_;
  std::shared_ptr<std::byte> scratch_;
  std::size_t scratch_bytes_ = 0;
};

}  // namespace

const GpuEngine& gpu_engine() {
  static const auto stream = verify::cuda_stream();
  static auto queue = verify::queue_of(std::make_shared<AsIntel>(cuda::Device::get(0), stream.get()));
  static const GpuEngine as_intel{verify::options_for(queue), stream,
                                  [](const plan& plan, void* in, void* out) { plan.execute(in, out); }};
  return as_intel;
}

}  // namespace anyfft::bench
