#include "os/openmp.hpp"

#include <algorithm>
#include <array>
#include <atomic>
#include <cctype>
#include <charconv>
#include <climits>
#include <cmath>
#include <new>
#include <string>
#include <utility>
#include <vector>

#include "os/environment.hpp"
#include "os/libraries.hpp"

#ifndef _WIN32
// These find a run time that the program was linked with, even statically.
extern "C" {
[[gnu::weak, gnu::visibility("default")]] int omp_in_parallel();
[[gnu::weak, gnu::visibility("default")]] int omp_get_max_threads();
[[gnu::weak, gnu::visibility("default")]] int omp_get_thread_limit();
[[gnu::weak, gnu::visibility("default")]] int omp_get_proc_bind();
[[gnu::weak, gnu::visibility("default")]] int omp_get_num_places();
[[gnu::weak, gnu::visibility("default")]] int omp_get_place_num_procs(int place);
[[gnu::weak, gnu::visibility("default")]] void omp_get_place_proc_ids(int place, int* cpus);
[[gnu::weak, gnu::visibility("default")]] int __kmpc_global_num_threads(void* location);
}
#endif

namespace anyfft::detail::os::openmp {
namespace {

// An old run time has only the first two for certain.
struct Runtime {
  int (*in_parallel)() = nullptr;
  int (*max_threads)() = nullptr;
  int (*thread_limit)() = nullptr;
  int (*proc_bind)() = nullptr;
  int (*num_places)() = nullptr;
  int (*place_num_procs)(int) = nullptr;
  void (*place_proc_ids)(int, int*) = nullptr;
  int (*known_threads)(void*) = nullptr;  // Only LLVM's and Intel's have it.

  // The first of the program's global ones. Windows has no global symbols.
  Runtime() {
#ifndef _WIN32
    in_parallel = omp_in_parallel;
    max_threads = omp_get_max_threads;
    thread_limit = omp_get_thread_limit;
    proc_bind = omp_get_proc_bind;
    num_places = omp_get_num_places;
    place_num_procs = omp_get_place_num_procs;
    place_proc_ids = omp_get_place_proc_ids;
    if (is_usable() && are_in_one_library(reinterpret_cast<void*>(omp_in_parallel),
                                          reinterpret_cast<void*>(__kmpc_global_num_threads)))
      known_threads = __kmpc_global_num_threads;
#endif
  }

  explicit Runtime(void* library) {
    const auto find = [&]<class Function>(Function& function, const char* name) {
      function = reinterpret_cast<Function>(find_symbol(library, name));
    };
    find(in_parallel, "omp_in_parallel");
    find(max_threads, "omp_get_max_threads");
    find(thread_limit, "omp_get_thread_limit");
    find(proc_bind, "omp_get_proc_bind");
    find(num_places, "omp_get_num_places");
    find(place_num_procs, "omp_get_place_num_procs");
    find(place_proc_ids, "omp_get_place_proc_ids");
    find(known_threads, "__kmpc_global_num_threads");
  }

  [[nodiscard]] bool is_usable() const { return in_parallel != nullptr && max_threads != nullptr; }
  [[nodiscard]] bool binds_threads() const { return proc_bind != nullptr && proc_bind() != 0; }

  // GCC's starts when it is loaded. The others start at the first of any other question: they then read the
  // environment for good, may bind the thread, and end the process if a second copy of them has started.
  [[nodiscard]] bool has_started() const { return known_threads == nullptr || known_threads(nullptr) > 0; }
};

constinit std::atomic<const Runtime*> found{nullptr};

// Null unless one was found and has started. LLVM's and Intel's give a thread that they meet for the first
// time all CPUs, even if they are not to bind threads. The program did not ask for that, so it is undone.
const Runtime* runtime() {
  const Runtime* const runtime = found.load(std::memory_order_acquire);
  if (runtime == nullptr || !runtime->has_started()) return nullptr;
  if (thread_local bool met = false; !std::exchange(met, true)) {
    const CpuSet before = CpuSet::of_this_thread();
    runtime->max_threads();
    if (!runtime->binds_threads() && CpuSet::of_this_thread() != before) before.bind_this_thread();
  }
  return runtime;
}

CpuSet cpus_of_places(const Runtime& runtime) {
  CpuSet all;
  for (int place = 0; place < runtime.num_places(); ++place) {
    std::vector<int> cpus(runtime.place_num_procs(place));
    runtime.place_proc_ids(place, cpus.data());
    for (const int cpu : cpus) all.add(cpu);
  }
  return all;
}

// In lower case, and without spaces.
std::string setting(const char* name) {
  std::string value;
  for (const unsigned char each : environment(name)) {
    if (std::isspace(each) == 0) value += static_cast<char>(std::tolower(each));
  }
  return value;
}

struct Unit {
  std::string_view suffix;
  double seconds;
};

// A whole number with one of these suffixes, or "infinite".
std::optional<double> seconds_in(const char* variable, std::initializer_list<Unit> units) {
  const std::string value = setting(variable);
  if (value == "infinite" || value == "infinity") return HUGE_VAL;
  std::uint64_t number = 0;
  const auto [suffix, failure] = std::from_chars(value.data(), value.data() + value.size(), number);
  const auto* const unit = std::ranges::find(units, std::string_view(suffix), &Unit::suffix);
  if (failure != std::errc{} || unit == units.end()) return std::nullopt;
  return static_cast<double>(number) * unit->seconds;
}

}  // namespace

void find_runtime() noexcept try {
  static constexpr std::array<std::string_view, 4> names{"libgomp", "libomp", "libiomp", "libvcomp"};
  static constinit LibrarySearch search(names, "omp_get_max_threads");
  if (found.load(std::memory_order_relaxed) != nullptr) return;
  Runtime candidate;
  if (!candidate.is_usable()) {
    void* const library = search.find();
    if (library == nullptr) return;
    candidate = Runtime(library);
  }
  static const Runtime first = candidate;
  if (first.is_usable()) found.store(&first, std::memory_order_release);
} catch (const std::bad_alloc&) {
  return;  // The next call looks again.
}

bool in_parallel_region() {
  const Runtime* const omp = runtime();
  return omp != nullptr && omp->in_parallel() != 0;
}

std::optional<int> thread_count() {
  const Runtime* const omp = runtime();
  if (omp == nullptr) return std::nullopt;
  return std::min(omp->max_threads(), omp->thread_limit != nullptr ? omp->thread_limit() : INT_MAX);
}

const CpuSet* places() {
  const Runtime* const omp = runtime();
  if (omp == nullptr || !omp->binds_threads() || omp->num_places == nullptr) return nullptr;
  static const CpuSet cpus = cpus_of_places(*omp);
  return cpus != CpuSet{} ? &cpus : nullptr;
}

std::optional<std::chrono::duration<double>> waiting_time() {
  using Seconds = std::chrono::duration<double>;
  constexpr double spin = 1e-8;  // As GCC's run time reckons it.
  const auto llvm = seconds_in("KMP_BLOCKTIME", {{"", 1e-3}, {"ms", 1e-3}, {"us", 1e-6}, {"s", 1}});
  const auto gcc =
      seconds_in("GOMP_SPINCOUNT",
                 {{"", spin}, {"k", 1e3 * spin}, {"m", 1e6 * spin}, {"g", 1e9 * spin}, {"t", 1e12 * spin}});
  if (llvm || gcc) return Seconds(std::min(llvm.value_or(HUGE_VAL), gcc.value_or(HUGE_VAL)));
  const std::string policy = setting("OMP_WAIT_POLICY");
  if (policy == "passive") return Seconds(0);
  if (policy == "active") return Seconds(HUGE_VAL);
  return std::nullopt;
}

}  // namespace anyfft::detail::os::openmp
