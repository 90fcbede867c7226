// The planner and the kernel together, against the reference.
#include <numeric>

#include "gpu/devices.hpp"
#include "gpu/emulator.hpp"
#include "gpu/plan/schedule.hpp"
#include "gpu/samples.hpp"
#include "support/expect.hpp"

namespace anyfft::verify {
namespace {

testing::AssertionResult is_right(const problem& problem, const Limits& limits,
                                  const Settings& settings = {}) {
  return passes(check_emulated(problem, limits, settings));
}

// The eight transforms in turn.
problem nth_transform(std::int64_t i, const Lengths& lengths, std::int64_t count = 1) {
  return dense(precisions.at(i % 2), kinds.at(i / 2 % 4), lengths, count, placements.at(i / 8 % 2));
}

TEST(Emulated, EveryFamily) {
  for (const problem& problem : kernel_samples()) EXPECT_TRUE(is_right(problem, h100));
}

TEST(Emulated, ShortLengthsInBatches) {
  for (int n = 1; n <= cases(130); ++n) {
    for (int i = 0; i < 8; ++i) {
      const problem packed = nth_transform(i + 8 * n, {n}, pooled_points / n + 3);
      // On one multiprocessor a small batch is tiled as a large one would be.
      ASSERT_TRUE(is_right(packed, {.multiprocessors = 1}));
      if (n % 8 == i) {
        ASSERT_TRUE(is_right(interleaved(packed.precision, packed.kind, n, pooled_points / n + 3), h100));
      }
    }
  }
}

TEST(Emulated, RandomLengths) {
  Random random(1 + GTEST_FLAG_GET(random_seed));
  for (int i = 0; i < cases(400); ++i) {
    const std::int64_t n = random.log_uniform(100, i % 5 == 0 ? 40000 : 5000);
    ASSERT_TRUE(is_right(nth_transform(i, {n}), devices.at(random.bits() % devices.size())));
  }
}

TEST(Emulated, LongLengths) {
  for (const std::int64_t n : {2048, 10125, 16384, 6 * 2039, 37 * 1024, 31 * 31 * 31, 20011}) {
    for (int i = 0; i < 16; i += 1 + i / 8) {
      ASSERT_TRUE(is_right(nth_transform(i, {n}, 2), i % 2 == 0 ? tiny : h100));
    }
  }
  for (int i = 0; i < 8; i += 2) ASSERT_TRUE(is_right(nth_transform(i, {i < 4 ? 262139 : 3 << 19}), tiny));
}

TEST(Emulated, Clusters) {
  Random random(5 + GTEST_FLAG_GET(random_seed));
  int clustered = 0;
  for (int i = 0; i < 96; ++i) {
    const std::int64_t n = random.pick({4096, 4900, 5000, 5184, 6480, 7680, 8192});
    problem problem = nth_transform(i, {n}, 3);
    if (i % 5 == 1) problem = nth_transform(i, {random.pick({48, 64, 75}), random.pick({60, 64, 90})}, 3);
    if (i % 5 == 2) problem = interleaved(problem.precision, problem.kind, n / 4, 19);
    if (i % 24 == 3) problem = nth_transform(i / 12, {n * 60});
    ASSERT_TRUE(is_right(problem, tiny_clusters));
    for (const auto& pass : detail::gpu::plan(detail::validated(problem), tiny_clusters).passes) {
      clustered += pass.shape.cluster > 1 ? 1 : 0;
    }
  }
  EXPECT_GE(clustered, 48);
}

// Real rows of one digit and of several, even and odd, whose bins are then folded.
TEST(Emulated, PlanesAndLayersInOnePass) {
  Random random(7 + GTEST_FLAG_GET(random_seed));
  int joined = 0;
  for (int i = 0; i < cases(320); ++i) {
    Lengths lengths{random.pick({2, 3, 4, 7, 12, 20, 36}),
                    random.pick({2, 4, 5, 9, 16, 35, 48, 66, 75, 128})};
    if (i / 16 % 2 == 1) lengths.insert(lengths.begin(), random.pick({2, 5, 6}));
    const std::int64_t points =
        std::reduce(lengths.begin(), lengths.end(), std::int64_t{1}, std::multiplies{});
    const problem problem = nth_transform(i, lengths, pooled_points / points + 2);
    const Limits limits = random.pick({Limits{.multiprocessors = 1}, h100, tiny_clusters});
    ASSERT_TRUE(is_right(problem, limits));
    joined += detail::gpu::plan(detail::validated(problem), limits).passes.size() == 1 ? 1 : 0;
  }
  EXPECT_GE(joined, cases(320) * 3 / 4);
}

TEST(Emulated, RandomLayouts) {
  Random random(2 + GTEST_FLAG_GET(random_seed));
  for (int i = 0; i < cases(900); ++i) {
    const std::int64_t points = i % 20 < 2 ? 100000 : 5000;
    const problem problem =
        i % 2 == 0 ? random_regular_problem(random, points) : random_irregular_problem(random, points);
    const Position position =
        random.pick({Position::misaligned, Position::after_protected, Position::before_protected});
    ASSERT_TRUE(is_right(problem, random.pick({h100, tiny}), {position}));
  }
}

class EmulatedRealToReal : public testing::TestWithParam<r2r_kind> {};

TEST_P(EmulatedRealToReal, ShortLengths) {
  for (int n = GetParam() == r2r_kind::dct1 ? 2 : 1; n <= 512; n += n < 40 ? 1 : 23) {
    problem problem =
        dense_r2r(precisions.at(n / 2 % 2), GetParam(), {n}, pooled_points / n + 1, placements.at(n / 4 % 2));
    problem.orthonormal = n % 3 == 0;
    ASSERT_TRUE(is_right(problem, n % 5 == 0 ? ahead_of_time : h100));
  }
}

// Whichever kind it is, these take several passes by factors, with an awkward factor, and by convolution.
TEST_P(EmulatedRealToReal, LongLengths) {
  const int shift = GetParam() == r2r_kind::dct1 ? 1 : GetParam() == r2r_kind::dst1 ? -1 : 0;
  int i = 0;
  for (const std::int64_t n : {8192, 6075, 37 * 128, 3001}) {
    problem problem = dense_r2r(precision::f64, GetParam(), {n + shift}, 2, placements.at(i % 2));
    problem.orthonormal = i++ >= 2;
    EXPECT_GT(detail::gpu::plan(detail::validated(problem), tiny).passes.size(), 1);
    ASSERT_TRUE(is_right(problem, tiny));
  }
  ASSERT_TRUE(is_right(dense_r2r(precision::f32, GetParam(), {10240 + shift}), tiny_clusters));
}

TEST_P(EmulatedRealToReal, SmallBlocksInOnePass) {
  int i = 0;
  for (const Lengths& lengths : std::vector<Lengths>{{8, 8}, {2, 3}, {16, 32}, {13, 7}, {4, 5, 6}}) {
    problem problem = dense_r2r(precisions.at(i % 2), GetParam(), lengths, 90, placements.at(i / 2 % 2));
    problem.orthonormal = i++ % 3 == 0;
    problem.scale = 3;
    EXPECT_EQ(detail::gpu::plan(detail::validated(problem), h100).passes.size(), 1);
    ASSERT_TRUE(is_right(problem, h100));
  }
}

INSTANTIATE_TEST_SUITE_P(Kind, EmulatedRealToReal, testing::ValuesIn(r2r_kinds),
                         [](const auto& info) { return r2r_names.at(static_cast<int>(info.param)); });

TEST(Emulated, RealToRealLayouts) {
  Random random(6 + GTEST_FLAG_GET(random_seed));
  for (int i = 0; i < cases(200); ++i) {
    const problem problem = random_r2r_problem(random, i % 20 == 0 ? 50000 : 3000);
    const Position position =
        random.pick({Position::misaligned, Position::after_protected, Position::before_protected});
    ASSERT_TRUE(is_right(problem, random.pick({h100, tiny, ahead_of_time}), {position}));
  }
}

TEST(Emulated, LongAxesInHalvesWhenScratchIsShort) {
  Limits limits = tiny;
  limits.scratch_bytes = 1 << 16;
  for (const Lengths& lengths : std::vector<Lengths>{{3, 5000}, {4000, 5}, {2, 1500, 4}}) {
    problem problem = dense(precision::f64, kind::real_backward, lengths, 2);
    problem.scale = 3;
    EXPECT_TRUE(is_right(problem, limits));
  }
}

TEST(Emulated, CrossingLayoutsInChunks) {
  Limits limits = h100;
  limits.scratch_bytes = 1 << 12;
  const problem padded{precision::f32,     kind::forward, {{60, 1, 2}}, {{300, 120, 120}}, 0, 0,
                       placement::in_place};
  EXPECT_LE(detail::gpu::plan(detail::validated(padded), limits).scratch_bytes, limits.scratch_bytes);
  EXPECT_TRUE(is_right(padded, limits));
  Random random(4 + GTEST_FLAG_GET(random_seed));
  for (int i = 0; i < cases(400); ++i) {
    const problem problem = random_irregular_problem(random, 5000);
    if (!detail::validated(problem).layouts_cross) continue;
    ASSERT_TRUE(is_right(problem, limits));
  }
}

TEST(Emulated, ChunksWithARemainder) {
  for (int i = 0; i < 16; ++i) {
    problem nested = nth_transform(i, {6, 5, 67}, 31);
    const axis inner = nested.batch[0];
    nested.batch.push_back({2, 32 * inner.in_stride, 32 * inner.out_stride});
    ASSERT_TRUE(is_right(nested, tiny));
    ASSERT_TRUE(is_right(nth_transform(i, {2500}, 23), tiny));
  }
}

}  // namespace
}  // namespace anyfft::verify
