// The few lines that specialise the kernel for one pass.
#pragma once

#include <string>

#include "gpu/plan/pass.hpp"

namespace anyfft::detail::gpu {

// Defines ANYFFT_REAL, ANYFFT_UNSIGNED, ANYFFT_STAGES, ANYFFT_SHAPE, ANYFFT_LOADS and ANYFFT_STORES. They are
// types and constants only: all the code is in gpu/kernel.
std::string kernel_definitions(const Pass& pass, int real_bytes);

}  // namespace anyfft::detail::gpu
