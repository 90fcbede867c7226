// The limits of the process's control groups, of version 1 or 2, as a container or a batch system sets them.
// Those of the groups above count too. They are read once.
#pragma once

#include <cstddef>

namespace anyfft::detail::os::cgroups {

// The CPU time that the process may take, in whole CPUs rounded up, or INT_MAX.
int cpu_quota();

// In bytes, or SIZE_MAX.
std::size_t memory_limit();

// What the limit leaves now, counting cached files as free, or SIZE_MAX.
std::size_t memory_left();

}  // namespace anyfft::detail::os::cgroups
