// The pool by itself. The jobs write plain memory, so that ThreadSanitizer sees whether it orders them.
#include <gtest/gtest.h>

#include <atomic>
#include <cfenv>
#include <chrono>
#include <csignal>
#include <thread>
#include <utility>
#include <vector>

#include "cpu/threads.hpp"

namespace anyfft::detail::cpu {
namespace {

using namespace std::chrono_literals;

void expect_every_index_once(int threads, std::int64_t count) {
  std::vector<int> visits(count), users(threads);
  parallel_for(threads, count, [&](std::int64_t begin, std::int64_t end, int slot) {
    EXPECT_EQ(++users.at(slot), 1);
    for (std::int64_t i = begin; i < end; ++i) ++visits[i];
    std::this_thread::yield();
    --users.at(slot);
  });
  EXPECT_EQ(visits, std::vector<int>(count, 1));
}

// Returns only when `body` has run on a worker.
template <class Body>
void on_worker(const Body& body) {
  std::atomic<int> arrived = 0;
  parallel_for(2, 2, [&](std::int64_t /*begin*/, std::int64_t /*end*/, int slot) {
    for (arrived.fetch_add(1, std::memory_order_relaxed); arrived.load(std::memory_order_relaxed) < 2;)
      std::this_thread::yield();
    if (slot == 1) body();
  });
}

TEST(Pool, CoversEveryIndexOnceWithDistinctSlots) {
  for (const int threads : {2, 3, 7}) {
    for (const std::int64_t count : {1, 2, 5, 1000}) expect_every_index_once(threads, count);
  }
}

TEST(Pool, ServesManyCallers) {
  std::vector<std::jthread> callers;
  for (const int threads : {2, 3, 4, 5}) {
    callers.emplace_back([threads] {
      for (int round = 0; round < 50; ++round) expect_every_index_once(threads, 20);
    });
  }
}

// With more threads than cores, some are absent from each job, and others come back in the middle of one.
TEST(Pool, CoversTheSharesOfAbsentWorkers) {
  for (int round = 0; round < 50; ++round) expect_every_index_once(round % 5 == 0 ? 70 : 9, 300);
}

TEST(Pool, WakesItsWorkers) {
  int jobs = 0;
  for (int round = 1; round <= 3; ++round) {
    on_worker([&] { ++jobs; });
    EXPECT_EQ(jobs, round);
    std::this_thread::sleep_for(5ms);  // They fall asleep.
  }
}

TEST(Pool, ReplacesWorkersThatHaveEnded) {
  static thread_local bool has_worked = false;
  on_worker([] { has_worked = true; });
  for (bool same_worker = true; same_worker;) {
    std::this_thread::sleep_for(600ms);  // Longer than an idle worker lives.
    on_worker([&] { same_worker = std::exchange(has_worked, true); });
  }
}

TEST(Pool, WorkersFollowTheCallersRoundingAndBlockSignals) {
  for (const int mode : {FE_UPWARD, FE_TONEAREST}) {
    std::fesetround(mode);
    on_worker([&] {
      EXPECT_EQ(std::fegetround(), mode);
#ifndef _WIN32
      sigset_t blocked;
      pthread_sigmask(SIG_BLOCK, nullptr, &blocked);
      EXPECT_EQ(sigismember(&blocked, SIGTERM), 1);
#endif
    });
  }
}

TEST(Pool, AThreadMovesOffTakenCpusAndKeepsAllItsOwn) {
  std::jthread([] {
    const os::CpuSet all = os::CpuSet::of_this_thread(), own = all.for_thread(0);
    os::CpuSet taken;
    taken.add(os::current_cpu());
    const int cpu = os::move_this_thread_off(taken, 0);
    EXPECT_TRUE(own.has(cpu));
    EXPECT_EQ(taken.has(cpu), own.count() == 1);
    EXPECT_TRUE(os::CpuSet::of_this_thread() == all);
    EXPECT_TRUE(own.has(os::move_this_thread_off(own, 0)));
    EXPECT_TRUE(os::CpuSet::of_this_thread() == all);
  }).join();
}

// Windows has such groups on a machine with more than 64 CPUs.
TEST(Pool, FillsProcessorGroupsInTurn) {
  os::CpuSet all, first, third;
  for (const int cpu : {0, 5, 63}) first.add(cpu);
  for (const int cpu : {128, 130}) third.add(cpu);
  for (const int cpu : {0, 5, 63, 128, 130}) all.add(cpu);
  for (int index = 0; index < 10; ++index) {
    EXPECT_TRUE(all.group_of_thread(index, 0) == (index % 5 < 3 ? first : third)) << index;
    EXPECT_TRUE(all.group_of_thread(index, 1) == (index % 5 < 2 ? third : first)) << index;
  }
}

}  // namespace
}  // namespace anyfft::detail::cpu
