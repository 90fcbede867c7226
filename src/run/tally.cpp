// Preloaded for `anyfft run --report` alone. It stands before the functions of the C API that plan and
// execute, and times them, so libanyfft itself has no hook to pay for.
#include "run/tally.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <chrono>
#include <functional>
#include <string>
#include <string_view>

#include "os/environment.hpp"
#include "os/libraries.hpp"

namespace {

using namespace anyfft::run;
namespace os = anyfft::detail::os;
using Clock = std::chrono::steady_clock;

// Null in a process that starts after the command has ended, when the path may name some other file.
Tally* map_tally() {
  const int file = open(std::string(os::environment(tally_variable)).c_str(), O_RDWR | O_CLOEXEC);
  if (file < 0) return nullptr;
  std::uint64_t mark = 0;
  const bool is_tally = pread(file, &mark, sizeof mark, 0) > 0 && mark == Tally::expected_mark;
  void* const memory =
      is_tally ? mmap(nullptr, sizeof(Tally), PROT_READ | PROT_WRITE, MAP_SHARED, file, 0) : MAP_FAILED;
  close(file);
  return memory != MAP_FAILED ? static_cast<Tally*>(memory) : nullptr;
}

Tally* shared_tally() {
  static Tally* const tally = map_tally();
  return tally;
}

// Before the program can change its environment or its user.
[[gnu::constructor]] void map_early() { shared_tally(); }

Shape shape_of(const anyfft_problem& problem) {
  Shape shape{};
  shape.kind = problem.kind == ANYFFT_BACKWARD ? ANYFFT_FORWARD : problem.kind;
  shape.precision = problem.precision;
  shape.placement = problem.placement;
  shape.batch = 1;
  for (std::size_t i = 0; i < problem.batch_rank; ++i) shape.batch *= problem.batch[i].length;
  shape.rank = static_cast<std::int64_t>(problem.rank);
  for (std::size_t i = 0; i < problem.rank; ++i) {
    shape.lengths[i] = problem.axes[i].length;
    if (problem.r2r_kind_count != 0) shape.r2r_kinds[i] = problem.r2r_kinds[i % problem.r2r_kind_count];
  }
  return shape;
}

// Takes no lock, since any process may be killed at any time.
Row& row_of(Tally& tally, const Shape& shape) {
  constexpr std::size_t max_probes = 64;
  const std::string_view bytes(reinterpret_cast<const char*>(&shape), sizeof shape);
  const std::uint64_t hash = std::hash<std::string_view>{}(bytes) | std::uint64_t{1} << 63;
  for (std::size_t probe = 0; probe < max_probes; ++probe) {
    Row& row = tally.rows[(hash + probe) % tally.rows.size()];
    std::uint64_t held = row.hash;
    if (held == 0 && row.hash.compare_exchange_strong(held, hash)) {
      row.shape = shape;
      return row;
    }
    if (held == hash) return row;
  }
  return tally.others;
}

void record(const anyfft_plan* plan, Counter Row::* which, std::chrono::nanoseconds time) {
  Tally* const tally = shared_tally();
  anyfft_problem problem = ANYFFT_PROBLEM_INIT;
  if (tally == nullptr || anyfft_plan_problem(plan, &problem) != ANYFFT_OK) return;
  Counter& counter = row_of(*tally, shape_of(problem)).*which;
  ++counter.count;
  counter.nanoseconds += time.count();
}

struct Outcome {
  anyfft_status status;
  Clock::duration time;
};

// Calls libanyfft's function of the same name as `own`.
template <auto own, class... Arguments>
Outcome timed(const char* name, Arguments... arguments) {
  static const auto function = reinterpret_cast<decltype(own)>(os::next_definition(name));
  const Clock::time_point start = Clock::now();
  const anyfft_status status = function(arguments...);
  return {status, Clock::now() - start};
}

template <auto own, class... Arguments>
anyfft_status execute(const char* name, const anyfft_plan* plan, Arguments... arguments) {
  const auto [status, time] = timed<own>(name, plan, arguments...);
  if (status == ANYFFT_OK) record(plan, &Row::calls, time);
  return status;
}

}  // namespace

anyfft_status anyfft_plan_create(const anyfft_problem* problem, const anyfft_options* options,
                                 anyfft_plan** plan) {
  const auto [status, time] = timed<anyfft_plan_create>(__func__, problem, options, plan);
  if (status == ANYFFT_OK) record(*plan, &Row::plans, time);
  return status;
}

anyfft_status anyfft_execute(const anyfft_plan* plan, const void* in, void* out,
                             const anyfft_resources* resources) {
  return execute<anyfft_execute>(__func__, plan, in, out, resources);
}

anyfft_status anyfft_execute_split(const anyfft_plan* plan, const void* in_real, const void* in_imag,
                                   void* out_real, void* out_imag, const anyfft_resources* resources) {
  return execute<anyfft_execute_split>(__func__, plan, in_real, in_imag, out_real, out_imag, resources);
}

anyfft_status anyfft_execute_typed(const anyfft_plan* plan, const anyfft_array* in, const anyfft_array* out,
                                   const anyfft_resources* resources) {
  return execute<anyfft_execute_typed>(__func__, plan, in, out, resources);
}
