// A SYCL device in a context, as the portable engine's plans see it.
#pragma once

#include <array>
#include <memory>
#include <mutex>
#include <sycl/sycl.hpp>

#include "backends/sycl/engine.hpp"

namespace anyfft::detail::portable {

Capabilities capabilities_of(const sycl::device& device);

class SyclDevice final : public Device {
 public:
  // Queues with one context and one device get the same, and so share their plans.
  static std::shared_ptr<SyclDevice> of(const sycl::queue& queue);
  // One that is not shared, and has only these capabilities.
  static std::shared_ptr<SyclDevice> make(const sycl::queue& queue, const Capabilities& capabilities);

  SyclDevice(const sycl::queue& queue, const Capabilities& capabilities);

  int prepare(precision precision, KernelSize size) override;
  std::shared_ptr<const std::byte> upload(std::span<const std::byte> bytes) override;
  // `purpose` is for the error's message.
  [[nodiscard]] std::shared_ptr<std::byte> allocate(std::size_t bytes, const char* purpose) const;

  // For options::device.
  [[nodiscard]] int number() const { return number_; }

 private:
  sycl::queue uploads_;  // The caller's queue may be busy, or recording a graph.
  int number_ = -1;
  std::mutex mutex_;
  std::array<std::array<int, 2>, 2> group_sizes_{};  // Of the kernels that have been compiled.
};

}  // namespace anyfft::detail::portable
