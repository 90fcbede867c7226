#include "verify/timing.hpp"

#include <algorithm>
#include <cmath>

namespace anyfft::verify {
namespace {

// Long beside the clock's step, and short enough that some rounds meet no interruption.
constexpr double round_seconds = 1e-3;
constexpr double slow_seconds = 50e-3;
constexpr int slow_rounds = 3;

}  // namespace

std::vector<double> best_seconds(const std::vector<Timer>& timers, int rounds) {
  std::vector<std::int64_t> calls;
  std::vector<double> best;
  for (const Timer& timer : timers) {
    std::int64_t count = 1;
    double seconds = timer(count);
    while (seconds < round_seconds / 4) seconds = timer(count *= 4);
    best.push_back(seconds / static_cast<double>(count));
    calls.push_back(std::llround(std::ceil(round_seconds / best.back())));
  }
  if (std::ranges::min(best) > slow_seconds) rounds = std::min(rounds, slow_rounds);
  std::ranges::fill(best, HUGE_VAL);
  for (int round = 0; round < rounds; ++round) {
    for (std::size_t i = 0; i < timers.size(); ++i) {
      best[i] = std::min(best[i], timers[i](calls[i]) / static_cast<double>(calls[i]));
    }
  }
  return best;
}

}  // namespace anyfft::verify
