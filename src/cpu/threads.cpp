#include "cpu/threads.hpp"

#include <hwy/cache_control.h>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <deque>
#include <exception>
#include <thread>

#include "core/os.hpp"

namespace anyfft::detail::cpu {
namespace {

// Longer than the gap between two sweeps or two calls in a loop, and a few times the cost of a wake-up.
constexpr std::chrono::microseconds spin_time{100};

// Enough that a thread which starts late or runs slowly holds nobody up for long.
constexpr std::int64_t ranges_per_thread = 8;

enum State : int { idle, offered, working };

template <class Done>
void spin_then_sleep(const std::atomic<State>& state, const Done& done) {
  const auto deadline = std::chrono::steady_clock::now() + spin_time;
  for (unsigned spins = 1;; ++spins) {
    const State seen = state.load(std::memory_order_acquire);
    if (done(seen)) return;
    if (spins % 64 != 0) {
      hwy::Pause();
    } else if (std::chrono::steady_clock::now() > deadline) {
      state.wait(seen, std::memory_order_acquire);
    }
  }
}

class Pool {
 public:
  // Pools are never destroyed, so they serve exit handlers. A forked child has none of its parent's
  // threads, and starts another.
  static Pool& of_this_process() {
    static constinit std::atomic<Pool*> current{nullptr};
    Pool* pool = current.load(std::memory_order_acquire);
    if (pool != nullptr && pool->generation_ == os::fork_generation()) return *pool;
    const std::lock_guard lock(os::fork_safe_mutex());
    pool = current.load(std::memory_order_acquire);
    if (pool == nullptr || pool->generation_ != os::fork_generation()) current = pool = new Pool;
    return *pool;
  }

  bool try_run(int threads, std::int64_t count, RangeFunction function, const void* context) {
    if (busy_.exchange(true, std::memory_order_acquire)) return false;
    const int helpers = hire(threads - 1);
    job_ = {function, context, count, std::max<std::int64_t>(1, count / (threads * ranges_per_thread))};
    next_.store(0, std::memory_order_relaxed);
    for (int i = 0; i < helpers; ++i) {
      workers_[i].state = offered;
      workers_[i].state.notify_all();
    }
    work(0);
    for (int i = 0; i < helpers; ++i) {
      // An offer that was not taken up is withdrawn, so nobody waits for a thread to wake.
      State untouched = offered;
      if (workers_[i].state.compare_exchange_strong(untouched, idle)) continue;
      spin_then_sleep(workers_[i].state, [](State state) { return state == idle; });
    }
    busy_.store(false, std::memory_order_release);
    return true;
  }

 private:
  struct alignas(64) Worker {
    std::atomic<State> state{idle};
  };
  struct Job {
    RangeFunction function;
    const void* context;
    std::int64_t count, grain;
  };

  // Returns how many of the wanted workers there are: the system may refuse more threads.
  int hire(int wanted) {
    try {
      for (; hired_ < wanted; ++hired_) {
        Worker& worker = std::ssize(workers_) > hired_ ? workers_.back() : workers_.emplace_back();
        std::thread([this, &worker, slot = hired_ + 1] { serve(worker, slot); }).detach();
      }
    } catch (const std::exception&) {
      return hired_;
    }
    return wanted;
  }

  [[noreturn]] void serve(Worker& worker, int slot) {
    for (;;) {
      spin_then_sleep(worker.state, [](State state) { return state == offered; });
      State offer = offered;
      if (!worker.state.compare_exchange_strong(offer, working)) continue;
      work(slot);
      worker.state = idle;
      worker.state.notify_all();
    }
  }

  void work(int slot) {
    for (;;) {
      const std::int64_t begin = next_.fetch_add(job_.grain, std::memory_order_relaxed);
      if (begin >= job_.count) return;
      job_.function(job_.context, begin, std::min(begin + job_.grain, job_.count), slot);
    }
  }

  const unsigned generation_ = os::fork_generation();
  std::atomic<bool> busy_{false};
  int hired_ = 0;
  std::deque<Worker> workers_;
  Job job_{};
  alignas(64) std::atomic<std::int64_t> next_{0};
};

}  // namespace

void run_on_pool(int threads, std::int64_t count, RangeFunction function, const void* context) {
  const auto useful = static_cast<int>(std::min<std::int64_t>(threads, count));
  if (!Pool::of_this_process().try_run(useful, count, function, context)) function(context, 0, count, 0);
}

}  // namespace anyfft::detail::cpu
