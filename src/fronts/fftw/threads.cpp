// These are in libfftw3, and again in libfftw3_threads and libfftw3_omp, where builds look for them.
#include "threads.hpp"

#include <algorithm>
#include <cstddef>

int FFTW(init_threads)() { return 1; }
void FFTW(plan_with_nthreads)(int count) { FFTW(anyfft_thread_count) = std::max(count, 1); }
int FFTW(planner_nthreads)() { return FFTW(anyfft_thread_count); }
void FFTW(cleanup_threads)() { FFTW(cleanup)(); }

// Planning is always safe from any thread, and transforms run on libanyfft's own workers.
void FFTW(make_planner_thread_safe)() {}
void FFTW(threads_set_callback)(void (* /*loop*/)(void* (*)(char*), char*, std::size_t, int, void*),
                                void* /*data*/) {}
