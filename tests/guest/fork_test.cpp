// A child plans and computes, whatever its parent's other threads were doing.
#include <gtest/gtest.h>
#include <link.h>
#include <mkl_dfti.h>

#include <array>
#include <atomic>
#include <chrono>
#include <cstdlib>
#include <latch>
#include <new>
#include <thread>
#include <vector>

#include "guest/host.hpp"
#include "guest/process.hpp"
#include "guest/transforms.hpp"

namespace {

thread_local void (*before_allocation)() = nullptr;

}  // namespace

void* operator new(std::size_t bytes, const std::nothrow_t& /*tag*/) noexcept {
  if (before_allocation != nullptr) before_allocation();
  return std::malloc(bytes);
}
void* operator new(std::size_t bytes) {
  void* const block = operator new(bytes, std::nothrow);
  return block != nullptr ? block : throw std::bad_alloc();
}
void operator delete(void* block) noexcept { std::free(block); }
void operator delete(void* block, std::size_t /*bytes*/) noexcept { std::free(block); }

namespace anyfft::guest {
namespace {

bool plans_and_computes() { return dfti({61, 1}).is_right() && dfti({64, 256}).is_right(); }

// Its layout serves only the forward direction, though the input's first stride is the smaller.
bool commits_real_columns() {
  const std::array<MKL_LONG, 2> lengths{8, 8};
  const std::array<MKL_LONG, 3> in_strides{0, 1, 8}, out_strides{0, 5, 1};
  DFTI_DESCRIPTOR_HANDLE handle = nullptr;
  DftiCreateDescriptor(&handle, DFTI_DOUBLE, DFTI_REAL, 2, lengths.data());
  DftiSetValue(handle, DFTI_PLACEMENT, DFTI_NOT_INPLACE);
  DftiSetValue(handle, DFTI_INPUT_STRIDES, in_strides.data());
  DftiSetValue(handle, DFTI_OUTPUT_STRIDES, out_strides.data());
  return DftiCommitDescriptor(handle) == DFTI_NO_ERROR && DftiFreeDescriptor(&handle) == DFTI_NO_ERROR;
}

TEST(Fork, WhileTheLoaderIsLocked) {
  in_new_process("", [] {
    ASSERT_TRUE(plans_and_computes());
    static std::latch locked(1), forked(1);
    const std::jthread holder([] {
      dl_iterate_phdr(
          [](dl_phdr_info* /*library*/, std::size_t /*size*/, void* /*context*/) {
            locked.count_down();
            forked.wait();
            return 1;
          },
          nullptr);
    });
    locked.wait();
    EXPECT_TRUE(holds_in_child(plans_and_computes));
    EXPECT_TRUE(holds_in_child(commits_real_columns));
    forked.count_down();
  });
}

// The first plan of a process sets up all that is shared. Its thread stops at each allocation for a fork.
TEST(Fork, AtEveryStepOfTheFirstPlan) {
  in_new_process("", [] {
    static std::atomic<bool> stopped = false;
    std::atomic<bool> done = false;
    const std::jthread planner([&] {
      before_allocation = [] {
        stopped = true;  // Not for long, since the fork may be waiting for a lock that this thread holds.
        for (int looks = 0; looks < 50 && stopped; ++looks)
          std::this_thread::sleep_for(std::chrono::microseconds(200));
      };
      const Transform first = dfti({64, 256});
      before_allocation = nullptr;
      done = true;
    });
    int forks = 0;
    while (!done) {
      if (stopped) {
        ASSERT_TRUE(holds_in_child(plans_and_computes)) << "at fork " << forks;
        ++forks;
        stopped = false;
      }
      std::this_thread::yield();
    }
    EXPECT_GT(forks, 0);
  });
}

TEST(Fork, WhileOthersPlanAndCompute) {
  in_new_process("", [] {
    pretend_cpus(3);
    const Transform shared = native();
    const std::jthread computer([&](const std::stop_token& stop) {
      std::vector<Complex> in(shared.rows.points()), out(in.size());
      while (!stop.stop_requested()) shared.run(in.data(), out.data());
    });
    const std::jthread planner([](const std::stop_token& stop) {
      for (int i = 0; !stop.stop_requested(); ++i) (void)dfti({100 + i % 100, 256});
    });
    for (int round = 0; round < 20; ++round)
      ASSERT_TRUE(holds_in_child([&] { return shared.threads() == 3 && plans_and_computes(); }));
  });
}

}  // namespace
}  // namespace anyfft::guest
