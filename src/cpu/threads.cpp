#include "cpu/threads.hpp"

#include <hwy/cache_control.h>

#include <algorithm>
#include <atomic>
#include <cfenv>
#include <chrono>
#include <deque>
#include <exception>
#include <thread>

#include "os/os.hpp"

namespace anyfft::detail::cpu {
namespace {

// A waiting thread spins, then offers its core to others between looks, and then sleeps. Waking one from
// sleep takes tens of microseconds, as long as many whole transforms, so that must not happen between the
// sweeps of one transform or the calls of a loop.
constexpr std::chrono::microseconds spin_time{50}, yield_time{2000};

// Enough that a thread which starts late or runs slowly holds nobody up for long.
constexpr std::int64_t pieces_per_share = 4;

enum State : int { idle, offered, working };

// One thread's part in a job. Another takes pieces of its share only when out of its own, so from call to
// call the same data meets the same cache.
struct alignas(128) Slot {
  std::atomic<State> state{idle};
  std::atomic<int> sleepers{0};
  std::atomic<std::int64_t> next{0};
  std::int64_t end = 0;

  void set(State value) {
    state = value;
    if (sleepers != 0) state.notify_all();
  }

  void await(State wanted) {
    const auto start = std::chrono::steady_clock::now();
    for (unsigned looks = 1;; ++looks) {
      const State seen = state.load(std::memory_order_acquire);
      if (seen == wanted) return;
      hwy::Pause();
      if (looks % 16 != 0) continue;
      const auto waited = std::chrono::steady_clock::now() - start;
      if (waited > yield_time) {
        ++sleepers;
        state.wait(seen);
        --sleepers;
      } else if (waited > spin_time) {
        std::this_thread::yield();
      }
    }
  }
};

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

  bool try_run(int wanted, std::int64_t count, RangeFunction function, const void* context) {
    if (busy_.exchange(true, std::memory_order_acquire)) return false;
    const int threads = hire(wanted);
    std::fegetenv(&floating_point_mode_);
    job_ = {function, context, threads, std::max<std::int64_t>(1, count / (threads * pieces_per_share))};
    for (std::int64_t i = 0, begin = 0; i < threads; begin = slots_[i++].end) {
      slots_[i].next.store(begin, std::memory_order_relaxed);
      slots_[i].end = begin + (count - begin) / (threads - i);
    }
    for (int i = 1; i < threads; ++i) slots_[i].set(offered);
    work(0);
    for (int i = 1; i < threads; ++i) {
      // An offer that was not taken up is withdrawn, so nobody waits for a thread to wake.
      State state = slots_[i].state.load(std::memory_order_acquire);
      if (state != offered || !slots_[i].state.compare_exchange_strong(state, idle)) slots_[i].await(idle);
    }
    busy_.store(false, std::memory_order_release);
    return true;
  }

 private:
  struct Job {
    RangeFunction function;
    const void* context;
    int threads;
    std::int64_t piece;
  };

  // Returns how many of the wanted threads there are, the caller included: the system may refuse more.
  int hire(int wanted) {
    try {
      for (; threads_ < wanted; ++threads_) {
        Slot& slot = std::ssize(slots_) > threads_ ? slots_.back() : slots_.emplace_back();
        os::start_worker([this, &slot, index = threads_] { serve(slot, index); });
      }
    } catch (const std::exception&) {
      return threads_;
    }
    return wanted;
  }

  [[noreturn]] void serve(Slot& slot, int index) {
    for (unsigned affinity = 0;;) {
      slot.await(offered);
      State offer = offered;
      if (!slot.state.compare_exchange_strong(offer, working)) continue;
      os::adopt_shared_affinity(affinity);
      std::fesetenv(&floating_point_mode_);
      work(index);
      slot.set(idle);
    }
  }

  void work(int index) {
    const Job job = job_;
    for (int i = 0; i < job.threads; ++i) {
      Slot& share = slots_[(index + i) % job.threads];
      while (share.next.load(std::memory_order_relaxed) < share.end) {
        const std::int64_t begin = share.next.fetch_add(job.piece, std::memory_order_relaxed);
        if (begin < share.end)
          job.function(job.context, begin, std::min(begin + job.piece, share.end), index);
      }
    }
  }

  const unsigned generation_ = os::fork_generation();
  std::atomic<bool> busy_{false};
  int threads_ = 1;
  std::deque<Slot> slots_ = std::deque<Slot>(1);
  Job job_{};
  std::fenv_t floating_point_mode_{};  // The caller's, so that the bits do not depend on who does a piece.
};

}  // namespace

void run_on_pool(int threads, std::int64_t count, RangeFunction function, const void* context) {
  const auto useful = static_cast<int>(std::min<std::int64_t>(threads, count));
  if (!Pool::of_this_process().try_run(useful, count, function, context)) function(context, 0, count, 0);
}

}  // namespace anyfft::detail::cpu
