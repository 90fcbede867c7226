#pragma once

#include <anyfft/onemkl/backend_selector.hpp>

namespace oneapi::math {

using mkl::backend;
using mkl::backend_selector;

}  // namespace oneapi::math

// PCI vendor numbers, by which programs pick a selector for a device.
#define INTEL_ID 0x8086
#define NVIDIA_ID 0x10de
#define AMD_ID 0x1002
