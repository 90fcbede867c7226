// How many threads a oneMKL program has asked for.
#pragma once

#include "fronts/mkl/descriptor/configuration.hpp"

namespace anyfft::detail::descriptor {

// For options::threads: the process's count within THREAD_LIMIT, or 0 if that is what the native API would
// choose. The process's count is that of Intel's library or of libanyfft_service, else that of the
// environment.
int thread_limit(const Configuration& configuration);

// From MKL_NUM_THREADS, or 0.
int threads_in_environment();
// From MKL_DOMAIN_NUM_THREADS, which overrides that, or 0.
int fft_threads_in_environment();

}  // namespace anyfft::detail::descriptor
