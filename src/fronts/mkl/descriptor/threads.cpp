#include "fronts/mkl/descriptor/threads.hpp"

#include <algorithm>
#include <array>
#include <climits>
#include <string_view>

#include "os/environment.hpp"
#include "os/libraries.hpp"
#include "os/thread_count.hpp"

#ifndef _WIN32
// A weak reference also makes the linker export the function from a program that has oneMKL statically.
extern "C" [[gnu::weak, gnu::visibility("default")]] int MKL_Domain_Get_Max_Threads(int domain);
#endif

namespace anyfft::detail::descriptor {
namespace {

using ThreadQuery = int (*)(int domain);

// MKL_Domain_Get_Max_Threads, if any library in the process has it.
ThreadQuery find_thread_query() {
#ifndef _WIN32
  if (&MKL_Domain_Get_Max_Threads != nullptr) return &MKL_Domain_Get_Max_Threads;
#endif
  static constexpr const char* symbol = "MKL_Domain_Get_Max_Threads";
  static constexpr std::array<std::string_view, 4> names{"libmkl_rt", "libmkl_intel_lp64",
                                                         "libmkl_intel_ilp64", "libanyfft_service"};
  static constinit os::LibrarySearch search(names, symbol);
  void* const library = search.find();
  return library != nullptr ? reinterpret_cast<ThreadQuery>(os::find_symbol(library, symbol)) : nullptr;
}

// 0 if nothing sets it.
int process_threads() {
  static const int from_environment =
      fft_threads_in_environment() != 0 ? fft_threads_in_environment() : threads_in_environment();
  const ThreadQuery query = find_thread_query();
  if (query == nullptr) return from_environment;
  return from_environment != 0 ? query(MKL_DOMAIN_FFT) : os::within_cpu_quota(query(MKL_DOMAIN_FFT));
}

// Asking for the process's count would be a good part of so small a commit.
bool is_too_small_for_threads(const Configuration& configuration) {
  auto bytes =
      static_cast<double>(configuration.count()) * static_cast<double>(2 * configuration.real_bytes());
  for (const std::int64_t length : configuration.lengths()) bytes *= static_cast<double>(length);
  return bytes < os::min_threaded_bytes;
}

}  // namespace

int threads_in_environment() { return os::leading_count(os::environment("MKL_NUM_THREADS")); }

int fft_threads_in_environment() {
  const std::string_view list = os::environment("MKL_DOMAIN_NUM_THREADS");
  for (const std::string_view domain : {"MKL_DOMAIN_FFT", "MKL_DOMAIN_ALL"}) {
    const std::size_t at = list.find(domain);
    if (at != std::string_view::npos) return os::leading_count(list.substr(at + domain.size()));
  }
  return 0;
}

int thread_limit(const Configuration& configuration) {
  const auto own =
      static_cast<int>(std::min<std::int64_t>(configuration.integer(Param::THREAD_LIMIT), INT_MAX));
  if (own == 1 || is_too_small_for_threads(configuration)) return 1;
  const int process = process_threads();
  if (process == 1 || (process == 0 && own == 0)) return process;
  const int by_default = os::allowed_threads(0);
  const int count = std::min(process != 0 ? process : by_default, own != 0 ? own : INT_MAX);
  return count != by_default ? count : 0;
}

}  // namespace anyfft::detail::descriptor
