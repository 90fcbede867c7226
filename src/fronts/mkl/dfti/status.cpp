// What a program can learn of a failure.
#include <mkl_dfti.h>

namespace {

// Each fits DFTI_MAX_MESSAGE_LENGTH.
const char* message(MKL_LONG status) {
  switch (status) {
    case DFTI_NO_ERROR:
      return "AnyFFT DFTI: no error";
    case DFTI_MEMORY_ERROR:
      return "AnyFFT DFTI: out of memory";
    case DFTI_INVALID_CONFIGURATION:
      return "AnyFFT DFTI: bad precision, domain, rank or length, or not committed";
    case DFTI_INCONSISTENT_CONFIGURATION:
      return "AnyFFT DFTI: bad parameter, value, pointer, strides or distances";
    case DFTI_MULTITHREADED_ERROR:
      return "AnyFFT DFTI: a thread failed";
    case DFTI_BAD_DESCRIPTOR:
      return "AnyFFT DFTI: the handle is null, freed or not a descriptor's";
    case DFTI_UNIMPLEMENTED:
      return "AnyFFT DFTI: this configuration is not implemented";
    case DFTI_MKL_INTERNAL_ERROR:
      return "AnyFFT DFTI: internal error";
    case DFTI_NUMBER_OF_THREADS_ERROR:
      return "AnyFFT DFTI: wrong number of threads";
    case DFTI_1D_LENGTH_EXCEEDS_INT32:
      return "AnyFFT DFTI: a length or a size exceeds 32 bits";
    case DFTI_NO_WORKSPACE:
      return "AnyFFT DFTI: the workspace is missing";
    default:
      return "AnyFFT DFTI: unknown status";
  }
}

}  // namespace

char* DftiErrorMessage(MKL_LONG status) { return const_cast<char*>(message(status)); }

MKL_LONG DftiErrorClass(MKL_LONG status, MKL_LONG error_class) { return status == error_class ? 1 : 0; }
