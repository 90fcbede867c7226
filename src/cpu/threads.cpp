#include "cpu/threads.hpp"

#include <hwy/cache_control.h>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <deque>
#include <new>
#include <optional>
#include <thread>
#include <utility>

#include "cpu/patience.hpp"
#include "cpu/placement.hpp"
#include "os/floating_point.hpp"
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

// Data that moves to another core's cache costs more than a short wait for its own thread. So a thread whose
// share took less than this leaves the others' alone, and the caller first waits a little for them. But
// nobody waits for a thread that was absent from the last job, since it has probably lost its core.
constexpr Clock::duration long_share = 40us, usual_delay = 5us;

constinit Placement placement;

// One thread's part of a job, in pieces that any thread may take. Nobody resets it between jobs, which would
// move it from cache to cache: its word says which job it counts the pieces of.
class alignas(128) Share {
 public:
  // Enough that a thread which starts late or runs slowly holds nobody up for long.
  static constexpr int pieces = 4;

  // The job cannot end until that piece is finished. Gives none if the job is over.
  std::optional<int> take(std::uint64_t job) {
    for (std::uint64_t word = word_.load(std::memory_order_relaxed);
         word < job * one_job + pieces * one_taken;) {
      const std::uint64_t current = std::max(word, job * one_job);
      if (word_.compare_exchange_weak(word, current + one_taken))
        return static_cast<int>(current % one_job / one_taken);
    }
    return std::nullopt;
  }
  void finish_piece() { ++word_; }
  [[nodiscard]] bool is_finished(std::uint64_t job) const {
    return word_ == job * one_job + pieces * one_taken + pieces;
  }

 private:
  static constexpr std::uint64_t one_taken = 16, one_job = 256;

  std::atomic<std::uint64_t> word_{0};
};

// Only the caller that has the pool moves a slot out of `vacant`.
enum Presence : int { vacant, awake, asleep };

bool change(std::atomic<int>& presence, int from, Presence to) {
  return presence.compare_exchange_strong(from, to);
}

void wake(std::atomic<int>& presence) {
  if (presence == asleep && change(presence, asleep, awake)) os::wake_all(presence);
}

// Slots whose indices are 64 apart have the same bit.
using SlotSet = std::uint64_t;
constexpr SlotSet all_slots = ~SlotSet{0};

class Pool;

// A thread's place in the pool. It has the same share of every job, so the same data meets the same cache.
struct Slot {
  Slot(Pool& pool, int index) : pool(pool), index(index) {}

  [[nodiscard]] SlotSet bit() const { return SlotSet{1} << (index % 64); }

  // For its own thread. Returns whether that has moved.
  bool note_cpu() {
    const int now = os::current_cpu();
    if (now == cpu.load(std::memory_order_relaxed)) return false;
    cpu.store(now, std::memory_order_relaxed);
    return true;
  }

  Share share;
  std::atomic<int> presence{vacant};
  std::atomic<int> cpu{-1};  // Where its thread last began a job.
  Slot* next = nullptr;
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
      for (Slot& slot : pool->slots_) {
        if (slot.presence.exchange(vacant) == asleep) os::wake_all(slot.presence);
      }
      for (Slot& slot : pool->slots_) slot.worker.join();
    }
  }

  bool try_run(int threads, std::int64_t count, RangeFunction function, const void* context,
               Clock::time_point now) {
    if (busy_.exchange(true, std::memory_order_acquire)) return false;
    patience_.begin_job(now);
    const Notice notice{Notice::read(board_.notice.load(std::memory_order_relaxed)).job + 1,
                        make_slots(threads)};
    board_.job = {function, context, count, os::FloatingPointMode::of_this_thread()};
    const SlotSet were_absent = absent_.load(std::memory_order_relaxed);
    absent_.store(0, std::memory_order_relaxed);
    board_.were_absent.store(were_absent, std::memory_order_relaxed);
    first_.note_cpu();
    board_.notice = notice.word();
    const bool were_awake = call_workers(notice.threads);

    work_on(first_, first_, notice);
    help(were_absent, first_, notice);
    const Clock::time_point worked = Clock::now();
    const bool waits_first = were_awake && worked - now < long_share;
    if (!waits_first || !all_finish_by(worked + (worked - now) / 2 + usual_delay, notice)) {
      help(all_slots, first_, notice);
      for_each_slot(notice.threads, [&](const Slot& slot) {
        while (!slot.share.is_finished(notice.job))
          wait(first_, [&] { return slot.share.is_finished(notice.job); });
      });
    }
    patience_.end_job(Clock::now());
    busy_.store(false, std::memory_order_release);
    return true;
  }

 private:
  // Which job is the latest, and how many slots have a share of it.
  struct Notice {
    static constexpr int max_threads = 4095;

    static Notice read(std::uint64_t word) {
      return {word / (max_threads + 1), static_cast<int>(word % (max_threads + 1))};
    }
    [[nodiscard]] std::uint64_t word() const { return job * (max_threads + 1) + threads; }

    std::uint64_t job;
    int threads;
  };

  struct Job {
    RangeFunction function;
    const void* context;
    std::int64_t count;
    os::FloatingPointMode mode;  // The caller's, so that the bits do not depend on who does a piece.
  };

  // One store tells every worker that is awake. The job may be read only by a thread that has a piece of it.
  struct alignas(128) Board {
    std::atomic<std::uint64_t> notice{0};
    std::atomic<SlotSet> were_absent{0};
    Job job{};
  };

  explicit Pool(const os::Priority& priority) : priority_(priority) { first_.presence = awake; }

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
    wanted = std::min(wanted, Notice::max_threads);
    while (std::ssize(slots_) < wanted) {
      Slot& last = slots_.back();
      last.next = &slots_.emplace_back(*this, last.index + 1);
    }
    return wanted;
  } catch (const std::bad_alloc&) {
    return static_cast<int>(slots_.size());
  }

  // Workers follow the links, since the caller may be adding slots.
  template <class Visit>
  void for_each_slot(int threads, const Visit& visit) {
    for (Slot* slot = &first_;; slot = slot->next) {
      visit(*slot);
      if (slot->index + 1 == threads) return;
    }
  }

  // Returns whether they were all awake. If the system refuses a thread, the others take its share.
  bool call_workers(int threads) {
    bool were_awake = true, hires = true;
    for_each_slot(threads, [&](Slot& slot) {
      if (slot.presence == awake) return;
      were_awake = false;
      wake(slot.presence);
      if (hires && slot.presence == vacant) hires = hire(slot);
    });
    return were_awake;
  }

  // Starts a worker in a vacant slot.
  bool hire(Slot& slot) try {
    if (!priority_.is_inherited() || os::Priority::of_this_thread() != priority_) return false;
    slot.worker.join();
    slot.placement_version = placement.version();
    const os::CpuSet cpus = placement.cpus().value_or(os::usable_cpu_set()).for_thread(slot.index);
    slot.presence = awake;
    const auto body = [](void* argument) -> void* {
      Slot& own = *static_cast<Slot*>(argument);
      own.pool.serve(own);
      return nullptr;
    };
    if (slot.worker.start(body, &slot, cpus)) return true;
    slot.presence = vacant;
    return false;
  } catch (const std::bad_alloc&) {
    return false;
  }

  void serve(Slot& slot) {
    for (std::uint64_t served = 0; slot.presence != vacant;) {
      const Notice notice = Notice::read(board_.notice);
      const auto is_new = [&](Notice each) { return each.job != served && slot.index < each.threads; };
      if (!is_new(notice)) {
        if (!wait(slot, [&] { return is_new(Notice::read(board_.notice)) || slot.presence == vacant; }))
          return;
        continue;
      }
      served = notice.job;
      if (slot.placement_version != placement.version()) {
        slot.placement_version = placement.version();
        if (const auto cpus = placement.cpus()) cpus->for_thread(slot.index).bind_this_thread();
      }
      const SlotSet were_absent = board_.were_absent.load(std::memory_order_relaxed);
      if (slot.note_cpu() || (were_absent & slot.bit()) != 0) leave_shared_cpu(slot, notice);
      const Clock::time_point start = Clock::now();
      work_on(slot, slot, notice);
      help(Clock::now() - start >= long_share ? all_slots : were_absent, slot, notice);
    }
  }

  // The system may wake two threads on one CPU though others are idle, and then tends to do so every time.
  // It takes milliseconds of work to part them, which short loops of calls do not last.
  void leave_shared_cpu(Slot& own, Notice notice) {
    os::CpuSet taken;
    for_each_slot(notice.threads, [&](const Slot& slot) {
      if (&slot != &own) taken.add(slot.cpu.load(std::memory_order_relaxed));
    });
    if (taken.has(own.cpu)) own.cpu = os::move_this_thread_off(taken, own.index);
  }

  void work_on(Slot& owner, const Slot& own, Notice notice) {
    bool has_mode = &own == &first_;
    while (const std::optional<int> piece = owner.share.take(notice.job)) {
      if (*piece == 0 && &owner != &own) absent_.fetch_or(owner.bit(), std::memory_order_relaxed);
      const Job& job = board_.job;
      if (!std::exchange(has_mode, true)) job.mode.give_to_this_thread();
      const std::int64_t index = owner.index * Share::pieces + *piece,
                         pieces = std::int64_t{notice.threads} * Share::pieces;
      const std::int64_t begin = job.count * index / pieces, end = job.count * (index + 1) / pieces;
      if (begin < end) job.function(job.context, begin, end, own.index);
      owner.share.finish_piece();
      wake(first_.presence);
    }
  }

  void help(SlotSet others, const Slot& own, Notice notice) {
    if (others == 0) return;
    const auto after = [&](const Slot& slot) {
      return slot.index + 1 < notice.threads ? slot.next : &first_;
    };
    for (Slot* other = after(own); other != &own; other = after(*other)) {
      if ((others & other->bit()) != 0) work_on(*other, own, notice);
    }
  }

  bool all_finish_by(Clock::time_point deadline, Notice notice) {
    for (;; hwy::Pause()) {
      bool all = true;
      for_each_slot(notice.threads, [&](const Slot& slot) { all &= slot.share.is_finished(notice.job); });
      if (all || Clock::now() > deadline) return all;
    }
  }

  // Waits awake, and then sleeps once. So it may return before there is news: if a job came and went, the
  // next is to find this thread awake. Returns false if a worker has left its slot.
  template <class HasNews>
  bool wait(Slot& own, const HasNews& has_news) const {
    const Clock::time_point start = Clock::now();
    for (Clock::time_point now = start; patience_.stays_awake(start, now); now = Clock::now()) {
      if (now - start > spin_time) std::this_thread::yield();
      for (int looks = 0; looks < 16; ++looks) {
        if (has_news()) return true;
        hwy::Pause();
      }
    }
    if (!change(own.presence, awake, asleep)) return false;
    if (!has_news()) os::sleep_while(own.presence, asleep, idle_life);
    if (&own != &first_ && Clock::now() - start >= idle_life && change(own.presence, asleep, vacant))
      return false;
    change(own.presence, asleep, awake);
    return true;
  }

  static inline constinit std::atomic<Pool*> newest_{nullptr};

  Pool* const older_ = newest_;
  const unsigned generation_ = os::fork_generation();
  const os::Priority priority_;
  std::deque<Slot> slots_;
  Slot& first_ = slots_.emplace_back(*this, 0);  // The caller's.
  Board board_;
  alignas(128) std::atomic<bool> busy_{false};
  std::atomic<SlotSet> absent_{0};  // Those whose share of this job another thread has begun.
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
