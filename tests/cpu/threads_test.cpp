#include "cpu/threads.hpp"

#include <gtest/gtest.h>
#include <sched.h>
#include <sys/wait.h>
#include <unistd.h>

#include <anyfft/anyfft.hpp>
#include <atomic>
#include <cfenv>
#include <csignal>
#include <filesystem>
#include <thread>

#include "cpu/engine.hpp"
#include "cpu/thresholds.hpp"
#include "os/os.hpp"
#include "support/expect.hpp"
#include "verify/problems.hpp"

namespace anyfft::verify {
namespace {

using namespace detail::cpu;

problem large() { return dense(precision::f32, kind::forward, {256}, 512); }

std::ptrdiff_t tasks() { return std::distance(std::filesystem::directory_iterator("/proc/self/task"), {}); }

// In a child of holds_in_child(). An emulator has threads of its own.
std::ptrdiff_t foreign_threads = 0;
std::ptrdiff_t threads_in_process() { return tasks() - foreign_threads; }

bool pin_to_one_cpu() {
  cpu_set_t one;
  CPU_ZERO(&one);
  CPU_SET(sched_getcpu(), &one);
  return sched_setaffinity(0, sizeof one, &one) == 0;
}

// A child starts with one thread and its own affinity.
template <class Body>
bool holds_in_child(const Body& body) {
  const pid_t child = fork();
  if (child == 0) {
    alarm(60);
    foreign_threads = tasks() - 1;
    _exit(body() ? 0 : 1);
  }
  int status = -1;
  waitpid(child, &status, 0);
  return status == 0;
}

// Past threads_for(), so that a small machine runs the plans of a large one.
Verdict check_on(int threads, const problem& request) {
  const detail::Problem problem = detail::validated(request);
  const auto executable = build(problem, {.threads = threads, .external_scratch = true});
  const auto real = static_cast<Bytes>(problem.real_bytes());
  const auto run = [&](const Call& call) {
    std::byte* const in = call.block.data() + problem.in_offset * real;
    std::byte* const out = call.block.data() + problem.out_offset * real;
    executable->run({in + call.in, in + (problem.split ? call.in_imag : call.in + real), out + call.out,
                     out + (problem.split ? call.out_imag : call.out + real)},
                    {.scratch = call.block.data() + call.scratch});
  };
  return check(run, request, {.external_scratch = true}, executable->scratch_bytes());
}

TEST(Pool, CoversEveryIndexOnceWithDistinctSlots) {
  for (const int threads : {2, 3, 7}) {
    for (const std::int64_t count : {1, 2, 5, 1000}) {
      std::vector<std::atomic<int>> visits(count), users(threads);
      parallel_for(threads, count, [&](std::int64_t begin, std::int64_t end, int slot) {
        EXPECT_EQ(++users.at(slot), 1);
        for (std::int64_t i = begin; i < end; ++i) ++visits[i];
        std::this_thread::yield();
        --users.at(slot);
      });
      for (const std::atomic<int>& each : visits) EXPECT_EQ(each, 1);
    }
  }
}

TEST(Pool, WakesItsWorkers) {
  for (int round = 0; round < 3; ++round) {
    std::atomic<int> arrived = 0;
    parallel_for(3, 3, [&](std::int64_t /*begin*/, std::int64_t /*end*/, int /*slot*/) {
      for (++arrived; arrived < 3;) std::this_thread::yield();
    });
    EXPECT_EQ(arrived, 3);
    std::this_thread::sleep_for(std::chrono::milliseconds(5));  // They fall asleep.
  }
}

TEST(Threads, ManyGiveTheRightResult) {
  Random random(11);
  for (int trial = 0; trial < 60; ++trial) {
    const problem request =
        trial % 2 == 0 ? random_regular_problem(random, 30000) : random_irregular_problem(random, 5000);
    EXPECT_TRUE(passes(check_on(random.pick({2, 3, 16}), request)));
  }
}

TEST(Threads, ManyShareOneLine) {
  for (const std::int64_t length : {50000, 65537, 50021, 2 * 25013, 37 * 1400}) {
    EXPECT_TRUE(passes(check_on(5, dense(precision::f64, kind::backward, {length}, 1, placement::in_place))));
  }
  for (const kind each : {kind::real_forward, kind::real_backward}) {
    for (const std::int64_t length : {100000, 99225})
      EXPECT_TRUE(passes(check_on(5, dense(precision::f64, each, {length}))));
  }
}

TEST(Threads, SmallProblemsTakeOne) {
  const std::int64_t count = min_threaded_bytes / (8 * 256);
  EXPECT_EQ(threads_for(dense(precision::f32, kind::forward, {256}, count - 1), 0), 1);
  EXPECT_EQ(threads_for(dense(precision::f32, kind::forward, {256}, count), 2),
            std::min(2, detail::os::usable_cpus()));
}

TEST(Threads, LimitIsHonoured) {
  for (const int limit : {1, 2}) {
    EXPECT_TRUE(holds_in_child([&] {
      return check(Target({.threads = limit}), large()).failure.empty() &&
             threads_in_process() == std::min(limit, detail::os::usable_cpus());
    }));
  }
}

TEST(Threads, AffinityIsHonoured) {
  const plan before(large());  // A plan cached under the wider affinity must not be reused.
  EXPECT_TRUE(holds_in_child([] {
    return pin_to_one_cpu() && check(Target({.threads = 8}), large()).failure.empty() &&
           threads_in_process() == 1;
  }));
}

// Runs `body` on a worker.
template <class Body>
void on_worker(const Body& body) {
  std::atomic<int> arrived = 0;
  parallel_for(2, 2, [&](std::int64_t /*begin*/, std::int64_t /*end*/, int slot) {
    for (++arrived; arrived < 2;) std::this_thread::yield();
    if (slot == 1) body();
  });
}

TEST(Threads, WorkersAreNotTrappedByAPinnedCaller) {
  EXPECT_TRUE(holds_in_child([] {
    const int cpus = detail::os::usable_cpus();
    const plan threaded(large());
    int seen = 0;
    return pin_to_one_cpu() && (on_worker([&] { seen = detail::os::usable_cpus(); }), seen == cpus);
  }));
}

TEST(Threads, WorkersFollowTheCallersRoundingAndBlockSignals) {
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

TEST(Threads, SurviveForkInMidTransform) {
  const plan shared(large());
  std::vector<std::complex<float>> in(256 * 512, 1), busy_out(in.size()), out(in.size());
  shared.execute(in.data(), busy_out.data());
  const std::jthread busy([&](const std::stop_token& stop) {
    while (!stop.stop_requested()) shared.execute(in.data(), busy_out.data());
  });
  for (int round = 0; round < 10; ++round) {
    EXPECT_TRUE(holds_in_child([&] {
      shared.execute(in.data(), out.data());
      return out[256 * 511] == 256.0F && (threads_in_process() > 1) == (detail::os::usable_cpus() > 1);
    }));
  }
}

}  // namespace
}  // namespace anyfft::verify
