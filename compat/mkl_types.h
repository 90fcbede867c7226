/* The scalar types of oneMKL's C interface. */
#ifndef __has_include_next /* MSVC. */
#define __has_include_next(header) 0
#endif
#if !defined(ANYFFT_WITHOUT_MKL) && __has_include_next(<mkl_types.h>)
#pragma GCC system_header
#include_next <mkl_types.h>
#elif !defined(ANYFFT_MKL_TYPES_H)
#define ANYFFT_MKL_TYPES_H

#define MKL_INT64 long long
#define MKL_UINT64 unsigned long long

#ifdef MKL_ILP64
#define MKL_LONG long long
#define ANYFFT_MKL_INT long long
#else
#define MKL_LONG long
#define ANYFFT_MKL_INT int
#endif

/* A program may define any of the next four names as a type of its own. */
#ifndef MKL_INT
#define MKL_INT ANYFFT_MKL_INT
#endif
#ifndef MKL_UINT
#define MKL_UINT unsigned ANYFFT_MKL_INT
#endif
#ifndef MKL_Complex8
typedef struct _MKL_Complex8 {
  float real, imag;
} MKL_Complex8;
#endif
#ifndef MKL_Complex16
typedef struct _MKL_Complex16 {
  double real, imag;
} MKL_Complex16;
#endif

typedef struct {
  int MajorVersion, MinorVersion, UpdateVersion, PatchVersion;
  char *ProductStatus, *Build, *Processor, *Platform;
} MKLVersion;

#define MKL_DOMAIN_ALL 0
#define MKL_DOMAIN_BLAS 1
#define MKL_DOMAIN_FFT 2
#define MKL_DOMAIN_VML 3
#define MKL_DOMAIN_PARDISO 4
#define MKL_DOMAIN_LAPACK 5

#endif
