// Every source of this front is compiled twice: for libfftw3 and, with ANYFFT_FFTW_FLOAT, for libfftw3f.
#pragma once

// The rest of the front is hidden.
#define ANYFFT_BUILDING_FFTW
#pragma GCC visibility push(default)
#include <fftw3.h>
#pragma GCC visibility pop

// FFTW(execute) is fftw_execute or fftwf_execute.
// Each precision has its own namespace, so that both can be linked into one file.
#ifdef ANYFFT_FFTW_FLOAT
#define FFTW(name) fftwf_##name
#define ANYFFT_FFTW_NAMESPACE anyfft::fftwf
#else
#define FFTW(name) fftw_##name
#define ANYFFT_FFTW_NAMESPACE anyfft::fftw
#endif

extern "C" {
ANYFFT_FFTW_WITH_RUNTIME(FFTW)  // Only a DLL exports these.
}

namespace ANYFFT_FFTW_NAMESPACE {

#ifdef ANYFFT_FFTW_FLOAT
using Real = float;
inline constexpr char prefix[] = "fftwf";
#else
using Real = double;
inline constexpr char prefix[] = "fftw";
#endif
using Complex = FFTW(complex);

}  // namespace ANYFFT_FFTW_NAMESPACE
