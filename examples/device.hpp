#pragma once

#include <sycl/sycl.hpp>

// A device with double precision, and a GPU if there is one. ONEAPI_DEVICE_SELECTOR can narrow the choice.
inline int with_doubles(const sycl::device& device) {
  if (!device.has(sycl::aspect::fp64)) return -1;
  return device.is_gpu() ? 2 : 1;
}
