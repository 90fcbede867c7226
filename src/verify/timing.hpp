// How the benchmarks and the anyfft command time a call.
#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <vector>

namespace anyfft::verify {

// Makes `calls` calls, and returns the seconds that they took in all.
using Timer = std::function<double(std::int64_t calls)>;

// For a call that returns when its work is done.
template <class Call>
Timer host_timer(const Call& call) {
  return [call](std::int64_t calls) {
    const auto start = std::chrono::steady_clock::now();
    for (std::int64_t i = 0; i < calls; ++i) call();
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  };
}

// The seconds of one call of each timer: the best of `rounds` alternated rounds, or of 3 if the calls take
// over 50 ms.
std::vector<double> best_seconds(const std::vector<Timer>& timers, int rounds);

}  // namespace anyfft::verify
