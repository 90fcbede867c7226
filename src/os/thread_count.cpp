#include "os/thread_count.hpp"

#include <algorithm>
#include <climits>

#include "os/cgroups.hpp"
#include "os/environment.hpp"
#include "os/openmp.hpp"

namespace anyfft::detail::os {
namespace {

int threads_in_environment() { return leading_count(environment("OMP_NUM_THREADS")); }

int default_threads() {
  if (const auto count = openmp::thread_count()) return *count;
  const int count = threads_in_environment();
  return count != 0 ? count : INT_MAX;
}

}  // namespace

CpuSet usable_cpu_set() {
  openmp::find_runtime();
  const CpuSet* const places = openmp::places();
  return places != nullptr ? *places : CpuSet::of_this_thread();
}

int within_cpu_quota(int threads) {
  return threads_in_environment() != 0 ? threads : std::min(threads, cgroups::cpu_quota());
}

int allowed_threads(int wanted, const CpuSet& usable) {
  if (openmp::in_parallel_region()) return 1;
  if (wanted == 0) wanted = within_cpu_quota(default_threads());
  return std::max(1, std::min(wanted, usable.count()));
}

}  // namespace anyfft::detail::os
