#pragma once

#include <oneapi/mkl/spec.hpp>

// What Intel reports, so that programs take the path that they take there.
#define ONEMATH_DFT_SPEC_VERSION 1

namespace oneapi::mkl::dft {

inline constexpr SpecVersion spec_version{ONEMATH_DFT_SPEC_VERSION};

}  // namespace oneapi::mkl::dft
