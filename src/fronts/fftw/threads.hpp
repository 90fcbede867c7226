#pragma once

#include <atomic>

#include "precision.hpp"

// What the next plan may use. libfftw3 exports it for libfftw3_threads and libfftw3_omp, and for nothing
// else.
extern "C" [[gnu::visibility("default")]] std::atomic<int> FFTW(anyfft_thread_count);
