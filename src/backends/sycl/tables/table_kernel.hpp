// A pass on a device that has no kernel compiler: one of the kernels that the library holds, and its tables.
#pragma once

#include <memory>

#include "backends/sycl/engine.hpp"

namespace anyfft::detail::portable {

struct TableKernel final : gpu::Kernel {
  anyfft::precision precision{};
  KernelSize size{};
  int threads = 0, slots = 0;
  int chunked_axis = -1;  // The one of the grid whose count differs between launches, if any.
  Offsets offsets{};
  std::shared_ptr<std::byte> program;
};

std::shared_ptr<const gpu::Kernel> table_kernel(Device& device, const gpu::Pass& pass, precision precision);

}  // namespace anyfft::detail::portable
