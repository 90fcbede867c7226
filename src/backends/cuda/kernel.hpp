#pragma once

#include <string>

#include "backends/cuda/compiler.hpp"
#include "backends/cuda/device.hpp"
#include "gpu/plan/pass.hpp"

namespace anyfft::detail::cuda {

// The one that suits the driver. Throws errc::unavailable if there is none.
const Compiler& compiler();

class Kernel final : public gpu::Kernel {
 public:
  // The device's context must be current for these two, which are called in turn.
  Kernel(const Device& device, const std::string& cubin);
  void configure(const gpu::Shape& shape, int shared_bytes);
  ~Kernel() override;

  // Whether the device has room for its cluster. A part of a GPU may not.
  [[nodiscard]] bool fits() const;

  // The device's context must be current. An overlapped launch may start before the kernel ahead of it ends.
  void launch(unsigned groups, gpu::Arguments<>& arguments, Stream stream, bool overlapped) const;

  // The same launch as a node that follows `after`, unless that is null.
  Node add_to(Graph graph, unsigned groups, gpu::Arguments<>& arguments, Node after) const;

 private:
  [[nodiscard]] LaunchAttribute cluster_shape() const {
    return {LaunchAttribute::cluster_shape, {cluster_, 1, 1}};
  }

  const Device& device_;
  Module module_ = nullptr;
  Function function_ = nullptr;
  unsigned threads_ = 0, cluster_ = 1, shared_bytes_ = 0;
};

}  // namespace anyfft::detail::cuda
