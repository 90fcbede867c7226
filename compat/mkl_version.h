/* The release of oneMKL whose DFT interface this is. Programs choose their code path by it. */
#ifndef __has_include_next /* MSVC. */
#define __has_include_next(header) 0
#endif
#if !defined(ANYFFT_WITHOUT_MKL) && __has_include_next(<mkl_version.h>)
#pragma GCC system_header
#include_next <mkl_version.h>
#elif !defined(ANYFFT_MKL_VERSION_H)
#define ANYFFT_MKL_VERSION_H

#define __INTEL_MKL__ 2025
#define __INTEL_MKL_MINOR__ 0
#define __INTEL_MKL_UPDATE__ 3
#define __INTEL_MKL_PATCH__ 0
#define __INTEL_MKL_BUILD_DATE 20251007
#define INTEL_MKL_VERSION 20250300

#endif
