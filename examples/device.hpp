#pragma once

#include <sycl/sycl.hpp>

// A selector for the devices that AnyFFT has an engine for. ONEAPI_DEVICE_SELECTOR can narrow the choice.
inline int nvidia_or_cpu(const sycl::device& device) {
  if (device.get_backend() == sycl::backend::ext_oneapi_cuda) return 2;
  return device.is_cpu() ? 1 : -1;
}
