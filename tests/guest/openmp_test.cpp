// Programs that have an OpenMP run time.
#include <dlfcn.h>
#include <gtest/gtest.h>

#include <atomic>
#include <chrono>
#include <cstdlib>
#include <thread>

#include "guest/host.hpp"
#include "guest/process.hpp"
#include "guest/transforms.hpp"
#include "guest/trap.hpp"

namespace anyfft::guest {
namespace {

class Runtime {
 public:
  explicit Runtime(const char* path) : library_(dlopen(path, RTLD_NOW | RTLD_LOCAL)) {}

  void set_threads(int count) const { find<void(int)>("omp_set_num_threads")(count); }
  [[nodiscard]] int max_threads() const { return find<int()>("omp_get_max_threads")(); }

  // As GCC compiles `#pragma omp parallel num_threads(2)`, which every run time understands.
  void on_two_threads(std::function<void()> body) const {
    find<void(void (*)(void*), void*, unsigned, unsigned)>("GOMP_parallel")(
        [](void* each) { (*static_cast<std::function<void()>*>(each))(); }, &body, 2, 0);
  }

 private:
  template <class Function>
  Function* find(const char* name) const {
    return reinterpret_cast<Function*>(dlsym(library_, name));
  }

  void* library_;
};

std::string linked_with(const std::string& path) { return "LD_PRELOAD='" + path + "' "; }

struct Program {
  const char* name;
  const char* runtime;
  bool
      is_linked;  // Or else it loads the run time privately after its first plan, as Python may load PyTorch.
  Transform (*api)(Rows, int);
};

class OpenMp : public testing::TestWithParam<Program> {
 protected:
  static void in_program(const std::string& variables, void (*body)(const Runtime&)) {
    on_two_cpus((GetParam().is_linked ? linked_with(GetParam().runtime) : "") + variables, [&] {
      (void)make();
      body(Runtime(GetParam().runtime));
    });
  }

  static Transform make() { return GetParam().api({}, 0); }

  static void expect_workers_on_all_cpus(const Runtime& openmp) {
    openmp.on_two_threads([] {});
    ASSERT_EQ(own_cpus(), 1);
    int cpus = 0;
    EXPECT_TRUE(visit_worker(make(), [&] { cpus = own_cpus(); }));
    EXPECT_GT(cpus, 1);
    EXPECT_EQ(own_cpus(), 1);
  }
};

INSTANTIATE_TEST_SUITE_P(In, OpenMp,
                         testing::Values(Program{"GnuLinked", GNU_OPENMP, true, dfti},
                                         Program{"GnuLater", GNU_OPENMP, false, native},
                                         Program{"LlvmLinked", LLVM_OPENMP, true, native},
                                         Program{"LlvmLater", LLVM_OPENMP, false, dfti}),
                         [](const auto& each) { return each.param.name; });

TEST_P(OpenMp, CountIsHeeded) {
  in_program("", [](const Runtime& openmp) {
    openmp.set_threads(1);
    EXPECT_EQ(make().threads(), 1);
    openmp.set_threads(2);
    EXPECT_EQ(make().threads(), 2);
  });
}

TEST_P(OpenMp, CountIsHeededAfterPlanning) {
  in_program("", [](const Runtime& openmp) {
    const Transform planned = make();
    openmp.set_threads(1);
    EXPECT_EQ(planned.threads(), 1);
    openmp.set_threads(2);
    EXPECT_EQ(planned.threads(), 2);
  });
}

TEST_P(OpenMp, CountYieldsToTheOption) {
  in_program("", [](const Runtime& openmp) {
    openmp.set_threads(1);
    EXPECT_EQ(native({}, 2).threads(), 2);
  });
}

TEST_P(OpenMp, ThreadLimitIsHeeded) {
  in_program("OMP_THREAD_LIMIT=1", [](const Runtime& openmp) {
    openmp.set_threads(2);
    EXPECT_EQ(make().threads(), 1);
  });
}

TEST_P(OpenMp, ARegionGetsNoMoreThreads) {
  in_program("", [](const Runtime& openmp) {
    const Transform planned_outside = native({}, 2);
    std::atomic<int> threads = 0;
    openmp.on_two_threads([&] { threads += planned_outside.threads() + make().threads(); });
    EXPECT_EQ(threads, 4);
    EXPECT_EQ(planned_outside.threads(), 2);
  });
}

TEST_P(OpenMp, BindingLeavesTheWorkersAllPlaces) {
  in_program("OMP_PROC_BIND=true OMP_PLACES=threads", expect_workers_on_all_cpus);
}

TEST_P(OpenMp, BindingLeavesAChildsWorkersAllPlaces) {
  in_program("OMP_PROC_BIND=true OMP_PLACES=threads", [](const Runtime& openmp) {
    openmp.on_two_threads([] {});
    const Transform planned = make();
    EXPECT_TRUE(holds_in_child([&] {
      int cpus = 0;
      return visit_worker(planned, [&] { cpus = own_cpus(); }) && cpus > 1;
    }));
  });
}

TEST_P(OpenMp, APinnedThreadStaysPinned) {
  in_program("", [](const Runtime& openmp) {
    openmp.on_two_threads([] {});
    std::jthread([] {
      pin_to_one_cpu();
      EXPECT_EQ(make().threads(), 1);
      EXPECT_EQ(own_cpus(), 1);
    }).join();
  });
}

TEST(LateOpenMp, IsFoundByAnEarlierPlan) {
  on_two_cpus("", [] {
    const Transform planned = native();
    Runtime(GNU_OPENMP).on_two_threads([&] { EXPECT_EQ(planned.threads(), 1); });
  });
}

TEST(LlvmsOpenMp, BindsThroughItsOwnVariable) {
  on_two_cpus(linked_with(LLVM_OPENMP) + "KMP_AFFINITY=granularity=fine,compact", [] {
    Runtime(LLVM_OPENMP).on_two_threads([] {});
    ASSERT_EQ(own_cpus(), 1);
    EXPECT_GT(dfti().threads(), 1);
  });
}

TEST(LlvmsOpenMp, IsNotStarted) {
  on_two_cpus(linked_with(LLVM_OPENMP) + "OMP_PROC_BIND=true OMP_PLACES=threads", [] {
    const int cpus = own_cpus();
    EXPECT_GT(dfti().threads(), 1);
    EXPECT_EQ(own_cpus(), cpus);
    setenv("OMP_NUM_THREADS", "77", 1);  // Too late, had it been started.
    EXPECT_EQ(Runtime(LLVM_OPENMP).max_threads(), 77);
  });
}

TEST(TwoOpenMps, TheFirstIsFollowed) {
  on_two_cpus(linked_with(GNU_OPENMP ":" LLVM_OPENMP), [] {
    Runtime(GNU_OPENMP).set_threads(1);
    EXPECT_EQ(native().threads(), 1);
  });
}

// A thread that waits awake for longer than a few microseconds offers its core to others.
long yields_between_transforms() {
  const Transform transform = native();
  for (int call = 0; call < 10; ++call) {
    EXPECT_TRUE(visit_worker(transform, [] {}));
    std::this_thread::sleep_for(std::chrono::milliseconds(3));
  }
  return yields();
}

class PassiveWaiting : public testing::TestWithParam<const char*> {};

INSTANTIATE_TEST_SUITE_P(With, PassiveWaiting,
                         testing::Values("OMP_WAIT_POLICY=PASSIVE", "KMP_BLOCKTIME=0", "GOMP_SPINCOUNT=0"));

TEST_P(PassiveWaiting, WorkersSleepAtOnce) {
  on_two_cpus(GetParam(), [] { EXPECT_EQ(yields_between_transforms(), 0); });
}

TEST(DefaultWaiting, WorkersStayAwakeAtFirst) {
  on_two_cpus("", [] {
    while (yields_between_transforms() == 0) continue;  // On a loaded machine their time may pass unseen.
    EXPECT_GT(yields(), 0);
  });
}

}  // namespace
}  // namespace anyfft::guest
