// The CUDA engine's entry points.
#pragma once

#include <anyfft/plan.hpp>
#include <memory>

#include "core/engine.hpp"
#include "core/problem.hpp"
#include "gpu/plan/limits.hpp"
#include "gpu/run/tables.hpp"

namespace anyfft::detail::cuda {

// The ordinal that `options.device` stands for. Throws if the driver or the device is missing.
int resolve_device(int device);

std::unique_ptr<Executable> build(const Problem& problem, const options& options,
                                  gpu::HostTransform host_transform);

// The most that a plan would take on any visible GPU, or within the default limits if there is none.
// Opens no device.
std::size_t max_scratch_bytes(const Problem& problem);

// What a plan may use of its device.
struct Abilities {
  gpu::Limits limits;
  bool has_memory_pools;
  bool overlaps_launches = false;
};

// As if the device could do less.
std::unique_ptr<Executable> build(const Problem& problem, const options& options,
                                  gpu::HostTransform host_transform, Abilities abilities);

}  // namespace anyfft::detail::cuda
