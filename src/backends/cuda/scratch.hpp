// The scratch that a plan lends to the calls that bring none. The device's context must be current
// throughout.
#pragma once

#include <cstddef>
#include <functional>
#include <memory>

#include "backends/cuda/device.hpp"

namespace anyfft::detail::cuda {

class Scratch {
 public:
  Scratch() = default;
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  virtual ~Scratch() = default;

  // Calls use(memory). The memory is for the work that this puts in the stream, and for no other until that
  // is done. Safe from many threads at once.
  virtual void lend(Stream stream, const std::function<void(void*)>& use) = 0;
};

// Each of these throws errc::out_of_memory if the device has no room for one call's scratch.

// From the device's memory pool, for the length of each call. So calls on different streams can overlap.
std::unique_ptr<Scratch> pooled_scratch(Device& device, std::size_t bytes);

// For a device without pools: the plan's own memory, which its calls take in turn.
std::unique_ptr<Scratch> reserved_scratch(const Device& device, std::size_t bytes);

}  // namespace anyfft::detail::cuda
