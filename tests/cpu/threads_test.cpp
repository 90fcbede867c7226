// Plans for several threads. tests/guest has the pool, and how the count is chosen.
#include <gtest/gtest.h>

#include <anyfft/anyfft.hpp>

#include "cpu/engine.hpp"
#include "cpu/memory.hpp"
#include "os/thread_count.hpp"
#include "support/expect.hpp"
#include "verify/problems.hpp"

namespace anyfft::verify {
namespace {

using namespace detail::cpu;

// Past threads_for(), so that a small machine runs the plans of a large one.
Verdict check_on(int threads, const problem& request) {
  const detail::Problem problem = detail::validated(request);
  const auto executable = build(problem, {.threads = threads, .external_scratch = true});
  const auto real = static_cast<Bytes>(problem.real_bytes());
  const auto run = [&](const Call& call) {
    std::byte* const in = call.block.data() + problem.in_offset * real;
    std::byte* const out = call.block.data() + problem.out_offset * real;
    executable->run({in + call.in, in + (problem.split ? call.in_imag : call.in + real), out + call.out,
                     out + (problem.split ? call.out_imag : call.out + real)},
                    {.scratch = call.block.data() + call.scratch});
  };
  return check(run, request, {.external_scratch = true}, executable->scratch_bytes());
}

TEST(Threads, ManyGiveTheRightResult) {
  Random random(11);
  for (int trial = 0; trial < 60; ++trial) {
    const problem request =
        trial % 2 == 0 ? random_regular_problem(random, 30000) : random_irregular_problem(random, 5000);
    EXPECT_TRUE(passes(check_on(random.pick({2, 3, 16}), request)));
  }
}

TEST(Threads, ManyShareOneLine) {
  for (const std::int64_t length : {50000, 65537, 50021, 2 * 25013, 37 * 1400}) {
    EXPECT_TRUE(passes(check_on(5, dense(precision::f64, kind::backward, {length}, 1, placement::in_place))));
  }
  for (const kind each : {kind::real_forward, kind::real_backward}) {
    for (const std::int64_t length : {100000, 99225})
      EXPECT_TRUE(passes(check_on(5, dense(precision::f64, each, {length}))));
  }
}

TEST(Threads, SmallProblemsTakeOne) {
  const std::int64_t count = detail::os::min_threaded_bytes / (8 * 256);
  EXPECT_EQ(threads_for(dense(precision::f32, kind::forward, {256}, count - 1), 0), 1);
  EXPECT_EQ(threads_for(dense(precision::f32, kind::forward, {256}, count), 2),
            std::min(2, detail::os::usable_cpus()));
}

}  // namespace
}  // namespace anyfft::verify
