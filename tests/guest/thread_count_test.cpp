// How many threads a transform takes in a program without OpenMP.
#include <dlfcn.h>
#include <gtest/gtest.h>

#include <fstream>
#include <iterator>

#include "guest/host.hpp"
#include "guest/process.hpp"
#include "guest/transforms.hpp"

namespace anyfft::guest {
namespace {

struct Case {
  const char* name;
  std::string variables;
  Transform (*api)(Rows, int);
  int limit, expected;
};

class OnEightCpus : public testing::TestWithParam<Case> {};

TEST_P(OnEightCpus, Count) {
  in_new_process(GetParam().variables, [] {
    pretend_cpus(8);
    EXPECT_EQ(GetParam().api({}, GetParam().limit).threads(), GetParam().expected);
  });
}

const std::string with_service = "LD_PRELOAD='" SERVICE_LIBRARY "' ";

INSTANTIATE_TEST_SUITE_P(
    ThreadCount, OnEightCpus,
    testing::Values(
        Case{"IsThatOfTheCpus", "", native, 0, 8}, Case{"IsOneIfAsked", "", native, 1, 1},
        Case{"IsTheOption", "", native, 3, 3}, Case{"IsWithinTheCpus", "", native, 12, 8},
        Case{"IsOpenMps", "OMP_NUM_THREADS=3,2", native, 0, 3},
        Case{"IgnoresNonsense", "OMP_NUM_THREADS=many", native, 0, 8},
        Case{"OptionOverridesOpenMp", "OMP_NUM_THREADS=3", native, 5, 5},
        Case{"NativeIgnoresMkl", "MKL_NUM_THREADS=3", native, 0, 8}, Case{"DftiTakesAll", "", dfti, 0, 8},
        Case{"DftiTakesOpenMps", "OMP_NUM_THREADS=3", dfti, 0, 3},
        Case{"MklOverridesOpenMp", "OMP_NUM_THREADS=3 MKL_NUM_THREADS=5", dfti, 0, 5},
        Case{"DomainOverridesMkl", "MKL_NUM_THREADS=5 MKL_DOMAIN_NUM_THREADS=MKL_DOMAIN_FFT=6", dfti, 0, 6},
        Case{"ThreadLimitLowers", "MKL_NUM_THREADS=5", dfti, 2, 2},
        Case{"ThreadLimitDoesNotRaise", "OMP_NUM_THREADS=3", dfti, 5, 3},
        Case{"ServiceTakesAll", with_service, dfti, 0, 8},
        Case{"ServiceTakesOpenMps", with_service + "OMP_NUM_THREADS=3", dfti, 0, 3},
        Case{"ServiceTakesMkls", with_service + "OMP_NUM_THREADS=3 MKL_NUM_THREADS=5", dfti, 0, 5}),
    [](const auto& each) { return each.param.name; });

TEST(ThreadCount, IsThatOfAServiceLibraryThatIsLoadedLater) {
  in_new_process("", [] {
    pretend_cpus(8);
    const Transform before = dfti();
    void* const service = dlopen(SERVICE_LIBRARY, RTLD_NOW | RTLD_LOCAL);
    ASSERT_NE(service, nullptr);
    reinterpret_cast<void (*)(int)>(dlsym(service, "MKL_Set_Num_Threads"))(3);
    EXPECT_EQ(dfti().threads(), 3);
  });
}

TEST(ThreadCount, IsOneForAPinnedThread) {
  on_two_cpus("", [] {
    const Transform before = native();  // Its plan is cached, and must not be used again.
    pin_to_one_cpu();
    EXPECT_EQ(native({}, 8).threads(), 1);
  });
}

TEST(ThreadCount, LoadsNoOpenMp) {
  on_two_cpus("", [] {
    EXPECT_GT(dfti().threads(), 1);
    std::ifstream file("/proc/self/maps");
    const std::string maps(std::istreambuf_iterator<char>(file), {});
    for (const char* name : {"/libgomp", "/libomp", "/libiomp"})
      EXPECT_EQ(maps.find(name), std::string::npos);
  });
}

}  // namespace
}  // namespace anyfft::guest
