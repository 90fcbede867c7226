// The workers' priority, and their end.
#include <gtest/gtest.h>
#include <pthread.h>
#include <sched.h>
#include <sys/resource.h>

#include <thread>
#include <utility>

#include "guest/process.hpp"
#include "guest/transforms.hpp"
#include "guest/trap.hpp"

namespace anyfft::guest {
namespace {

std::pair<int, int> own_priority() { return {sched_getscheduler(0), getpriority(PRIO_PROCESS, 0)}; }

void expect_workers_of_own_priority(const Transform& transform) {
  std::pair<int, int> workers;
  EXPECT_TRUE(visit_worker(transform, [&] { workers = own_priority(); }));
  EXPECT_EQ(workers, own_priority());
}

void expect_workers_of_each_priority(int (*lower_own_priority)()) {
  const Transform transform = dfti();
  for (int round = 0; round < 2; ++round) {
    std::jthread([&] {
      ASSERT_EQ(lower_own_priority(), 0);
      expect_workers_of_own_priority(transform);
    }).join();
    expect_workers_of_own_priority(transform);
  }
}

TEST(Workers, HaveTheirCallersNiceValue) {
  on_two_cpus("", [] {
    expect_workers_of_each_priority([] { return setpriority(PRIO_PROCESS, 0, own_priority().second + 1); });
  });
}

TEST(Workers, HaveTheirCallersPolicy) {
  on_two_cpus("", [] {
    expect_workers_of_each_priority([] {
      const sched_param none{};
      return sched_setscheduler(0, SCHED_BATCH, &none);
    });
  });
}

TEST(Workers, AreNotTrappedByAPinnedCaller) {
  on_two_cpus("", [] {
    const int cpus = own_cpus();
    const Transform transform = native();
    pin_to_one_cpu();
    EXPECT_TRUE(visit_worker(transform, [&] { EXPECT_EQ(own_cpus(), cpus); }));
  });
}

TEST(Workers, KeepNoProcessAlive) {
  on_two_cpus("", [] {
    // The thread that forks is the child's main thread. This one has no handler of GoogleTest's above it.
    std::thread([] {
      EXPECT_TRUE(holds_in_child([] {
        if (dfti().threads() > 1) pthread_exit(nullptr);
        return false;
      }));
    }).join();
  });
}

}  // namespace
}  // namespace anyfft::guest
