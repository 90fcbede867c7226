#include "fronts/mkl/dfti/functions.hpp"

#include "fronts/mkl/dfti/handles.hpp"

namespace {

using namespace anyfft::detail::dfti;

int array_count(DFTI_DESCRIPTOR_HANDLE handle) {
  const Descriptor* const descriptor = descriptor_of(handle);
  if (descriptor == nullptr) return handle == nullptr || is_ours(handle) ? 0 : foreign_handle;
  return (descriptor->configuration.in_place() ? 1 : 2) * (descriptor->configuration.is_split() ? 2 : 1);
}

}  // namespace

// These are the library's own because it is linked with -Bsymbolic-functions.
constinit const Functions anyfft_dfti_functions{.array_count = array_count,
                                                .create_single = DftiCreateDescriptor_s_md,
                                                .create_double = DftiCreateDescriptor_d_md,
                                                .copy = DftiCopyDescriptor,
                                                .commit = DftiCommitDescriptor,
                                                .free = DftiFreeDescriptor,
                                                .forward = DftiComputeForward,
                                                .backward = DftiComputeBackward,
                                                .set = DftiSetValue,
                                                .get = DftiGetValue,
                                                .message = DftiErrorMessage};
