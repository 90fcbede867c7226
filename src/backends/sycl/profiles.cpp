#include "backends/sycl/profiles.hpp"

#include <algorithm>

#include "backends/sycl/tables/program.hpp"
#include "gpu/plan/task.hpp"

namespace anyfft::detail::portable {
namespace {

void describe_core(const XeCore& core, gpu::Limits& limits) {
  limits.multiprocessors = std::max(1, limits.multiprocessors / core.vector_engines);
  limits.resident_threads = core.vector_engines * core.threads_per_engine * usual_sub_group;
  limits.resident_registers = limits.resident_threads * core.least_registers();
  limits.least_registers = core.least_registers();
  limits.most_registers = core.most_registers();
  limits.memory_bytes_per_clock = core.memory_bytes_per_clock;
  limits.f64_slowdown = core.f64_slowdown;
}

}  // namespace

gpu::Limits limits_of(const Capabilities& device, precision precision) {
  constexpr std::size_t most_local_bytes = 224 << 10;  // So that a PackedItem's fields fit 16 bits.
  const auto local_bytes = static_cast<int>(std::min(device.local_bytes, most_local_bytes));
  gpu::Limits limits{
      .multiprocessors = device.compute_units,
      .shared_bytes = local_bytes,
      .resident_threads = precision == precision::f32 ? resident_threads<float> : resident_threads<double>,
      .resident_shared_bytes = local_bytes,
      .reserved_shared_bytes = 0,
      .l2_bytes = 0,  // A chunk that stays in the cache takes less time than a submission.
      .scratch_bytes = static_cast<std::int64_t>(
          std::min<std::size_t>(gpu::Limits{}.scratch_bytes, device.max_allocation_bytes)),
      .specialised = device.compiles_kernels,
      .prefetches = false};
  if (device.core.vector_engines != 0) describe_core(device.core, limits);
  // The table-driven kernel always takes the large register file.
  if (device.core.has_large_register_file && !limits.specialised) limits.resident_threads /= 2;
  limits.max_threads = std::clamp(device.max_group_size, gpu::warp_threads, limits.resident_threads);
  return limits;
}

}  // namespace anyfft::detail::portable
