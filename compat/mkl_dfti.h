/* DFTI, the C interface of oneMKL's DFT. libanyfft_dfti implements it. */
#ifndef __has_include_next /* MSVC. */
#define __has_include_next(header) 0
#endif
#if !defined(ANYFFT_WITHOUT_MKL) && __has_include_next(<mkl_dfti.h>)
#pragma GCC system_header
#include_next <mkl_dfti.h>
#elif !defined(ANYFFT_MKL_DFTI_H)
#define ANYFFT_MKL_DFTI_H

#include <mkl_types.h>
#include <mkl_version.h>

#define DFTI_NO_ERROR 0
#define DFTI_MEMORY_ERROR 1
#define DFTI_INVALID_CONFIGURATION 2
#define DFTI_INCONSISTENT_CONFIGURATION 3
#define DFTI_MULTITHREADED_ERROR 4
#define DFTI_BAD_DESCRIPTOR 5
#define DFTI_UNIMPLEMENTED 6
#define DFTI_MKL_INTERNAL_ERROR 7
#define DFTI_NUMBER_OF_THREADS_ERROR 8
#define DFTI_1D_LENGTH_EXCEEDS_INT32 9
#define DFTI_1D_MEMORY_EXCEEDS_INT32 9
#define DFTI_NO_WORKSPACE 11

#define DFTI_MAX_MESSAGE_LENGTH 80
#define DFTI_MAX_NAME_LENGTH 10
#define DFTI_VERSION_LENGTH 198

#ifdef __cplusplus
extern "C" {
#endif

enum DFTI_CONFIG_PARAM {
  DFTI_FORWARD_DOMAIN = 0,
  DFTI_DIMENSION = 1,
  DFTI_LENGTHS = 2,
  DFTI_PRECISION = 3,
  DFTI_FORWARD_SCALE = 4,
  DFTI_BACKWARD_SCALE = 5,
  DFTI_NUMBER_OF_TRANSFORMS = 7,
  DFTI_COMPLEX_STORAGE = 8,
  DFTI_REAL_STORAGE = 9,
  DFTI_CONJUGATE_EVEN_STORAGE = 10,
  DFTI_PLACEMENT = 11,
  DFTI_INPUT_STRIDES = 12,
  DFTI_OUTPUT_STRIDES = 13,
  DFTI_INPUT_DISTANCE = 14,
  DFTI_OUTPUT_DISTANCE = 15,
  DFTI_WORKSPACE = 17,
  DFTI_ORDERING = 18,
  DFTI_TRANSPOSE = 19,
  DFTI_DESCRIPTOR_NAME = 20,
  DFTI_PACKED_FORMAT = 21,
  DFTI_COMMIT_STATUS = 22,
  DFTI_VERSION = 23,
  DFTI_NUMBER_OF_USER_THREADS = 26,
  DFTI_THREAD_LIMIT = 27,
  DFTI_DESTROY_INPUT = 28,
  DFTI_FWD_DISTANCE = 58,
  DFTI_BWD_DISTANCE = 59,
  DFTI_FWD_STRIDES = 60,
  DFTI_BWD_STRIDES = 61
};

enum DFTI_CONFIG_VALUE {
  DFTI_COMMITTED = 30,
  DFTI_UNCOMMITTED = 31,
  DFTI_COMPLEX = 32,
  DFTI_REAL = 33,
  DFTI_SINGLE = 35,
  DFTI_DOUBLE = 36,
  DFTI_COMPLEX_COMPLEX = 39,
  DFTI_COMPLEX_REAL = 40,
  DFTI_REAL_COMPLEX = 41,
  DFTI_REAL_REAL = 42,
  DFTI_INPLACE = 43,
  DFTI_NOT_INPLACE = 44,
  DFTI_ORDERED = 48,
  DFTI_BACKWARD_SCRAMBLED = 49,
  DFTI_ALLOW = 51,
  DFTI_AVOID = 52,
  DFTI_NONE = 53,
  DFTI_CCS_FORMAT = 54,
  DFTI_PACK_FORMAT = 55,
  DFTI_PERM_FORMAT = 56,
  DFTI_CCE_FORMAT = 57
};

typedef struct DFTI_DESCRIPTOR DFTI_DESCRIPTOR;
typedef DFTI_DESCRIPTOR* DFTI_DESCRIPTOR_HANDLE;
#define DFTI_Descriptor DFTI_DESCRIPTOR
#define DFTI_Descriptor_struct DFTI_DESCRIPTOR
#define DFTI_DFT_Desc_struct DFTI_DESCRIPTOR

/* The last argument is one MKL_LONG if the rank is 1, and otherwise an array of them. For the _md functions
 * it is always an array. */
MKL_LONG DftiCreateDescriptor(DFTI_DESCRIPTOR_HANDLE* handle, enum DFTI_CONFIG_VALUE precision,
                              enum DFTI_CONFIG_VALUE domain, MKL_LONG rank, ...);
MKL_LONG DftiCreateDescriptor_s_1d(DFTI_DESCRIPTOR_HANDLE* handle, enum DFTI_CONFIG_VALUE domain, ...);
MKL_LONG DftiCreateDescriptor_d_1d(DFTI_DESCRIPTOR_HANDLE* handle, enum DFTI_CONFIG_VALUE domain, ...);
MKL_LONG DftiCreateDescriptor_s_md(DFTI_DESCRIPTOR_HANDLE* handle, enum DFTI_CONFIG_VALUE domain,
                                   MKL_LONG rank, ...);
MKL_LONG DftiCreateDescriptor_d_md(DFTI_DESCRIPTOR_HANDLE* handle, enum DFTI_CONFIG_VALUE domain,
                                   MKL_LONG rank, ...);
MKL_LONG DftiCopyDescriptor(DFTI_DESCRIPTOR_HANDLE original, DFTI_DESCRIPTOR_HANDLE* copy);
MKL_LONG DftiFreeDescriptor(DFTI_DESCRIPTOR_HANDLE* handle);

MKL_LONG DftiSetValue(DFTI_DESCRIPTOR_HANDLE handle, enum DFTI_CONFIG_PARAM parameter, ...);
MKL_LONG DftiGetValue(DFTI_DESCRIPTOR_HANDLE handle, enum DFTI_CONFIG_PARAM parameter, ...);
MKL_LONG DftiCommitDescriptor(DFTI_DESCRIPTOR_HANDLE handle);

/* The arrays are (data), (in, out), (re, im) or (in_re, in_im, out_re, out_im), as DFTI_PLACEMENT and
 * DFTI_COMPLEX_STORAGE say. */
MKL_LONG DftiComputeForward(DFTI_DESCRIPTOR_HANDLE handle, void* data, ...);
MKL_LONG DftiComputeBackward(DFTI_DESCRIPTOR_HANDLE handle, void* data, ...);

char* DftiErrorMessage(MKL_LONG status);
MKL_LONG DftiErrorClass(MKL_LONG status, MKL_LONG error_class);

#ifdef __cplusplus
}
#endif
#endif
