// oneMKL's umbrella header for SYCL. Intel's, if it is further along the include path, adds the other
// domains, and finds our oneapi/mkl/dft.hpp in the place of its own.
#pragma once

#include <mkl.h>

#include <oneapi/mkl/dft.hpp>

#if !defined(ANYFFT_WITHOUT_MKL) && __has_include_next(<oneapi/mkl.hpp>)
#pragma GCC system_header
#include_next <oneapi/mkl.hpp>
#endif
