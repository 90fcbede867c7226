// A container's or a batch system's CPU quota.
#include <gtest/gtest.h>

#include "guest/host.hpp"
#include "guest/process.hpp"
#include "guest/transforms.hpp"

namespace anyfft::guest {
namespace {

class CpuQuota : public testing::TestWithParam<Cgroups::Version> {
 protected:
  static void on_eight_cpus(const std::string& variables, const std::string& top,
                            void (*body)(const Cgroups&)) {
    in_new_process(variables, [&] {
      pretend_cpus(8);
      body(Cgroups(GetParam(), top));
    });
  }
};

INSTANTIATE_TEST_SUITE_P(Version, CpuQuota, testing::Values(Cgroups::v1, Cgroups::v2),
                         testing::PrintToStringParamName());

TEST_P(CpuQuota, MayBeAbsent) {
  on_eight_cpus("", "/", [](const Cgroups& /*groups*/) { EXPECT_EQ(native().threads(), 8); });
}

TEST_P(CpuQuota, IsRoundedUp) {
  on_eight_cpus("", "/", [](const Cgroups& groups) {
    groups.set_cpu_quota("/batch/job", 250000);
    EXPECT_EQ(native().threads(), 3);
  });
}

TEST_P(CpuQuota, OfAGroupAboveCounts) {
  on_eight_cpus("", "/", [](const Cgroups& groups) {
    groups.set_cpu_quota("/batch", 200000);
    groups.set_cpu_quota("/batch/job", 600000);
    EXPECT_EQ(dfti().threads(), 2);
  });
}

TEST_P(CpuQuota, IsSeenAtTheTopOfAContainersMount) {
  on_eight_cpus("", "/batch/job", [](const Cgroups& groups) {
    groups.set_cpu_quota("/batch/job", 50000);
    EXPECT_EQ(dfti().threads(), 1);
  });
}

TEST_P(CpuQuota, CapsAThreadLimit) {
  on_eight_cpus("", "/", [](const Cgroups& groups) {
    groups.set_cpu_quota("/batch/job", 200000);
    EXPECT_EQ(dfti({}, 5).threads(), 2);
  });
}

TEST_P(CpuQuota, YieldsToTheOption) {
  on_eight_cpus("", "/", [](const Cgroups& groups) {
    groups.set_cpu_quota("/batch/job", 200000);
    EXPECT_EQ(native({}, 5).threads(), 5);
  });
}

TEST_P(CpuQuota, YieldsToTheEnvironment) {
  on_eight_cpus("OMP_NUM_THREADS=5", "/", [](const Cgroups& groups) {
    groups.set_cpu_quota("/batch/job", 200000);
    EXPECT_EQ(native().threads(), 5);
  });
}

}  // namespace
}  // namespace anyfft::guest
