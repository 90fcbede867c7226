/* oneMKL's umbrella header for C. Like each C header here, it gives way to Intel's if that is further along
 * the include path: the binary interface is the same, and Intel's declares the other domains too. */
#ifndef __has_include_next /* MSVC. */
#define __has_include_next(header) 0
#endif
#if !defined(ANYFFT_WITHOUT_MKL) && __has_include_next(<mkl.h>)
#pragma GCC system_header
#include_next <mkl.h>
#elif !defined(ANYFFT_MKL_H)
#define ANYFFT_MKL_H

#include <mkl_dfti.h>
#include <mkl_service.h>
#include <mkl_types.h>
#include <mkl_version.h>

#endif
