// What the program has told its OpenMP run time: GCC's, LLVM's, Intel's or Microsoft's. We link none,
// load none and start none: one that the program has not started yet counts as absent.
#pragma once

#include <chrono>
#include <optional>

#include "os/cpus.hpp"

namespace anyfft::detail::os::openmp {

// Looks for a run time, unless one has been found. The functions below use only what this has found.
void find_runtime() noexcept;

bool in_parallel_region();

// How many threads a parallel region would have if the calling thread began one. None without a run time.
std::optional<int> thread_count();

// The CPUs of all its places if it binds threads to them, else null.
const CpuSet* places();

// How long an idle thread is to stay awake, if KMP_BLOCKTIME, GOMP_SPINCOUNT or OMP_WAIT_POLICY says.
std::optional<std::chrono::duration<double>> waiting_time();

}  // namespace anyfft::detail::os::openmp
