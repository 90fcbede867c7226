// One-dimensional transforms of every short length, and of each sort of long one.
#include "conformance/conformance.hpp"

namespace anyfft::verify {
namespace {

constexpr int lengths_per_test = 16;

class EveryLength : public testing::TestWithParam<int> {};

TEST_P(EveryLength, IsRight) {
  for (int n = GetParam(); n < GetParam() + lengths_per_test && !HasFatalFailure(); ++n) {
    for_each_transform(
        [&](precision precision, kind kind) { ASSERT_TRUE(is_right(dense(precision, kind, {n}))); });
  }
}

INSTANTIATE_TEST_SUITE_P(From, EveryLength, testing::Range(1, 2048, lengths_per_test),
                         testing::PrintToStringParamName());

// Engines vectorise across a batch, so these take other paths than one transform does. The count leaves a
// remainder for every vector width.
class ShortLengths : public testing::TestWithParam<int> {};

TEST_P(ShortLengths, AreRightInPlaceAndInBatches) {
  for (int n = GetParam(); n < GetParam() + 10 && !HasFatalFailure(); ++n) {
    const int count = (pooled_points / n + 1) / 16 * 16 + 19;
    for_each_transform([&](precision precision, kind kind) {
      ASSERT_TRUE(is_right(dense(precision, kind, {n}, count)));
      ASSERT_TRUE(is_right(dense(precision, kind, {n}, count, placement::in_place)));
      ASSERT_TRUE(is_right(interleaved(precision, kind, n, count)));
    });
  }
}

INSTANTIATE_TEST_SUITE_P(Batches, ShortLengths, testing::Range(1, 130, 10),
                         testing::PrintToStringParamName());

void expect_right_in_both_placements(precision precision, kind kind, const Lengths& lengths) {
  for (const placement placement : placements)
    EXPECT_TRUE(is_right(dense(precision, kind, lengths, 1, placement)));
}

class MediumLength : public testing::TestWithParam<int> {};

TEST_P(MediumLength, IsRight) {
  for_each_transform(
      [](precision precision, kind kind) { expect_right_in_both_placements(precision, kind, {GetParam()}); });
}

INSTANTIATE_TEST_SUITE_P(Smooth, MediumLength,
                         testing::Values(2187, 2401, 3125, 4096, 8192, 10000, 10125, 14641, 16384, 28561,
                                         29791, 30030, 32768, 44100, 48000, 65536),
                         testing::PrintToStringParamName());
// 2879 starts a chain of primes p whose (p - 1) / 2 is prime; 12289 and 65537 follow smooth numbers.
INSTANTIATE_TEST_SUITE_P(Prime, MediumLength, testing::Values(2053, 2879, 4099, 8191, 12289, 65537),
                         testing::PrintToStringParamName());
INSTANTIATE_TEST_SUITE_P(LargeFactor, MediumLength,
                         testing::Values(2 * 2053, 67 * 67, 6 * 2039, 101 * 103, 3 * 4099, 37 * 1024,
                                         37 * 37 * 37),
                         testing::PrintToStringParamName());

TEST(RandomLengths, AreRight) {
  Random random(2049);
  for (int i = 0; i < 64; ++i) {
    expect_right_in_both_placements(precisions[i % 2], kinds[i / 2 % 4], {random.log_uniform(2049, 100000)});
  }
}

// A reference this long takes seconds, so the eight transforms are spread over the lengths of each sort.
TEST(LongLengths, PowersOfTwo) {
  for_each_transform(
      [](precision precision, kind kind) { expect_right_in_both_placements(precision, kind, {1 << 18}); });
  expect_right_in_both_placements(precision::f64, kind::forward, {1 << 20});
  expect_right_in_both_placements(precision::f32, kind::backward, {1 << 21});
  expect_right_in_both_placements(precision::f64, kind::real_backward, {1 << 21});
  expect_right_in_both_placements(precision::f32, kind::real_forward, {1 << 22});
}

TEST(LongLengths, Smooth) {
  expect_right_in_both_placements(precision::f32, kind::forward, {1000000});
  expect_right_in_both_placements(precision::f64, kind::backward, {823543});  // 7^7
  expect_right_in_both_placements(precision::f32, kind::real_backward, {720720});
  expect_right_in_both_placements(precision::f64, kind::real_forward, {3000000});
}

TEST(LongLengths, OddReal) {
  expect_right_in_both_placements(precision::f32, kind::real_forward, {1594323});   // 3^13
  expect_right_in_both_placements(precision::f64, kind::real_backward, {1184625});  // 3^6 5^3 13
  expect_right_in_both_placements(precision::f64, kind::real_forward, {255255});
  expect_right_in_both_placements(precision::f32, kind::real_backward, {390625});
}

TEST(LongLengths, Prime) {
  expect_right_in_both_placements(precision::f64, kind::forward, {1000003});
  expect_right_in_both_placements(precision::f32, kind::backward, {163841});  // 5 2^15 + 1
  expect_right_in_both_placements(precision::f32, kind::real_forward, {262139});
  expect_right_in_both_placements(precision::f64, kind::real_backward, {131071});
}

TEST(LongLengths, Semiprime) {
  expect_right_in_both_placements(precision::f32, kind::forward, {1009 * 1013});
  expect_right_in_both_placements(precision::f64, kind::backward, {3 * 65537});
  expect_right_in_both_placements(precision::f64, kind::real_forward, {2 * 131071});
  expect_right_in_both_placements(precision::f32, kind::real_backward, {499 * 503});
}

TEST(LongLengths, SeveralAxes) {
  expect_right_in_both_placements(precision::f32, kind::forward, {512, 1024});
  expect_right_in_both_placements(precision::f64, kind::backward, {50, 54, 60});
  expect_right_in_both_placements(precision::f32, kind::real_forward, {540, 960});
  expect_right_in_both_placements(precision::f64, kind::real_backward, {96, 96, 96});
  expect_right_in_both_placements(precision::f64, kind::forward, {131072, 3});
  expect_right_in_both_placements(precision::f32, kind::real_backward, {3, 131072});
}

}  // namespace
}  // namespace anyfft::verify
