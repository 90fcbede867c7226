// Timers of other libraries, for the benchmarks and the anyfft command. They are opened at run time, so that
// building needs none of them, and so that their names never meet ours.
#pragma once

#include <anyfft/problem.hpp>
#include <stdexcept>
#include <string>

#include "verify/timing.hpp"

namespace anyfft::verify {

// The library is not installed, or has no such transform.
class NoPeer : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// Each of these plans the problem, unscaled, for these arrays. Its layout is one that a Shape can have.

// FFTW_MEASURE, which overwrites the arrays. With no `wisdom`, which starts the names of the files that keep
// what it learns, it is given only a few seconds.
Timer fftw_timer(const problem& problem, void* in, void* out, int threads, const std::string& wisdom);
// The same through AnyFFT's libraries of FFTW's names, which are in `folder`. Call it after fftw_timer(),
// which would otherwise find those.
Timer own_fftw_timer(const std::string& folder, const problem& problem, void* in, void* out);

// Any library of Dfti functions. With `one_shot`, each call makes and frees its own descriptor.
Timer dfti_timer(const std::string& library, const problem& problem, void* in, void* out, int threads,
                 bool one_shot);
// The oneMKL that is on the library path.
Timer mkl_timer(const problem& problem, void* in, void* out, int threads);

// Opens cuFFT, or throws NoPeer.
void require_cufft();
Timer cufft_timer(const problem& problem, void* in, void* out, void* stream);

}  // namespace anyfft::verify
