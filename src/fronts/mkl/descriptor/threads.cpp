#include "fronts/mkl/descriptor/threads.hpp"

#include <algorithm>
#include <charconv>
#include <climits>
#include <string_view>

#include "fronts/mkl/descriptor/os.hpp"

namespace anyfft::detail::descriptor {
namespace {

using os::environment;

// The number at the start of "4", "4,2" or " = 4", or 0.
int leading_count(std::string_view text) {
  text.remove_prefix(std::min(text.size(), text.find_first_not_of(" =")));
  int count = 0;
  std::from_chars(text.data(), text.data() + text.size(), count);
  return std::max(count, 0);
}

}  // namespace

int threads_in_environment() {
  const int count = leading_count(environment("MKL_NUM_THREADS"));
  return count != 0 ? count : leading_count(environment("OMP_NUM_THREADS"));
}

int fft_threads_in_environment() {
  const std::string_view list = environment("MKL_DOMAIN_NUM_THREADS");
  for (const std::string_view domain : {"MKL_DOMAIN_FFT", "MKL_DOMAIN_ALL"}) {
    const std::size_t at = list.find(domain);
    if (at != std::string_view::npos) return leading_count(list.substr(at + domain.size()));
  }
  return 0;
}

int thread_limit(const Configuration& configuration) {
  static const int from_environment =
      fft_threads_in_environment() != 0 ? fft_threads_in_environment() : threads_in_environment();
  const os::ThreadQuery query = os::find_thread_query();
  const int process = query != nullptr ? query(MKL_DOMAIN_FFT) : from_environment;
  const auto own =
      static_cast<int>(std::min<std::int64_t>(configuration.integer(Param::THREAD_LIMIT), INT_MAX));
  return process == 0 || own == 0 ? process + own : std::min(process, own);
}

}  // namespace anyfft::detail::descriptor
