#include "backends/sycl/engine.hpp"

#include <algorithm>
#include <anyfft/error.hpp>
#include <climits>
#include <string>

#include "backends/sycl/runtime.hpp"
#include "backends/sycl/tables/table_kernel.hpp"
#include "gpu/run/program.hpp"
#include "gpu/run/source.hpp"

namespace anyfft::detail::portable {
namespace {

class SyclExecutable final : public Executable {
 public:
  SyclExecutable(const Problem& problem, std::shared_ptr<Device> device, gpu::HostTransform host_transform)
      : device_(std::move(device)) {
    const Capabilities& capabilities = device_->capabilities;
    if (problem.job != nullptr && !capabilities.compiles_kernels) {
      throw error(errc::unsupported, "engine",
                  "is sycl with no kernel compiler, and so does only plain transforms: no convolution, "
                  "short-time transform, padding, centring, data type, or load or store code");
    }
    const auto kernel_for = [&](const gpu::Pass& pass) {
      if (!capabilities.compiles_kernels) return table_kernel(*device_, pass, problem.precision);
      const auto real_bytes = static_cast<int>(problem.real_bytes());
      return gpu::cached_kernel(*device_, kernel_source(pass, real_bytes, capabilities.core), pass);
    };
    program_ = std::make_shared<gpu::Program>(problem, limits_of(capabilities, problem.precision), *device_,
                                              kernel_for, host_transform);
  }

  void run(const Operands& operands, const resources& resources) const override {
    constexpr int max_groups = INT_MAX / gpu::Limits{}.max_threads;  // DPC++ keeps a global id in an int.
    Stream& stream = *static_cast<Stream*>(resources.stream);
    program_->for_each_pointer(operands, resources.scratch, [&](const char* name, const void* each) {
      stream.check_reachable(name, each);
    });
    void* const scratch = resources.scratch != nullptr || scratch_bytes() == 0
                              ? resources.scratch
                              : stream.lend_scratch(scratch_bytes());
    stream.keep(program_);
    program_->for_each_launch(
        operands, scratch, max_groups,
        [&](const gpu::Kernel& kernel, const gpu::Launch& launch) { stream.launch(kernel, launch); });
  }

  [[nodiscard]] std::string recipe() const override {
    return gpu::describe(program_->schedule()) +
           (device_->capabilities.compiles_kernels ? "" : "; table-driven, with no kernel compiler");
  }
  [[nodiscard]] std::size_t scratch_bytes() const override { return program_->schedule().scratch_bytes; }
  [[nodiscard]] std::size_t held_bytes() const override { return program_->table_bytes(); }
  [[nodiscard]] std::shared_ptr<void> allocate(std::size_t bytes) const override {
    return device_->allocate(bytes, "a prepared filter");
  }

 private:
  std::shared_ptr<Device> device_;
  std::shared_ptr<const gpu::Program> program_;
};

}  // namespace

std::string kernel_source(const gpu::Pass& pass, int real_bytes, const XeCore& core) {
  std::string names = R"("sycl-nd-range-kernel")", values = "1";
  const auto add_property = [&](const char* name, int value) {
    names += std::string(", \"") + name + "\"";
    values += ", " + std::to_string(value);
  };
  const RegisterMode mode = register_mode(core, pass.registers);
  add_property("sycl-work-group-size", pass.shape.threads);
  if (mode.sub_group != 0) add_property("sycl-sub-group-size", mode.sub_group);
  // The register file is an option of the driver's, but a loaded kernel is found by its source.
  return (mode.is_large ? "// For the large register file.\n" : "") +
         gpu::kernel_definitions(pass, real_bytes) + "#define ANYFFT_PROPERTIES " + names + ", " + values +
         "\n#define ANYFFT_LOCAL_BYTES " + std::to_string(pass.shared_bytes) +
         "\n#include \"backends/sycl/entry.hpp\"\n";
}

std::size_t max_scratch_bytes(const Problem& problem) {
  std::size_t bytes = 0;
  for (const Capabilities& each : visible_devices())
    bytes = std::max(bytes, gpu::plan(problem, limits_of(each, problem.precision)).scratch_bytes);
  return bytes;
}

std::unique_ptr<Executable> build(const Problem& problem, std::shared_ptr<Device> device,
                                  gpu::HostTransform host_transform) {
  if (problem.precision == precision::f64 && !device->capabilities.fp64) {
    throw error(
        errc::unsupported, "precision",
        "is f64, but the device has no double-precision arithmetic. Use f32 (precision::SINGLE), or a "
        "CPU queue");
  }
  return std::make_unique<SyclExecutable>(problem, std::move(device), host_transform);
}

}  // namespace anyfft::detail::portable
