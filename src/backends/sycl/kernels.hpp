// The kernels, for USM and for buffers. Each is a device image of its own, so that a commit compiles only
// those that it needs.
#pragma once

#include <array>
#include <sycl/sycl.hpp>

#include "backends/sycl/engine.hpp"

namespace anyfft::detail::portable {

using Buffer = sycl::buffer<std::byte, 1>;

// With a buffer, so many bytes into it. Without, a USM address.
struct Location {
  Buffer* buffer;
  std::intptr_t bytes;
};

// Of the one for USM. The other is compiled when a call first needs it.
sycl::kernel_id kernel_id(precision precision, KernelSize size);

// The locations are the launch's in, in_imag, out and out_imag. `output` is a buffer that the call writes, or
// null if it has no buffers.
void enqueue(sycl::handler& group, const LoadedPass& pass, const gpu::Launch& launch,
             const std::array<Location, 4>& locations, Buffer* output);

}  // namespace anyfft::detail::portable
