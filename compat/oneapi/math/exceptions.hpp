// The same classes as oneMKL's.
#pragma once

#include <oneapi/mkl/exceptions.hpp>

namespace oneapi::math {

using mkl::batch_error;
using mkl::computation_error;
using mkl::device_bad_alloc;
using mkl::exception;
using mkl::host_bad_alloc;
using mkl::invalid_argument;
using mkl::unimplemented;
using mkl::uninitialized;
using mkl::unsupported_device;

}  // namespace oneapi::math
