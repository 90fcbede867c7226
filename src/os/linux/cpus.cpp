#include "os/cpus.hpp"

#include <sched.h>
#include <unistd.h>

#include <algorithm>

namespace anyfft::detail::os {

CpuSet CpuSet::of_this_thread() {
  CpuSet set;
  sched_getaffinity(0, sizeof set.words_, reinterpret_cast<cpu_set_t*>(set.words_.data()));
  return set;
}

void CpuSet::bind_this_thread() const {
  sched_setaffinity(0, sizeof words_, reinterpret_cast<const cpu_set_t*>(words_.data()));
}

CpuSet CpuSet::for_thread(int /*index*/) const { return *this; }

int current_cpu() { return sched_getcpu(); }

std::string host_name() {
  std::string name(256, '\0');
  gethostname(name.data(), name.size());
  return name;
}

std::size_t cache_bytes(int level) {
  constexpr std::array names{_SC_LEVEL1_DCACHE_SIZE, _SC_LEVEL2_CACHE_SIZE, _SC_LEVEL3_CACHE_SIZE};
  return std::max(0L, sysconf(names.at(level - 1)));
}

}  // namespace anyfft::detail::os
