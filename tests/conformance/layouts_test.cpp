// Seeded random layouts, and values that must not matter.
#include <limits>

#include "conformance/conformance.hpp"

namespace anyfft::verify {
namespace {

constexpr long double nan = std::numeric_limits<long double>::quiet_NaN();

// The parameter is the seed. --gtest_random_seed=N moves them all, to explore further.
class RandomLayouts : public testing::TestWithParam<int> {
 protected:
  static void expect_right(problem (*make)(Random&, std::int64_t), int count, std::int64_t max_points) {
    Random random(GetParam() + 1000 * GTEST_FLAG_GET(random_seed));
    for (int i = 0; i < count; ++i) {
      const problem problem = make(random, max_points);
      const Settings settings{random.pick({Position::aligned, Position::misaligned}), random.one_in(2)};
      ASSERT_TRUE(is_right(problem, settings));
    }
  }
};

TEST_P(RandomLayouts, Regular) { expect_right(random_regular_problem, 150, 30000); }
TEST_P(RandomLayouts, Irregular) { expect_right(random_irregular_problem, 150, 5000); }
TEST_P(RandomLayouts, IrregularAndLarge) { expect_right(random_irregular_problem, 10, 300000); }

INSTANTIATE_TEST_SUITE_P(Seed, RandomLayouts, testing::Range(0, 8));

TEST(Layouts, AxesThatWeaveThroughEachOther) {
  for_each_transform([](precision precision, kind kind) {
    ASSERT_TRUE(is_right({precision, kind, {{24, 5, 5}}, {{5, 7, 7}}}));
  });
}

TEST(Layouts, LongTransformsWithStridesAndScratch) {
  for_each_transform([](precision precision, kind kind) {
    for (const std::int64_t n : {8192, 20011, 75000}) {
      const problem strided{.precision = precision,
                            .kind = kind,
                            .axes = {{n, -2, 3}},
                            .in_offset = 2 * n,
                            .storage = n % 2 == 0 ? storage::interleaved : storage::split,
                            .scale = 0.25};
      ASSERT_TRUE(is_right(strided, {Position::misaligned, true}));
      ASSERT_TRUE(is_right(dense(precision, kind, {n}), {Position::misaligned, true}));
    }
  });
}

TEST(IgnoredValues, ImaginaryPartsOfTheFirstAndMiddleBins) {
  for (const precision precision : precisions) {
    for (const std::int64_t n :
         {1, 2, 3, 4, 8, 15, 17, 30, 64, 74, 127, 400, 1024, 2053, 4106, 10125, 65536}) {
      const std::int64_t bins = n / 2 + 1;
      for (const long double junk : {1e30L, nan}) {
        const auto spoil = [&](Values& input) {
          for (std::int64_t row = 0; row < std::ssize(input); row += bins) {
            input[row].imag(junk);
            if (n % 2 == 0) input[row + n / 2].imag(junk);
          }
        };
        const std::int64_t count = n < 2000 ? 19 : 2;
        ASSERT_TRUE(is_right(dense(precision, kind::real_backward, {n}), {.edit = spoil}));
        ASSERT_TRUE(is_right(dense(precision, kind::real_backward, {n}, count, placement::in_place),
                             {.edit = spoil}));
        ASSERT_TRUE(is_right(interleaved(precision, kind::real_backward, n, count), {.edit = spoil}));
      }
    }
  }
}

// Pairing two real transforms as one complex one would fail this.
TEST(IgnoredValues, NanInAnotherBatchEntry) {
  constexpr int count = 19;
  const auto spoil = [](Values& input) {
    for (const int entry : {2, 5, count - 1}) input[input.size() / count * entry + 1] = nan;
  };
  for_each_transform([&](precision precision, kind kind) {
    for (const Lengths& lengths :
         std::vector<Lengths>{{3}, {8}, {15}, {37}, {48}, {75}, {256}, {6, 5}, {4, 9, 8}}) {
      ASSERT_TRUE(is_right(dense(precision, kind, lengths, count), {.edit = spoil}));
      ASSERT_TRUE(is_right(interleaved(precision, kind, lengths.back(), count), {.edit = spoil}));
    }
  });
}

}  // namespace
}  // namespace anyfft::verify
