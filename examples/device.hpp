#pragma once

#include <algorithm>
#include <sycl/sycl.hpp>

// A device with double precision, and a GPU if there is one. ONEAPI_DEVICE_SELECTOR can narrow the choice.
inline int with_doubles(const sycl::device& device) {
  if (!device.has(sycl::aspect::fp64)) return -1;
  return device.is_gpu() ? 2 : 1;
}

// A device that this program's kernels were compiled for, and a GPU if there is one.
inline int with_kernels(const sycl::device& device) {
  const auto runs = [&](const sycl::kernel_id& kernel) { return sycl::is_compatible({kernel}, device); };
  const auto kernels = sycl::get_kernel_ids();
  if (std::none_of(kernels.begin(), kernels.end(), runs)) return -1;
  return device.is_gpu() ? 2 : 1;
}
