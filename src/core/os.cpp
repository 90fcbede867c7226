#include "core/os.hpp"

#include <dlfcn.h>
#include <pthread.h>
#include <sched.h>
#include <sys/mman.h>
#include <sys/sysinfo.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cstdlib>
#include <memory>

namespace anyfft::detail::os {
namespace {

constinit std::mutex process_mutex;
constinit std::atomic<unsigned> forks{0};

[[maybe_unused]] const int fork_handlers =
    pthread_atfork([] { process_mutex.lock(); }, [] { process_mutex.unlock(); },
                   [] {
                     ++forks;
                     process_mutex.unlock();
                   });

}  // namespace

std::string_view environment(const char* name) {
  const char* value = std::getenv(name);  // NOLINT(concurrency-mt-unsafe): the library never sets one.
  return value != nullptr ? value : "";
}

int usable_cpus() {
  std::array<cpu_set_t, 8> mask{};  // The kernel's limit is 8192 CPUs.
  if (sched_getaffinity(0, sizeof mask, mask.data()) != 0) return 1;
  return CPU_COUNT_S(sizeof mask, mask.data());
}

std::size_t cache_bytes(int level) {
  constexpr std::array names{_SC_LEVEL1_DCACHE_SIZE, _SC_LEVEL2_CACHE_SIZE, _SC_LEVEL3_CACHE_SIZE};
  return std::max(0L, sysconf(names.at(level - 1)));
}

std::size_t memory_bytes() {
  struct sysinfo info{};
  if (sysinfo(&info) != 0) return SIZE_MAX;
  return (info.totalram + info.totalswap) * info.mem_unit;
}

void prefer_huge_pages(void* block, std::size_t bytes) {
  constexpr std::size_t huge_page_bytes = std::size_t{2} << 20;
  if (std::align(huge_page_bytes, huge_page_bytes, block, bytes) != nullptr) {
    madvise(block, bytes - bytes % huge_page_bytes, MADV_HUGEPAGE);
  }
}

std::mutex& fork_safe_mutex() { return process_mutex; }

unsigned fork_generation() { return forks.load(std::memory_order_relaxed); }

void* open_library(const char* name) { return dlopen(name, RTLD_NOW | RTLD_LOCAL); }

void* find_symbol(void* library, const char* name) { return dlsym(library, name); }

}  // namespace anyfft::detail::os
