// Versions of the oneAPI specification.
#if !defined(ANYFFT_WITHOUT_MKL) && __has_include_next(<oneapi/mkl/spec.hpp>)
#pragma GCC system_header
#include_next <oneapi/mkl/spec.hpp>
#elif !defined(ANYFFT_ONEMKL_SPEC_HPP)
#define ANYFFT_ONEMKL_SPEC_HPP

#define ONEMATH_SPEC_VERSION_NON_COMPLIANT 1
#define ONEMATH_SPEC_VERSION(major, minor) (100 * (major) + (minor))

namespace oneapi::mkl {

enum class SpecVersion {
  not_compliant = 1,
  version_1_1 = 101,
  version_1_2,
  version_1_3,
  version_1_4,
  not_released
};

}  // namespace oneapi::mkl

#endif
