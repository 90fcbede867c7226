// A result's bits depend on the problem and on the entry's own input, and on nothing else.
#include "conformance/conformance.hpp"
#include "support/sample.hpp"

namespace anyfft::verify {
namespace {

Bits output_of(const plan& plan, Sample& sample, const Call& call) {
  target().lend(call.block, [&](std::byte* memory, void* stream) { execute(plan, call, memory, {stream}); });
  return sample.output();
}

void expect_equal_entries(const problem& problem) {
  const std::int64_t entries = batch_entries(problem);
  if (entries == 1 || !target().takes(problem.precision)) return;
  Sample sample(problem);
  const Call call = sample.filled(entries);
  if (!repeats(sample.input(), entries)) return;  // The entries overlap.
  const plan plan(problem, target().options());
  ASSERT_TRUE(repeats(output_of(plan, sample, call), entries)) << describe(problem) << '\n' << plan.recipe();
}

// 19 leaves a remainder in every width of vector.
TEST(EqualEntries, InShortRowsAndColumns) {
  for_each_transform([](precision precision, kind kind) {
    for (const std::int64_t n : {2, 5, 7, 11, 12, 13, 14, 22, 25, 26, 31, 32, 46, 62, 75}) {
      expect_equal_entries(dense(precision, kind, {n}, 19, placements.at(n % 3 == 1 ? 1 : 0)));
      expect_equal_entries(interleaved(precision, kind, n, 19));
    }
  });
}

// Large enough to be cut into blocks. The counts leave a last block of every small size.
TEST(EqualEntries, InBlocksOfTiles) {
  for_each_transform([](precision precision, kind kind) {
    for (const std::int64_t count : {513, 1026}) expect_equal_entries(dense(precision, kind, {2, 14}, count));
    for (const std::int64_t count : {257, 258, 261}) {
      const std::int64_t row = kind == kind::forward || kind == kind::backward ? 8 : 14;
      expect_equal_entries(
          {precision,
           kind,
           {{2, 7 * row * count, 7 * row * count}, {7, row * count, row * count}, {row, count, count}},
           {{count, 1, 1}}});
    }
  });
}

// The parameter is the seed. --gtest_random_seed=N moves them all, to explore further.
class RandomBits : public testing::TestWithParam<int> {
 protected:
  template <class Visit>
  static void for_random_problems(int count, const Visit& visit) {
    Random random(GetParam() + 1000 * GTEST_FLAG_GET(random_seed));
    for (int i = 0; i < count && !HasFatalFailure(); ++i) {
      const auto make = random.pick({random_regular_problem, random_irregular_problem, random_r2r_problem});
      visit(make(random, i % 10 == 0 ? 100000 : 5000));
    }
  }
};

TEST_P(RandomBits, EqualEntries) { for_random_problems(100, expect_equal_entries); }

TEST_P(RandomBits, SameFromEveryPlanCallAndAlignment) {
  for_random_problems(25, [](const problem& problem) {
    if (!target().takes(problem.precision)) return;
    Sample sample(problem), shifted(problem, 3);
    const plan first(problem, target().options());
    const Bits expected = output_of(first, sample, sample.filled());
    ASSERT_TRUE(output_of(first, shifted, shifted.filled()) == expected) << describe(problem);
    clear_plan_cache();
    ASSERT_TRUE(output_of(plan(problem, target().options()), sample, sample.filled()) == expected)
        << describe(problem);
  });
}

INSTANTIATE_TEST_SUITE_P(Seed, RandomBits, testing::Range(0, 2));

}  // namespace
}  // namespace anyfft::verify
