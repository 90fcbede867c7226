// How the Fortran libraries reach libanyfft_dfti. By name they could get Intel's functions instead, since a
// program that calls only Fortran loads Intel's library before this one.
#pragma once

#include <mkl_dfti.h>

namespace anyfft::detail::dfti {

inline constexpr int foreign_handle = -1;

// Append only, since the libraries are separate files.
struct Functions {
  // How many arrays a compute takes: 0 if the handle is null or freed, `foreign_handle` if it is not ours.
  int (*array_count)(DFTI_DESCRIPTOR_HANDLE handle);
  decltype(&DftiCreateDescriptor_s_md) create_single, create_double;
  decltype(&DftiCopyDescriptor) copy;
  decltype(&DftiCommitDescriptor) commit;
  decltype(&DftiFreeDescriptor) free;
  decltype(&DftiComputeForward) forward, backward;
  decltype(&DftiSetValue) set, get;
  decltype(&DftiErrorMessage) message;
};

}  // namespace anyfft::detail::dfti

extern "C" const anyfft::detail::dfti::Functions anyfft_dfti_functions;
