// What the routines behind the module MKL_DFTI share. They translate to the C functions of libanyfft_dfti.
#pragma once

#include <mkl_dfti.h>

#include "fronts/fortran/routine.hpp"
#include "fronts/mkl/descriptor/intel.hpp"
#include "fronts/mkl/dfti/descriptor.hpp"
#include "fronts/mkl/dfti/functions.hpp"
#include "fronts/mkl/fortran/integers.hpp"

// Begins a definition under the five spellings that Intel's library has. Its own compiler uses the bare one.
#define ANYFFT_MKL_ROUTINE(Result, name, NAME, ...)     \
  ANYFFT_FORTRAN_DECLARE(Result, name##_, __VA_ARGS__); \
  ANYFFT_FORTRAN_ALIAS(name, name##_);                  \
  ANYFFT_FORTRAN_ALIAS(NAME, name##_);                  \
  ANYFFT_FORTRAN_ALIAS(NAME##_, name##_);               \
  ANYFFT_FORTRAN_ROUTINE(Result, name, __VA_ARGS__)
#define ANYFFT_DFTI_ROUTINE(Result, name, NAME, ...) \
  ANYFFT_MKL_ROUTINE(Result, dfti_##name, DFTI_##NAME, __VA_ARGS__)

namespace anyfft::detail::fortran {

using Handle = DFTI_DESCRIPTOR_HANDLE;

// Whether a routine takes one integer or an array of them.
enum class Form : std::uint8_t { scalar, array };

inline constexpr const dfti::Functions& in_c = anyfft_dfti_functions;

inline bool is_foreign(const Handle* handle) { return in_c.array_count(*handle) == dfti::foreign_handle; }

// Gives a call with a foreign handle to the routine of the same name in the library that may have made it.
template <class... Arguments>
[[gnu::cold]] Result pass_on(const char* name, Arguments... arguments) {
  auto* const routine = reinterpret_cast<Result (*)(Arguments...)>(descriptor::intels_function(name));
  return routine != nullptr ? routine(arguments...) : DFTI_BAD_DESCRIPTOR;
}

}  // namespace anyfft::detail::fortran
