// What the CPU engine promises of jobs beyond the conformance tests.
#include "verify/jobs.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <atomic>

#include "api/plan.hpp"
#include "core/job.hpp"
#include "support/expect.hpp"

namespace anyfft::verify {
namespace {

using Block = std::vector<std::byte>;

// Each array is copied to an allocation of its own size, so that a sanitizer sees any access beyond it. The
// thread count is taken as it is, so that a small machine runs the plans of a large one.
void run_apart(const detail::Plan& plan, const JobCall& call) {
  const detail::Problem problem = detail::validated(plan.request, engine::cpu);
  std::byte* const block = call.block.data();
  const auto array = [](const std::byte* pointer) {
    return anyfft_array{pointer, nullptr, detail::holds<void>};
  };
  Block filter(plan.preparation ? plan.job->filter.value_or(detail::Filter{}).bytes : 0);
  if (plan.preparation)
    plan.preparation->execute(array(block + call.filter), array(filter.data()), false, {});
  if (problem.in_place)
    return plan.execute(array(block + call.in), array(block + call.out), false,
                        {.user_data = block + call.user_data});

  const detail::Footprint &from = problem.in_footprint, &to = problem.out_footprint;
  const Block in(block + call.in + from.begin, block + call.in + from.end);
  Block out(block + call.out + to.begin, block + call.out + to.end);
  plan.execute(array(in.data() - from.begin), array(out.data() - to.begin), false,
               {.user_data = block + call.user_data}, filter.data());
  std::ranges::copy(out, block + call.out + to.begin);
}

void expect_right_with_the_same_bits(const detail::Request& job, int threads) {
  const detail::Plan alone(job, {.threads = 1}), shared(job, {.threads = threads});
  const auto run = [&](const JobCall& call) {
    JobCall copy = call;
    Block memory(call.block.begin(), call.block.end());
    copy.block = memory;
    run_apart(alone, copy);
    run_apart(shared, call);
    EXPECT_TRUE(std::ranges::equal(memory, call.block)) << shared.recipe;
  };
  EXPECT_TRUE(passes(check_job(run, job, {}, 0, 0))) << shared.recipe;
}

TEST(Jobs, HaveTheSameBitsOnAnyThreads) {
  Random random(19 + GTEST_FLAG_GET(random_seed));
  for (int i = 0; i < 25; ++i) {
    const std::int64_t points = i % 3 == 0 ? 100000 : 5000;
    const int threads = random.pick({2, 3, 16});
    expect_right_with_the_same_bits(random_convolution(random, points), threads);
    expect_right_with_the_same_bits(random_stft(random, points), threads);
    expect_right_with_the_same_bits(random_padded_problem(random, points), threads);
  }
}

TEST(Jobs, ThreadsShareOneLineOrOneVolume) {
  expect_right_with_the_same_bits(convolution{.in = {{100000}}, .filter = {{90000}}}, 5);
  expect_right_with_the_same_bits(convolution{.rank = 3, .in = {{40, 50, 60}}, .filter = {{3, 4, 5}}}, 5);
  expect_right_with_the_same_bits(
      dense({.kind = kind::real_backward, .in_lengths = {20, 20, 11}, .centred = true}, {48, 48, 48}, 2), 5);
}

TEST(Jobs, EqualEntriesOfABatchGetEqualBits) {
  for (const std::size_t rank : {1, 2}) {
    constexpr std::int64_t count = 37;
    const plan bare(convolution{.rank = rank, .in = {{count, 6, 10}, {0, 10, 1}}, .filter = {{6, 3}}});
    Random random(rank);
    std::vector<double> in(60), out(count * bare.out_layout().strides[0]);
    for (double& each : in) each = random.real();
    bare.with_filter(in.data()).execute(in.data(), out.data());
    EXPECT_TRUE(std::equal(out.begin() + std::ssize(out) / count, out.end(), out.begin()));
  }
}

TEST(Jobs, StoreCodeSeesEachElementOnce) {
  convolution job{.in = {{3, 50000}}, .filter = {{20}}, .mode = convolution_mode::same};
  job.store.function = [](void* /*values*/, std::int64_t count, std::int64_t offset, std::int64_t stride,
                          void* visits) {
    for (std::int64_t j = 0; j < count; ++j) ++static_cast<std::atomic<int>*>(visits)[offset + j * stride];
  };
  std::vector<double> in(150000), out(150000);
  std::vector<std::atomic<int>> visits(150000);
  plan(job).with_filter(in.data()).execute(in.data(), out.data(), {.user_data = visits.data()});
  EXPECT_TRUE(std::ranges::all_of(visits, [](const std::atomic<int>& each) { return each == 1; }));
}

}  // namespace
}  // namespace anyfft::verify
