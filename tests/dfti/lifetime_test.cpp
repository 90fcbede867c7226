// Descriptors in threads, forked children and exit handlers.
#ifndef _WIN32
#include <sys/wait.h>
#include <unistd.h>
#endif

#include <algorithm>
#include <cstdlib>
#include <thread>

#include "dfti/descriptor.hpp"

namespace anyfft::verify {
namespace {

TEST(Lifetime, FourThreadsCreateCommitComputeAndFree) {
  std::array<std::jthread, 4> threads;
  for (int i = 0; i < 4; ++i) {
    threads.at(i) = std::jthread([random = Random(i)]() mutable {
      for (int round = 0; round < 25; ++round) {
        const std::int64_t n = random.between(1000, 2000);
        const Descriptor descriptor(DFTI_REAL, {n});
        descriptor.commit();
        EXPECT_TRUE(
            descriptor.computes(dense(precision::f64, kind::real_forward, {n}, 1, placement::in_place)));
      }
    });
  }
}

// The second direction is planned by whichever thread needs it first.
TEST(Lifetime, FourThreadsShareOneDescriptor) {
  const Descriptor descriptor(DFTI_COMPLEX, {37, 11});
  descriptor.commit();
  std::array<std::jthread, 4> threads;
  for (std::jthread& thread : threads) {
    thread = std::jthread([&] {
      for (const kind kind : {kind::backward, kind::forward}) {
        EXPECT_TRUE(descriptor.computes(dense(precision::f64, kind, {37, 11}, 1, placement::in_place)));
      }
    });
  }
}

// Large enough for threads.
constexpr std::int64_t side = 256;

bool transforms_an_impulse(const Descriptor& descriptor) {
  std::vector<std::complex<double>> data(side * side);
  data[0] = 1;
  return DftiCommitDescriptor(descriptor.handle) == DFTI_NO_ERROR &&
         DftiComputeForward(descriptor.handle, data.data()) == DFTI_NO_ERROR &&
         std::ranges::count(data, 1.0) == side * side;
}

#ifndef _WIN32
TEST(Lifetime, ForkedChildComputes) {
  const Descriptor descriptor(DFTI_COMPLEX, {side, side});
  ASSERT_TRUE(transforms_an_impulse(descriptor));
  const pid_t child = fork();
  if (child == 0) _exit(transforms_an_impulse(descriptor) ? 0 : 1);
  int status = -1;
  ASSERT_EQ(waitpid(child, &status, 0), child);
  EXPECT_EQ(status, 0);
}
#endif

// Made before the library's first use, so destroyed after whatever that creates.
struct UsedAtItsEnd : Descriptor {
  UsedAtItsEnd() : Descriptor(DFTI_COMPLEX, {side, side}) {}
  ~UsedAtItsEnd() {
    if (!transforms_an_impulse(*this)) std::abort();
  }
};

void use_at_exit() {
  static const UsedAtItsEnd at_process_exit;
  const auto use_in_this_thread = [] {
    thread_local const UsedAtItsEnd at_thread_exit;
    if (!transforms_an_impulse(at_thread_exit)) std::abort();
  };
  std::jthread(use_in_this_thread).join();
  use_in_this_thread();
  std::exit(0);
}

TEST(Lifetime, ExitHandlersAndThreadLocalDestructorsComputeAndFree) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");  // A new process.
  EXPECT_EXIT(use_at_exit(), testing::ExitedWithCode(0), "");
}

}  // namespace
}  // namespace anyfft::verify
