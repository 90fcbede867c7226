// What the comparison with FFTW cannot show: calls that it refuses, leaves undefined or gets wrong.
#include <fftw3.h>
#include <gtest/gtest.h>

#include <array>
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <memory>
#include <numeric>
#include <thread>
#include <vector>

#include "os/cpus.hpp"
#include "support/environment.hpp"

namespace {

using Reals = std::vector<double>;
using Plan = std::unique_ptr<fftw_plan_s, decltype([](fftw_plan plan) { fftw_destroy_plan(plan); })>;

fftw_complex* as_complex(Reals& reals, int skipped = 0) {
  return reinterpret_cast<fftw_complex*>(reals.data() + skipped);
}

std::string description(const Plan& plan) {
  char* const text = fftw_sprint_plan(plan.get());
  std::string copy = text;
  std::free(text);
  return copy;
}

const Reals ramp{1, 0, 2, 0, 3, 0, 4, 0}, ramp_bins{10, 0, -2, 2, -2, 0, -2, -2};

TEST(Library, IsOurs) {
  EXPECT_STREQ(fftw_version, "fftw-3.3.11-anyfft");
  EXPECT_STREQ(fftwf_version, "fftw-3.3.11-anyfft");
}

TEST(NewArrays, APlanOnNullArraysRunsOutOfPlace) {
  const int n = 4;
  const Plan plan(
      fftw_plan_many_dft_r2c(1, &n, 2, nullptr, nullptr, 1, 4, nullptr, nullptr, 1, 3, FFTW_ESTIMATE));
  Reals rows{1, 2, 3, 4, 0, 1, 0, 0}, bins(12);
  fftw_execute_dft_r2c(plan.get(), rows.data(), as_complex(bins));
  EXPECT_EQ(bins, (Reals{10, 0, -2, 2, -2, 0, 1, 0, 0, -1, -1, 0}));
  rows.resize(12);
  fftw_execute_dft_r2c(plan.get(), rows.data(), as_complex(rows));
  EXPECT_EQ(rows, bins);
}

TEST(NewArrays, TakeAnyPlacementAndAlignment) {
  Reals in(8), out(8);
  const Plan plan(fftw_plan_dft_1d(4, as_complex(in), as_complex(out), FFTW_FORWARD, FFTW_MEASURE));
  for (int shift = 0; shift <= 9; ++shift) {  // In place, overlapping, and apart.
    Reals memory = ramp;
    memory.resize(8 + shift);
    fftw_execute_dft(plan.get(), as_complex(memory), as_complex(memory, shift));
    EXPECT_EQ(Reals(memory.begin() + shift, memory.end()), ramp_bins) << shift;
  }
}

TEST(NewArrays, TakeAnySeparationOfSplitParts) {
  const fftw_iodim dim{4, 2, 2};
  Reals real{1, 0, 2, 0, 3, 0, 4}, imag(7), pairs = ramp;
  const Plan plan(fftw_plan_guru_split_dft(1, &dim, 0, nullptr, &real[0], &imag[0], &real[0], &imag[0], 0));
  fftw_execute_split_dft(plan.get(), &pairs[0], &pairs[1], &pairs[0], &pairs[1]);
  EXPECT_EQ(pairs, ramp_bins);
  fftw_execute_split_dft(plan.get(), &pairs[1], &pairs[0], &pairs[1], &pairs[0]);
  EXPECT_EQ(pairs, (Reals{4, 0, 8, 0, 12, 0, 16, 0}));
  fftw_execute(plan.get());
  EXPECT_EQ(imag, (Reals{0, 0, 2, 0, 0, 0, -2}));
}

TEST(Layouts, InPlaceWithOtherStrides) {
  const fftw_iodim dim{4, 1, 2};
  Reals data = ramp;
  data.resize(14);
  fftw_execute(
      Plan(fftw_plan_guru_dft(1, &dim, 0, nullptr, as_complex(data), as_complex(data), -1, 0)).get());
  for (int i = 0; i < 8; ++i) EXPECT_EQ(data[i / 2 * 4 + i % 2], ramp_bins[i]);
}

TEST(Layouts, RankZeroTransposesInPlace) {
  const std::array<fftw_iodim, 2> loops{{{2, 3, 1}, {3, 1, 2}}};
  Reals data{1, 2, 3, 4, 5, 6};
  fftw_execute(Plan(fftw_plan_guru_r2r(0, nullptr, 2, loops.data(), &data[0], &data[0], nullptr, 0)).get());
  EXPECT_EQ(data, (Reals{1, 4, 2, 5, 3, 6}));
}

TEST(Layouts, TheOutputMayOverlapItself) {
  const int n = 4;
  Reals in = ramp, out(8);
  const Plan plan(
      fftw_plan_many_dft(1, &n, 3, as_complex(in), nullptr, 1, 0, as_complex(out), nullptr, 1, 0, -1, 0));
  fftw_execute(plan.get());
  EXPECT_EQ(out, ramp_bins);
}

TEST(Layouts, RankSixteenFromManyThreadsAtOnce) {
  const std::vector<int> n(16, 2);
  const Plan plan(fftw_plan_dft_r2c(16, n.data(), nullptr, nullptr, FFTW_ESTIMATE));
  std::vector<std::jthread> threads;
  for (int value = 1; value <= 4; ++value) {
    threads.emplace_back([&, value] {
      Reals data(2 << 16, value), expected(2 << 16);
      expected[0] = value << 16;
      fftw_execute_dft_r2c(plan.get(), data.data(), as_complex(data));
      EXPECT_TRUE(data == expected);
    });
  }
}

TEST(Planning, LeavesTheArraysAloneAndSoDoesC2r) {
  Reals bins(24), reals(16);
  std::iota(bins.begin(), bins.end(), 1);
  const Reals before = bins;
  const Plan plan(
      fftw_plan_dft_c2r_2d(4, 4, as_complex(bins), &reals[0], FFTW_PATIENT | FFTW_PRESERVE_INPUT));
  EXPECT_EQ(reals, Reals(16));
  fftw_execute(plan.get());
  EXPECT_EQ(bins, before);
}

template <class Planner>
void expect_refusal(const std::string& message, const Planner& planner) {
  anyfft::verify::set_variable("ANYFFT_VERBOSE", "1");
  testing::internal::CaptureStderr();
  EXPECT_EQ(planner(), nullptr);
  const std::string said = testing::internal::GetCapturedStderr();
  anyfft::verify::set_variable("ANYFFT_VERBOSE", nullptr);
  EXPECT_NE(said.find("anyfft: " + message), std::string::npos) << said;
}

TEST(Planning, BadArgumentsGiveANullPlanAndAReason) {
  const int n = 4;
  const fftw_iodim good{4, 1, 1}, negative{-1, 1, 1};
  const fftw_iodim64 far{4, INT64_MAX / 4, 1};
  std::array<double, 3> a{};
  constexpr std::nullptr_t none{};
  expect_refusal("n[1]: is 0", [&] { return fftw_plan_dft_2d(4, 0, none, none, 1, 0); });
  expect_refusal("n: is a null", [&] { return fftw_plan_dft(1, none, none, none, 1, 0); });
  expect_refusal("rank: is -1", [&] { return fftwf_plan_dft_r2c(-1, &n, none, none, 0); });
  expect_refusal("howmany: is -2",
                 [&] { return fftw_plan_many_dft_c2r(1, &n, -2, none, none, 1, 1, none, none, 1, 1, 0); });
  expect_refusal("dims[0].n: is -1",
                 [&] { return fftw_plan_guru_dft(1, &negative, 0, none, none, none, 1, 0); });
  expect_refusal("howmany_dims[0].n: is -1",
                 [&] { return fftw_plan_guru_dft(1, &good, 1, &negative, none, none, 1, 0); });
  expect_refusal("strides:", [&] { return fftw_plan_guru64_dft(1, &far, 0, none, none, none, 1, 0); });
  expect_refusal("kind[0]: is FFTW_REDFT00",
                 [&] { return fftw_plan_r2r_1d(1, none, none, FFTW_REDFT00, 0); });
  expect_refusal("kind: is a null", [&] { return fftw_plan_r2r(1, &n, none, none, none, 0); });
  expect_refusal("io:",
                 [&] { return fftw_plan_guru_split_dft(1, &good, 0, none, &a[0], &a[1], &a[0], &a[2], 0); });
  expect_refusal("flags:", [&] { return fftw_plan_dft_1d(777, none, none, 1, FFTW_WISDOM_ONLY); });
}

TEST(ExecutingDeathTest, ANullPlanOrArraySaysSo) {
  EXPECT_DEATH(fftw_execute(nullptr), "anyfft: plan: is a null pointer");
  const Plan plan(fftw_plan_dft_1d(4, nullptr, nullptr, 1, FFTW_ESTIMATE));
  EXPECT_DEATH(fftw_execute(plan.get()), "anyfft: in: is a null pointer");
}

TEST(Plans, OutliveTheirOriginalAndACleanup) {
  Reals data = ramp;
  Plan original(fftw_plan_dft_1d(4, as_complex(data), as_complex(data), FFTW_FORWARD, FFTW_ESTIMATE));
  const Plan copy(fftw_copy_plan(original.get()));
  original.reset();
  fftw_cleanup();
  fftw_execute(copy.get());
  EXPECT_EQ(data, ramp_bins);
  EXPECT_EQ(fftw_copy_plan(nullptr), nullptr);
}

TEST(Plans, HaveCosts) {
  const Plan estimated(fftw_plan_dft_1d(64, nullptr, nullptr, 1, FFTW_ESTIMATE));
  double add = 0, mul = 0, fma = -1;
  fftw_flops(estimated.get(), &add, &mul, &fma);
  EXPECT_EQ(add + mul + fma, 5 * 64 * 6);
  EXPECT_GT(fftw_estimate_cost(estimated.get()), 0);
  EXPECT_EQ(fftw_cost(estimated.get()), 0);
  EXPECT_GT(fftw_cost(Plan(fftw_plan_dft_1d(64, nullptr, nullptr, 1, FFTW_MEASURE)).get()), 0);
}

TEST(Threads, AreUsedOnlyWhenAskedFor) {
  const auto is_threaded = [] {
    return description(Plan(fftw_plan_dft_2d(256, 256, nullptr, nullptr, 1, 0))).ends_with("threads)");
  };
  EXPECT_EQ(fftw_init_threads(), 1);
  EXPECT_FALSE(is_threaded());
  fftw_plan_with_nthreads(2);
  EXPECT_EQ(fftw_planner_nthreads(), 2);
  EXPECT_EQ(fftwf_planner_nthreads(), 1);
  EXPECT_EQ(is_threaded(), anyfft::detail::os::CpuSet::of_this_thread().count() > 1);
  fftw_cleanup_threads();
  EXPECT_FALSE(is_threaded());
  fftw_plan_with_nthreads(-3);
  EXPECT_EQ(fftw_planner_nthreads(), 1);
}

TEST(Memory, IsAlignedAndInterchangeableWithTheCLibrarys) {
  double* const reals = fftw_alloc_real(3);
  EXPECT_EQ(reinterpret_cast<std::uintptr_t>(reals) % 64, 0);
  EXPECT_EQ(fftw_alignment_of(reals + 1), 8);
  EXPECT_EQ(fftw_alignment_of(reals + 2), 0);
#ifdef _WIN32  // Where free() takes no aligned block.
  fftw_free(reals);
#else
  std::free(reals);
#endif
  void* const nothing = fftwf_malloc(0);
  EXPECT_NE(nothing, nullptr);
  fftwf_free(nothing);
  EXPECT_EQ(fftw_alloc_complex(SIZE_MAX / 8), nullptr);
}

}  // namespace
