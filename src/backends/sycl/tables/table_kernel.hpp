// A pass on a device that has no kernel compiler: one of the kernels that the library holds, and its tables.
#pragma once

#include <memory>

#include "backends/sycl/engine.hpp"

namespace anyfft::detail::portable {

// Where there is a large register file the kernel takes it, with sub-groups of this size: left to choose,
// Intel's compiler spills many kilobytes. Elsewhere this is 0, and the kernel asks for neither.
constexpr int table_sub_group(const XeCore& core, KernelSize size) {
  if (!core.has_large_register_file) return 0;
  return register_mode(core, size == KernelSize::small ? small_register_file : large_register_file).sub_group;
}

struct TableKernel final : gpu::Kernel {
  anyfft::precision precision{};
  KernelSize size{};
  int sub_group = 0;  // From table_sub_group().
  int threads = 0, slots = 0;
  int chunked_axis = -1;  // The one of the grid whose count differs between launches, if any.
  Offsets offsets{};
  std::shared_ptr<std::byte> program;
};

std::shared_ptr<const gpu::Kernel> table_kernel(Device& device, const gpu::Pass& pass, precision precision);

}  // namespace anyfft::detail::portable
