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
  std::shared_ptr<const std::byte> upload(std::span<const std::byte> bytes) override;
  // `purpose` is for the error's message.
  [[nodiscard]] std::shared_ptr<std::byte> allocate(std::size_t bytes, const char* purpose) const;

 private:
  sycl::queue uploads_;  // The caller's queue may be busy, or recording a graph.
  std::mutex mutex_;
  std::array<std::array<int, 2>, 2> group_sizes_{};  // Of the kernels that have been compiled.
};

}  // namespace anyfft::detail::portable
