#include "os/os.hpp"

#include <dlfcn.h>
#include <pthread.h>
#include <sched.h>
#include <sys/mman.h>
#include <sys/sysinfo.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <csignal>
#include <cstdlib>
#include <memory>
#include <thread>

namespace anyfft::detail::os {
namespace {

constinit std::mutex process_mutex;
constinit std::atomic<unsigned> forks{0};

using Mask = std::array<cpu_set_t, 8>;  // The kernel's limit is 8192 CPUs.
constinit Mask shared_mask{};
constinit std::atomic<unsigned> shared_mask_version{0};

[[maybe_unused]] const int fork_handlers =
    pthread_atfork([] { process_mutex.lock(); }, [] { process_mutex.unlock(); },
                   [] {
                     ++forks;
                     shared_mask_version = 0;  // The child may be given other CPUs.
                     process_mutex.unlock();
                   });

}  // namespace

std::string_view environment(const char* name) {
  const char* value = std::getenv(name);  // NOLINT(concurrency-mt-unsafe): the library never sets one.
  return value != nullptr ? value : "";
}

int usable_cpus() {
  Mask mask{};
  if (sched_getaffinity(0, sizeof mask, mask.data()) != 0) return 1;
  return CPU_COUNT_S(sizeof mask, mask.data());
}

std::size_t cpu_set_identity() {
  struct {
    Mask mask;
    std::array<char, 256> host;
  } facts{};
  sched_getaffinity(0, sizeof facts.mask, facts.mask.data());
  gethostname(facts.host.data(), facts.host.size());
  return std::hash<std::string_view>()({reinterpret_cast<const char*>(&facts), sizeof facts});
}

void share_affinity() {
  Mask mask{};
  if (sched_getaffinity(0, sizeof mask, mask.data()) != 0) return;
  const std::lock_guard lock(process_mutex);
  if (shared_mask_version != 0 && CPU_EQUAL_S(sizeof mask, mask.data(), shared_mask.data())) return;
  shared_mask = mask;
  ++shared_mask_version;
}

void adopt_shared_affinity(unsigned& version) {
  if (version == shared_mask_version.load(std::memory_order_relaxed)) return;
  const std::lock_guard lock(process_mutex);
  version = shared_mask_version;
  sched_setaffinity(0, sizeof shared_mask, shared_mask.data());
}

void start_worker(std::function<void()> body) {
  sigset_t blocked, before;
  sigfillset(&blocked);
  for (const int own : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGPROF}) sigdelset(&blocked, own);
  pthread_sigmask(SIG_BLOCK, &blocked, &before);
  const auto restore = [](const sigset_t* mask) { pthread_sigmask(SIG_SETMASK, mask, nullptr); };
  const std::unique_ptr<const sigset_t, decltype(restore)> on_return(&before, restore);
  std::thread(std::move(body)).detach();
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
