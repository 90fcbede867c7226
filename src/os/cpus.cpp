#include "os/cpus.hpp"

#include <sched.h>
#include <unistd.h>

#include <algorithm>
#include <functional>
#include <string>

namespace anyfft::detail::os {

CpuSet CpuSet::of_this_thread() {
  CpuSet set;
  sched_getaffinity(0, sizeof set.words_, reinterpret_cast<cpu_set_t*>(set.words_.data()));
  return set;
}

void CpuSet::bind_this_thread() const {
  sched_setaffinity(0, sizeof words_, reinterpret_cast<const cpu_set_t*>(words_.data()));
}

void CpuSet::add(int cpu) {
  if (cpu >= 0 && cpu / 64 < std::ssize(words_)) words_[cpu / 64] |= std::uint64_t{1} << (cpu % 64);
}

int CpuSet::count() const {
  return CPU_COUNT_S(sizeof words_, reinterpret_cast<const cpu_set_t*>(words_.data()));
}

std::size_t CpuSet::identity() const {
  std::string facts(256, '\0');
  gethostname(facts.data(), facts.size());
  facts.append(reinterpret_cast<const char*>(words_.data()), sizeof words_);
  return std::hash<std::string>()(facts);
}

std::size_t cache_bytes(int level) {
  constexpr std::array names{_SC_LEVEL1_DCACHE_SIZE, _SC_LEVEL2_CACHE_SIZE, _SC_LEVEL3_CACHE_SIZE};
  return std::max(0L, sysconf(names.at(level - 1)));
}

}  // namespace anyfft::detail::os
