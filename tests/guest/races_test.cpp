// Many threads in the caches and the pool at once. ThreadSanitizer makes the most of these.
#include <gtest/gtest.h>

#include <anyfft/anyfft.hpp>
#include <atomic>
#include <thread>
#include <vector>

#include "guest/host.hpp"
#include "guest/process.hpp"
#include "guest/transforms.hpp"

// A child's _exit() joins no threads, neither its own nor those that it has only heard of from its parent.
extern "C" const char* __tsan_default_options() { return "report_thread_leaks=0"; }

namespace anyfft::guest {
namespace {

void on_four_threads(const std::function<void(int thread)>& body) {
  std::vector<std::jthread> threads(4);
  for (int i = 0; i < 4; ++i) threads[i] = std::jthread(body, i);
}

TEST(Races, PlansAreMadeEvictedAndCleared) {
  in_new_process("", [] {
    on_four_threads([](int thread) {
      for (int round = 0; round < 100; ++round) {
        EXPECT_TRUE((thread % 2 == 0 ? native : dfti)({40 + round * (thread + 1) % 90, 1}, 0).is_right());
        if (thread == 0 && round % 40 == 39) clear_plan_cache();
      }
    });
  });
}

TEST(Races, ALargePlanIsSharedAndDropped) {
  in_new_process("", [] {
    // Its scratch is large, and it is quick to make.
    const problem large = dense(precision::f64, kind::forward, {1 << 20}, 1, placement::in_place);
    on_four_threads([&](int thread) {
      for (int round = 0; round < 20; ++round) {
        EXPECT_GT(plan(large).scratch_bytes(), 8 << 20);
        if (thread == 0 && round % 8 == 7) clear_plan_cache();
      }
    });
  });
}

TEST(Races, CallsShareAPlansScratchAndThePool) {
  in_new_process("", [] {
    pretend_cpus(4);
    const Transform shared = dfti({1009, 32});
    on_four_threads([&](int /*thread*/) {
      for (int round = 0; round < 5; ++round) EXPECT_TRUE(shared.is_right());
    });
  });
}

// A sanitizer checks nothing in the child of a process with threads, so here it checks the parent.
TEST(Races, ForksComeAtAnyTime) {
  in_new_process("", [] {
    pretend_cpus(3);
    on_four_threads([](int thread) {
      for (int round = 0; round < 10; ++round)
        EXPECT_TRUE(thread < 2 ? holds_in_child([] { return true; }) : dfti({64 + round, 256}).is_right());
    });
  });
}

TEST(Races, AChildUsesItsParentsPlans) {
  in_new_process("", [] {
    pretend_cpus(3);
    const Transform shared = native();
    EXPECT_TRUE(holds_in_child([&] {
      std::atomic<int> right = 0;
      on_four_threads(
          [&](int thread) { right += shared.is_right() && dfti({64 + thread, 256}).is_right() ? 1 : 0; });
      return right == 4;
    }));
  });
}

}  // namespace
}  // namespace anyfft::guest
