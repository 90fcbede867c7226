// A SYCL device in a context, as the portable engine's plans see it.
#pragma once

#include <array>
#include <memory>
#include <mutex>
#include <sycl/sycl.hpp>
#include <vector>

#include "backends/sycl/engine.hpp"

namespace anyfft::detail::portable {

Capabilities capabilities_of(const sycl::device& device);

// Of every device that the engine can run on.
std::vector<Capabilities> suitable_devices();

class SyclDevice final : public Device {
 public:
  // Queues with one context and one device get the same, and so share their plans.
  static std::shared_ptr<SyclDevice> of(const sycl::queue& queue);

  SyclDevice(const sycl::queue& queue, const Capabilities& capabilities);

  int prepare(precision precision, KernelSize size) override;
  [[nodiscard]] std::shared_ptr<std::byte> allocate(std::size_t bytes, const char* purpose) const override;
  void upload(std::byte* to, std::span<const std::byte> bytes) const override;
  [[nodiscard]] std::string compiler_identity() const override;
  [[nodiscard]] std::string compile(const std::string& source, const gpu::Headers& headers) const override;
  [[nodiscard]] std::shared_ptr<const gpu::Kernel> load(const std::string& binary,
                                                        const gpu::Pass& pass) const override;

 private:
  mutable sycl::queue uploads_;  // The caller's queue may be busy, or recording a graph.
  std::mutex mutex_;
  std::array<std::array<int, 2>, 2> group_sizes_{};  // Of the table-driven kernels that have been compiled.
};

}  // namespace anyfft::detail::portable
