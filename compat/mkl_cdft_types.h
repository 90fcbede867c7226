/* The constants and the handle of oneMKL's cluster DFT. */
#if !defined(ANYFFT_WITHOUT_MKL) && __has_include_next(<mkl_cdft_types.h>)
#pragma GCC system_header
#include_next <mkl_cdft_types.h>
#elif !defined(ANYFFT_MKL_CDFT_TYPES_H)
#define ANYFFT_MKL_CDFT_TYPES_H

#include <mkl_dfti.h>

#define CDFT_MPI_ERROR 1000
#define CDFT_SPREAD_ERROR 1001 /* Never given here: a rank may hold nothing. */

enum CDFT_CONFIG_PARAM {
  CDFT_LOCAL_SIZE = 1000,
  CDFT_LOCAL_X_START = 1001,
  CDFT_LOCAL_NX = 1002,
  CDFT_MPI_COMM = 1003,
  CDFT_WORKSPACE = 1004,
  CDFT_LOCAL_OUT_X_START = 1005,
  CDFT_LOCAL_OUT_NX = 1006
};

/* NOLINTNEXTLINE(bugprone-reserved-identifier): the tag enters the mangled names of C++ programs. */
typedef struct _DFTI_DESCRIPTOR_DM* DFTI_DESCRIPTOR_DM_HANDLE;

#endif
