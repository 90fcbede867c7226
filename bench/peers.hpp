// FFTW and MKL, loaded at run time: one binary serves any host, and Intel's Dfti names never meet ours.
#pragma once

#include "suite.hpp"

namespace anyfft::bench {

// Each plans the case for these arrays, which FFTW overwrites while it does.
Timer fftw_timer(const Options& options, const Case& each, void* in, void* out);
Timer mkl_timer(const Options& options, const Case& each, void* in, void* out);
Timer our_dfti_timer(const Options& options, const Case& each, void* in, void* out);

}  // namespace anyfft::bench
