#include "cpu/threads.hpp"

#include <hwy/cache_control.h>

#include <algorithm>
#include <atomic>
#include <cfenv>
#include <chrono>
#include <deque>
#include <new>
#include <optional>
#include <thread>

#include "cpu/patience.hpp"
#include "os/fork.hpp"
#include "os/openmp.hpp"
#include "os/thread_count.hpp"
#include "os/threads.hpp"

namespace anyfft::detail::cpu {
namespace {

using namespace std::chrono_literals;

// A thread that waits awake spins for this long, and then offers its core to others between looks.
constexpr Clock::duration spin_time = 50us;

// A worker that has had no job for this long ends, so that it cannot keep a process alive.
constexpr Clock::duration idle_life = 500ms;

// Enough that a thread which starts late or runs slowly holds nobody up for long.
constexpr std::int64_t pieces_per_share = 4;

// The CPUs that workers run on.
class Placement {
 public:
  void set(const os::CpuSet& cpus) {
    const std::lock_guard lock(os::fork_safe_mutex());
    if (cpus == cpus_ && generation_ == os::fork_generation()) return;
    cpus_ = cpus;
    generation_ = os::fork_generation();
    ++version_;
  }

  // Changes when they do.
  [[nodiscard]] unsigned version() const { return version_.load(std::memory_order_relaxed); }

  // A forked child may have been given other CPUs, so what its parent set does not count.
  [[nodiscard]] std::optional<os::CpuSet> cpus() const {
    const std::lock_guard lock(os::fork_safe_mutex());
    if (version() == 0 || generation_ != os::fork_generation()) return std::nullopt;
    return cpus_;
  }

 private:
  os::CpuSet cpus_;
  unsigned generation_ = 0;
  std::atomic<unsigned> version_{0};
};

constinit Placement placement;

// Only the caller that has the pool moves a slot out of `vacant` or into `offered`.
enum State : int { vacant, idle, offered, working };

class Pool;

// One thread's part in a job. Another takes pieces of its share only when out of its own, so from call to
// call the same data meets the same cache.
struct alignas(128) Slot {
  Slot(Pool& pool, int index) : pool(pool), index(index) {}

  // Returns false if the state was not `from`.
  bool change(int from, State to) {
    if (!state.compare_exchange_strong(from, to)) return false;
    if (sleepers != 0) os::wake_all(state);
    return true;
  }

  std::atomic<int> state{vacant};
  std::atomic<int> sleepers{0};
  std::atomic<std::int64_t> next{0};
  std::int64_t end = 0;
  Pool& pool;
  const int index;
  os::Thread worker;
  unsigned placement_version = 0;
};

// The workers of one priority in one process. A thread cannot raise its priority again, so each caller has
// workers that were started at its own. A forked child has none of its parent's threads, and starts others.
class Pool {
 public:
  // Null if there is no memory for one. Pools are never destroyed, so they serve exit handlers.
  static Pool* of(const os::Priority& priority) try {
    if (Pool* pool = find(priority)) return pool;
    const std::lock_guard lock(os::fork_safe_mutex());
    if (Pool* pool = find(priority)) return pool;
    return newest_ = new Pool(priority);
  } catch (const std::bad_alloc&) {
    return nullptr;
  }

  // Ends the workers for good. Those of a call that is still running are left alone.
  static void close_all() {
    for (Pool* pool = newest_; is_ours(pool); pool = pool->older_) {
      if (pool->busy_.exchange(true, std::memory_order_acquire)) continue;
      for (Slot& slot : pool->slots_) slot.change(idle, vacant);
      for (Slot& slot : pool->slots_) slot.worker.join();
    }
  }

  bool try_run(int threads, std::int64_t count, RangeFunction function, const void* context,
               Clock::time_point now) {
    if (busy_.exchange(true, std::memory_order_acquire)) return false;
    patience_.begin_job(now);
    threads = make_slots(threads);
    std::fegetenv(&floating_point_mode_);
    job_ = {function, context, threads, std::max<std::int64_t>(1, count / (threads * pieces_per_share))};
    for (std::int64_t i = 0, begin = 0; i < threads; begin = slots_[i++].end) {
      slots_[i].next.store(begin, std::memory_order_relaxed);
      slots_[i].end = begin + (count - begin) / (threads - i);
    }
    for (int i = 1; i < threads; ++i) {  // If the system refuses a thread, the others take its share.
      if (!slots_[i].change(idle, offered) && !hire(slots_[i])) break;
    }
    work(0);
    for (int i = 1; i < threads; ++i) {
      // An offer that was not taken up is withdrawn, so nobody waits for a thread to wake.
      Slot& slot = slots_[i];
      int state = slot.state;
      if (state == offered && slot.state.compare_exchange_strong(state, idle)) continue;
      while (slot.state == working) wait_while(slot, working);
    }
    patience_.end_job(Clock::now());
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

  explicit Pool(const os::Priority& priority) : priority_(priority) { slots_.emplace_back(*this, 0); }

  static bool is_ours(const Pool* pool) {
    return pool != nullptr && pool->generation_ == os::fork_generation();
  }

  static Pool* find(const os::Priority& priority) {
    for (Pool* pool = newest_; is_ours(pool); pool = pool->older_) {
      if (pool->priority_ == priority) return pool;
    }
    return nullptr;
  }

  // Returns how many of them there are.
  int make_slots(int wanted) try {
    while (std::ssize(slots_) < wanted) slots_.emplace_back(*this, static_cast<int>(slots_.size()));
    return wanted;
  } catch (const std::bad_alloc&) {
    return static_cast<int>(slots_.size());
  }

  // Starts a worker in a vacant slot, with the job on offer.
  bool hire(Slot& slot) try {
    if (!priority_.is_inherited() || os::Priority::of_this_thread() != priority_) return false;
    slot.worker.join();
    slot.placement_version = placement.version();
    const os::CpuSet cpus = placement.cpus().value_or(os::usable_cpu_set());
    slot.change(vacant, offered);
    const auto body = [](void* argument) -> void* {
      Slot& own = *static_cast<Slot*>(argument);
      own.pool.serve(own);
      return nullptr;
    };
    if (slot.worker.start(body, &slot, cpus)) return true;
    slot.change(offered, vacant);
    return false;
  } catch (const std::bad_alloc&) {
    return false;
  }

  void serve(Slot& slot) {
    for (;;) {
      if (wait_while(slot, idle) >= idle_life) slot.change(idle, vacant);
      if (slot.state == vacant) return;
      if (slot.placement_version != placement.version()) {
        slot.placement_version = placement.version();
        if (const auto cpus = placement.cpus()) cpus->bind_this_thread();
      }
      if (!slot.change(offered, working)) continue;
      std::fesetenv(&floating_point_mode_);
      work(slot.index);
      slot.change(working, idle);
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

  // Waits awake, then sleeps once, and returns how long that took if it slept. So the state may be the same
  // afterwards: if an offer came and went, the next is to find this thread awake.
  Clock::duration wait_while(Slot& slot, State state) const {
    const Clock::time_point start = Clock::now();
    for (Clock::time_point now = start; patience_.stays_awake(start, now); now = Clock::now()) {
      if (now - start > spin_time) std::this_thread::yield();
      for (int looks = 0; looks < 16; ++looks) {
        if (slot.state != state) return {};
        hwy::Pause();
      }
    }
    ++slot.sleepers;
    os::sleep_while(slot.state, state, idle_life);
    --slot.sleepers;
    return Clock::now() - start;
  }

  static inline constinit std::atomic<Pool*> newest_{nullptr};

  Pool* const older_ = newest_;
  const unsigned generation_ = os::fork_generation();
  const os::Priority priority_;
  std::deque<Slot> slots_;
  alignas(128) std::atomic<bool> busy_{false};
  Job job_{};
  std::fenv_t floating_point_mode_{};  // The caller's, so that the bits do not depend on who does a piece.
  Patience patience_{os::openmp::waiting_time()};
};

// Leak checkers count the memory of a thread that still runs at exit.
[[gnu::destructor]] void end_workers() { Pool::close_all(); }

// What is known of a thread that calls for jobs.
struct Caller {
  // Looking takes system calls and a lock, which the jobs of a tight loop are spared.
  void look_again(Clock::time_point now) {
    if (now < next_look) return;
    next_look = now + 1ms;
    priority = os::Priority::of_this_thread();
    os::openmp::find_runtime();
  }

  [[nodiscard]] int allowed_threads(int planned) const {
    if (os::openmp::in_parallel_region()) return 1;
    return follows_openmp ? std::min(planned, os::openmp::thread_count().value_or(planned)) : planned;
  }

  os::Priority priority;
  Clock::time_point next_look;
  bool follows_openmp = false;
};

thread_local constinit Caller caller;

}  // namespace

void run_on_pool(int threads, std::int64_t count, RangeFunction function, const void* context) {
  const Clock::time_point now = Clock::now();
  caller.look_again(now);
  const auto useful = static_cast<int>(std::min<std::int64_t>(caller.allowed_threads(threads), count));
  Pool* const pool = useful > 1 ? Pool::of(caller.priority) : nullptr;
  if (pool == nullptr || !pool->try_run(useful, count, function, context, now))
    function(context, 0, count, 0);
}

void place_workers(const os::CpuSet& cpus) { placement.set(cpus); }

FollowOpenMp::FollowOpenMp() { caller.follows_openmp = true; }
FollowOpenMp::~FollowOpenMp() { caller.follows_openmp = false; }

}  // namespace anyfft::detail::cpu
