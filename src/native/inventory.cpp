#include "native/inventory.hpp"

#include "core/os.hpp"
#include "cpu/kernels/kernels.hpp"
#include "cuda/disk_cache.hpp"

namespace anyfft::detail {

Inventory inventory() {
  Inventory found{{}, os::usable_cpus(), os::memory_bytes(), cuda::DiskCache::default_directory().string()};
  for (const cpu::Kernels& kernels : cpu::available_kernels(precision::f32)) {
    found.instruction_sets.emplace_back(kernels.name);
  }
  return found;
}

}  // namespace anyfft::detail
