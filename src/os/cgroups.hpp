// The limits of the process's control groups, of version 1 or 2, as a container or a batch system sets them.
// Those of the groups above count too. They are read once.
#pragma once

#include <cstddef>
#include <string>

namespace anyfft::detail::os::cgroups {

// The CPU time that the process may take, in whole CPUs rounded up, or INT_MAX.
int cpu_quota();

// In bytes, or SIZE_MAX.
std::size_t memory_limit();

// What the limit leaves now, counting cached files as free, or SIZE_MAX.
std::size_t memory_left();

// For tests: reads the limits again, from `root`/proc and the mounts under `root`. Not thread-safe.
void read_from(const std::string& root);

}  // namespace anyfft::detail::os::cgroups
