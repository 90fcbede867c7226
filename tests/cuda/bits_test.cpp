// Equal entries give equal bits, and so does every call, in batches that are large enough for every family of
// kernel, for chunks and for replayed graphs. tests/conformance has small ones.
#include "conformance/conformance.hpp"
#include "gpu/samples.hpp"
#include "support/sample.hpp"

namespace anyfft::verify {
namespace {

void expect_same_bits(const problem& problem) {
  const plan plan(problem, target().options());
  SCOPED_TRACE(describe(problem) + "\nby " + plan.recipe());
  const std::int64_t entries = batch_entries(problem);
  Sample sample(problem);
  const auto output = [&] {
    const Call call = sample.filled(entries);
    target().lend(call.block,
                  [&](std::byte* memory, void* stream) { execute(plan, call, memory, {stream}); });
    return sample.output();
  };
  const Bits first = output();
  EXPECT_TRUE(repeats(first, entries));
  for (int call = 0; call < 3; ++call) EXPECT_TRUE(output() == first);
}

TEST(SameBits, OfEveryFamily) {
  for (const problem& problem : kernel_samples()) expect_same_bits(problem);
}

TEST(SameBits, OfABatchInChunks) {
  expect_same_bits(dense(precision::f64, kind::real_backward, {256, 256}, 70));
}

// The parameter is the seed.
class SameBitsOfLargeBatches : public testing::TestWithParam<int> {};

TEST_P(SameBitsOfLargeBatches, OfRandomLengths) {
  Random random(GetParam());
  for_each_transform([&](precision precision, kind kind) {
    const std::int64_t n = random.log_uniform(2, 3000), rows = random.log_uniform(3, 1000000 / n);
    expect_same_bits(random.one_in(3) ? interleaved(precision, kind, n, rows)
                                      : dense(precision, kind, {n}, rows));
    expect_same_bits(dense_r2r(precision, r2r_kinds.at(random.bits() % r2r_kinds.size()), {n}, rows));
  });
}

INSTANTIATE_TEST_SUITE_P(Seed, SameBitsOfLargeBatches, testing::Range(0, 8));

}  // namespace
}  // namespace anyfft::verify
