// How many threads the host program lets a transform have, and on which CPUs. docs/threads.md has the rules.
#pragma once

#include <cstddef>

#include "os/cpus.hpp"

namespace anyfft::detail::os {

// A smaller problem takes one thread, and the host is not asked: it is done in about the time that waking a
// second would take.
inline constexpr std::ptrdiff_t min_threaded_bytes = std::ptrdiff_t{256} << 10;

// OpenMP's places if it binds threads, else the calling thread's affinity mask.
CpuSet usable_cpu_set();
inline int usable_cpus() { return usable_cpu_set().count(); }
// Equal in processes that have the same usable CPUs on one host.
inline std::size_t cpu_set_identity() { return usable_cpu_set().identity(); }

// Caps a count that may be only another library's default, and so that of the machine's CPUs.
int within_cpu_quota(int threads);

// For the calling thread, now. `wanted` is the count that the program asked for, or 0 if it left that open.
int allowed_threads(int wanted, const CpuSet& usable = usable_cpu_set());

}  // namespace anyfft::detail::os
