// The pool by itself. The jobs write plain memory, so that ThreadSanitizer sees whether it orders them.
#include <gtest/gtest.h>
#include <unistd.h>

#include <atomic>
#include <cfenv>
#include <chrono>
#include <csignal>
#include <filesystem>
#include <thread>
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

TEST(Pool, WakesItsWorkers) {
  int jobs = 0;
  for (int round = 1; round <= 3; ++round) {
    on_worker([&] { ++jobs; });
    EXPECT_EQ(jobs, round);
    std::this_thread::sleep_for(5ms);  // They fall asleep.
  }
}

TEST(Pool, ReplacesWorkersThatHaveEnded) {
  pid_t first = 0, second = 0;
  on_worker([&] { first = gettid(); });
  while (std::filesystem::exists("/proc/self/task/" + std::to_string(first)))
    std::this_thread::sleep_for(10ms);
  on_worker([&] { second = gettid(); });
  EXPECT_NE(second, first);
}

TEST(Pool, WorkersFollowTheCallersRoundingAndBlockSignals) {
  for (const int mode : {FE_UPWARD, FE_TONEAREST}) {
    std::fesetround(mode);
    on_worker([&] {
      EXPECT_EQ(std::fegetround(), mode);
      sigset_t blocked;
      pthread_sigmask(SIG_BLOCK, nullptr, &blocked);
      EXPECT_EQ(sigismember(&blocked, SIGTERM), 1);
    });
  }
}

}  // namespace
}  // namespace anyfft::detail::cpu
