// How long a pool's threads wait awake. Waking one from sleep takes tens of microseconds, as long as many
// whole transforms, so that must not happen between the sweeps of a transform or the calls of a loop. But a
// program that transforms now and then is not to pay for the pauses. So the wait follows the gaps between
// recent jobs.
#pragma once

#include <algorithm>
#include <atomic>
#include <chrono>
#include <optional>

namespace anyfft::detail::cpu {

using Clock = std::chrono::steady_clock;

class Patience {
 public:
  static constexpr Clock::duration least = std::chrono::microseconds(100);
  static constexpr Clock::duration most = std::chrono::milliseconds(2);

  // A time that the program has asked for holds whatever the gaps are, up to `most`.
  explicit Patience(std::optional<std::chrono::duration<double>> asked) {
    if (!asked) return;
    shortest_ = longest_ = *asked < most ? std::chrono::duration_cast<Clock::duration>(*asked) : most;
  }

  // These two are for the thread that has the pool.
  void begin_job(Clock::time_point now) {
    const Clock::duration enough = 2 * (now - last_end_);
    after_job_ = enough <= longest_ ? std::max({after_job_, enough, shortest_}) : shortest_;
    awake_until_.store(Clock::time_point::max(), std::memory_order_relaxed);
  }
  void end_job(Clock::time_point now) {
    last_end_ = now;
    awake_until_.store(now + after_job_, std::memory_order_relaxed);
  }

  // For any thread, which has waited since `start`.
  [[nodiscard]] bool stays_awake(Clock::time_point start, Clock::time_point now) const {
    const Clock::duration waited = now - start;
    return waited < shortest_ || (waited < longest_ && now < awake_until_.load(std::memory_order_relaxed));
  }

 private:
  Clock::duration shortest_ = least, longest_ = most;

  // Apart from what waiting threads read all the time.
  alignas(128) std::atomic<Clock::time_point> awake_until_{};
  Clock::time_point last_end_;
  Clock::duration after_job_{};
};

}  // namespace anyfft::detail::cpu
