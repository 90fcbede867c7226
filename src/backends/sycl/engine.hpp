// The SYCL back end, as far as it needs no SYCL. libanyfft_sycl supplies the Device and the Stream.
#pragma once

#include <cstddef>
#include <memory>
#include <string>

#include "backends/sycl/profiles.hpp"
#include "backends/sycl/tables/program.hpp"
#include "core/engine.hpp"
#include "core/problem.hpp"
#include "gpu/run/device.hpp"
#include "gpu/run/launches.hpp"
#include "gpu/run/tables.hpp"

namespace anyfft::detail::portable {

// A device in a context. Its plans keep it alive.
class Device : public gpu::Device {
 public:
  explicit Device(const Capabilities& capabilities) : capabilities(capabilities) {}

  [[nodiscard]] bool aligns_pairs() const final { return false; }

  // Compiles that table-driven kernel, if it has not been yet. Returns the largest work-group that it can
  // have.
  virtual int prepare(precision precision, KernelSize size) = 0;

  const Capabilities capabilities;
};

// One call, which an Executable of this engine gets as resources::stream. Its launches run in order.
class Stream {
 public:
  // Throws, naming the argument, if the kernels cannot reach that memory.
  virtual void check_reachable(const char* name, const void* pointer) const = 0;
  virtual void* lend_scratch(std::size_t bytes) = 0;
  // Holds something that the launches use, such as their tables, until the call has run.
  virtual void keep(std::shared_ptr<const void> held) = 0;
  // The kernel is one that the device loaded if it compiles kernels, and otherwise a TableKernel.
  virtual void launch(const gpu::Kernel& kernel, const gpu::Launch& launch) = 0;

 protected:
  Stream() = default;
  Stream(const Stream&) = default;
  Stream& operator=(const Stream&) = default;
  ~Stream() = default;
};

// The few lines that specialise entry.hpp.
std::string kernel_source(const gpu::Pass& pass, int real_bytes, const XeCore& core);

// On any of visible_devices().
std::size_t max_scratch_bytes(const Problem& problem);

std::unique_ptr<Executable> build(const Problem& problem, std::shared_ptr<Device> device,
                                  gpu::HostTransform host_transform);

}  // namespace anyfft::detail::portable
