// Our library and Intel's in one process, each loaded privately.
#include <anyfft/anyfft.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <array>

#include "differential/trials.hpp"

namespace anyfft::verify {
namespace {

TEST(BesideIntel, WeHonourItsThreadCount) {
  const auto threads_in_use = [] {
    DFTI_DESCRIPTOR_HANDLE handle = nullptr;
    MKL_LONG threads = 0;
    ours().create(&handle, DFTI_SINGLE, DFTI_COMPLEX, {512, 512});
    ours().commit(handle);
    ours().get(handle, DFTI_THREAD_LIMIT, &threads);
    ours().free(&handle);
    return threads;
  };
  anyfft_host host = ANYFFT_HOST_INIT;  // Its count is within a container's quota.
  ASSERT_EQ(anyfft_describe_host(&host), ANYFFT_OK);
  EXPECT_EQ(std::min<MKL_LONG>(intels().find<int()>("MKL_Get_Max_Threads")(), host.threads),
            threads_in_use());
  auto* const set_threads = intels().find<int(int)>("MKL_Set_Num_Threads_Local");
  set_threads(1);
  EXPECT_EQ(threads_in_use(), 1);
  set_threads(0);
}

// In a child, so that Intel's threads are not there when the trials fork.
void expect_in_child(void (*test)()) {
  const Tally tally = run_trials({}, 1, [&](Trial& /*trial*/) {
    test();
    if (testing::Test::HasFailure()) throw std::runtime_error("see above");
  });
  EXPECT_EQ(tally.failed, 0);
}

TEST(Handles, WePassIntelsOnWithEveryKindOfArgument) {
  expect_in_child([] {
    using Parts = std::array<double, 2>;
    DFTI_DESCRIPTOR_HANDLE handle = nullptr, copy = nullptr;
    ASSERT_EQ(intels().create(&handle, DFTI_DOUBLE, DFTI_COMPLEX, {2}), DFTI_NO_ERROR);
    Parts real{3, 1}, imag{5, -1}, real_bins{}, imag_bins{}, real_again{}, imag_again{};
    const std::array<MKL_LONG, 2> reversed{1, -1};
    std::array<char, DFTI_VERSION_LENGTH> version{};
    for (const MKL_LONG status :
         {ours().set(handle, DFTI_PLACEMENT, DFTI_NOT_INPLACE),
          ours().set(handle, DFTI_COMPLEX_STORAGE, DFTI_REAL_REAL),
          ours().set(handle, DFTI_FORWARD_SCALE, 0.5), ours().set(handle, DFTI_BACKWARD_SCALE, 3.0),
          ours().set(handle, DFTI_NUMBER_OF_TRANSFORMS, 1L),
          ours().set(handle, DFTI_OUTPUT_STRIDES, reversed.data()), ours().commit(handle),
          ours().copy(handle, &copy), ours().get(copy, DFTI_VERSION, version.data()),
          ours().forward(handle, real.data(), imag.data(), real_bins.data(), imag_bins.data()),
          ours().backward(copy, real_bins.data(), imag_bins.data(), real_again.data(), imag_again.data()),
          ours().free(&handle), ours().free(&copy)}) {
      EXPECT_EQ(status, DFTI_NO_ERROR);
    }
    EXPECT_TRUE(std::string_view(version.data()).starts_with("Intel")) << version.data();
    EXPECT_EQ(real_bins, (Parts{1, 2}));
    EXPECT_EQ(imag_bins, (Parts{3, 2}));
    EXPECT_EQ(real_again, (Parts{-3, 9}));
    EXPECT_EQ(imag_again, (Parts{3, 15}));
    EXPECT_EQ(handle, nullptr);
  });
}

TEST(Handles, IntelsFunctionsRefuseOurs) {
  expect_in_child([] {
    DFTI_DESCRIPTOR_HANDLE handle = nullptr, copy = nullptr;
    ASSERT_EQ(ours().create(&handle, DFTI_DOUBLE, DFTI_COMPLEX, {2}), DFTI_NO_ERROR);
    ASSERT_EQ(ours().commit(handle), DFTI_NO_ERROR);
    DFTI_DESCRIPTOR_HANDLE freed = handle;
    std::array data{3.0, 0.0, 1.0, 0.0};
    for (const MKL_LONG status :
         {intels().set(handle, DFTI_FORWARD_SCALE, 0.5), intels().get(handle, DFTI_DIMENSION, data.data()),
          intels().commit(handle), intels().forward(handle, data.data()),
          intels().backward(handle, data.data()), intels().copy(handle, &copy), intels().free(&freed)}) {
      EXPECT_NE(status, DFTI_NO_ERROR);
    }
    EXPECT_EQ(ours().forward(handle, data.data()), DFTI_NO_ERROR);
    EXPECT_EQ(data, (std::array{4.0, 0.0, 2.0, 0.0}));
    EXPECT_EQ(ours().free(&handle), DFTI_NO_ERROR);
  });
}

}  // namespace
}  // namespace anyfft::verify
