#pragma once

#include "fronts/mkl/sycl/engine.hpp"

namespace anyfft::detail::onemkl {

// For a device of the CUDA backend.
Engine cuda_engine(const sycl::device& device);

}  // namespace anyfft::detail::onemkl
