// The bits of a result do not depend on the number of threads, or on which of them does what.
#include <gtest/gtest.h>

#include <anyfft/anyfft.hpp>

#include "cpu/engine.hpp"
#include "cpu/threads.hpp"
#include "cpu/thresholds.hpp"
#include "support/sample.hpp"

namespace anyfft::verify {
namespace {

using namespace detail::cpu;

// Past threads_for(), so that a small machine runs the plans of a large one.
void expect_same_bits(const problem& request, std::initializer_list<int> thread_counts) {
  const detail::Problem problem = detail::validated(request);
  const auto real = static_cast<Bytes>(problem.real_bytes());
  Sample sample(request);
  const auto output = [&](const detail::Executable& executable) {
    const Call call = sample.filled();
    std::byte* const block = call.block.data();
    const Bytes in = problem.in_offset * real, out = problem.out_offset * real;
    executable.run({block + (in + call.in), block + (in + call.in_imag), block + (out + call.out),
                    block + (out + call.out_imag)},
                   {});
    return sample.output();
  };
  const Bits expected = output(*build(problem, {.threads = 1}));
  for (const int threads : thread_counts) {
    const auto executable = build(problem, {.threads = threads});
    SCOPED_TRACE(describe(request) + "\n" + executable->recipe());
    EXPECT_TRUE(output(*executable) == expected);
    parallel_for(2, 2, [&](std::int64_t begin, std::int64_t /*end*/, int /*slot*/) {
      if (begin == 0) {
        EXPECT_TRUE(output(*executable) == expected) << "with the pool busy";
      }
    });
  }
}

TEST(SameBits, OnRandomProblems) {
  Random random(14 + GTEST_FLAG_GET(random_seed));
  for (int i = 0; i < 150; ++i) {
    const auto make = random.pick({random_regular_problem, random_irregular_problem, random_r2r_problem});
    expect_same_bits(make(random, i % 3 == 0 ? 100000 : 10000), {random.pick({2, 3, 5, 16})});
  }
}

TEST(SameBits, OnShortRealRows) {
  for (const kind each : {kind::real_forward, kind::real_backward})
    expect_same_bits(dense(precision::f64, each, {22}, 5001), {2, 3});
}

// The blocks of a batch are as narrow as threads and the remainder make them.
TEST(SameBits, OnARealBackwardBatchInTheLanes) {
  for (const std::int64_t count : {257, 300, 515}) {
    expect_same_bits({precision::f32,
                      kind::real_backward,
                      {{2, 56 * count, 98 * count}, {7, 8 * count, 14 * count}, {14, count, count}},
                      {{count, 1, 1}}},
                     {2, 16});
  }
}

// One sweep, two with stored roots and with roots that are made on the way, and the methods for large primes.
TEST(SameBits, WhenThreadsShareOneLine) {
  for (const std::int64_t length : {50000, 50625, 65536, 100000, 65537, 50021, 2 * 25013, 37 * 1400})
    expect_same_bits(dense(precision::f64, kind::backward, {length}, 1, placements.at(length % 2)), {5});
  expect_same_bits(dense(precision::f64, kind::forward, {max_tabled_bytes() / 16 * 5 / 4}), {3, 16});
  for (const kind each : {kind::real_forward, kind::real_backward}) {
    for (const std::int64_t length : {Bytes{100000}, Bytes{99225}, max_tabled_bytes() / 8 * 5 / 4})
      expect_same_bits(dense(precision::f64, each, {length}), {5});
  }
  for (const r2r_kind each : {r2r_kind::dct2, r2r_kind::dst3, r2r_kind::dct4})
    expect_same_bits({.kind = kind::real_to_real, .axes = {{100000}}, .r2r_kinds = {each}}, {5});
}

}  // namespace
}  // namespace anyfft::verify
