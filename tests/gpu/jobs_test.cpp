// Jobs: how they are planned, and the planner and the kernel together against direct sums.
#include <bit>
#include <cmath>

#include "gpu/devices.hpp"
#include "gpu/emulator.hpp"
#include "gpu/operands.hpp"
#include "gpu/plan/schedule.hpp"
#include "gpu/samples.hpp"
#include "support/expect.hpp"

namespace anyfft::verify {
namespace {

namespace gpu = detail::gpu;

std::size_t passes_of(const AnyJob& job, const Limits& limits = h100) {
  return gpu::plan(problem_of(job), limits).passes.size();
}

// The larger ones are for a device so small that they take several passes, in chunks.
template <class Draw>
void expect_right_jobs(int count, std::uint64_t seed, const Draw& draw) {
  Random random(seed + GTEST_FLAG_GET(random_seed));
  Limits short_of_scratch = tiny;
  short_of_scratch.scratch_bytes = 1 << 16;
  for (int i = 0; i < cases(count); ++i) {
    auto job = draw(random, i % 4 == 0 ? 40000 : 2000);
    job.load = {job.load.type};
    job.store = {job.store.type};
    const Limits limits = random.pick({i % 4 == 0 ? tiny_clusters : h100, tiny, short_of_scratch});
    const Position position = i % 3 == 0 ? Position::misaligned : Position::aligned;
    ASSERT_TRUE(passes(check_emulated_job(job, limits, {position}))) << "case " << i;
  }
}

TEST(EmulatedJobs, EveryFamily) {
  for (const AnyJob& job : job_samples()) EXPECT_TRUE(passes(check_emulated_job(job, h100)));
}

TEST(EmulatedJobs, Convolutions) { expect_right_jobs(240, 1, random_convolution); }
TEST(EmulatedJobs, ShortTimeTransforms) { expect_right_jobs(120, 2, random_stft); }
TEST(EmulatedJobs, PaddedCroppedCentredAndConverted) { expect_right_jobs(200, 3, random_padded_problem); }

// By two factors and by three, with an awkward first one, and in two steps.
TEST(EmulatedJobs, LongConvolutions) {
  for (const signal_domain domain : {signal_domain::real, signal_domain::complex}) {
    for (const std::int64_t n : {16384, 10125, 37 * 256, 5003, 1 << 19}) {
      if (n == 1 << 19 && domain == signal_domain::complex) continue;
      const convolution job{.domain = domain,
                            .in = {{n < 20000 ? 2 : 1, n}},
                            .filter = {{n < 20000 ? 2 : 1, 50}},
                            .mode = convolution_mode::circular};
      EXPECT_GE(passes_of(job, tiny), n == 1 << 19 ? 5 : 3);
      EXPECT_TRUE(passes(check_emulated_job(job, tiny)));
    }
    const convolution blocks{
        .domain = domain, .in = {{50000}}, .filter = {{2500}}, .mode = convolution_mode::same};
    EXPECT_TRUE(passes(check_emulated_job(blocks, tiny)));
  }
}

TEST(EmulatedJobs, LongFrames) {
  stft job{.in = {{2, 20000}},
           .window = std::vector<double>(6000, 0.5),
           .hop = 2500,
           .length = 8192,
           .centring = centring::reflect,
           .spectrum = spectrum::power};
  EXPECT_GT(passes_of(job, tiny), 1);
  EXPECT_TRUE(passes(check_emulated_job(job, tiny)));
  job.inverse = true;
  job.spectrum = spectrum::bins;
  job.in = {{2, 4, 4097}};
  EXPECT_TRUE(passes(check_emulated_job(job, tiny)));
}

TEST(Planner, DoesAWholeJobInAsFewPassesAsItsTransforms) {
  constexpr precision f32 = precision::f32;
  const auto causal = [](std::int64_t n) {
    return convolution{
        .precision = f32, .in = {{64, 64, n}}, .filter = {{64, n}}, .mode = convolution_mode::causal};
  };
  EXPECT_EQ(passes_of(causal(1000)), 1);
  EXPECT_EQ(passes_of(causal(100000)), 3);
  EXPECT_EQ(passes_of(convolution{.precision = f32, .in = {{50'000'000}}, .filter = {{300}}}), 1);
  EXPECT_EQ(passes_of(convolution{.precision = f32, .rank = 2, .in = {{9, 700, 900}}, .filter = {{15, 15}}}),
            3);
  EXPECT_EQ(passes_of(stft{.precision = f32,
                           .in = {{99, 500000}},
                           .window = std::vector<double>(512, 1),
                           .hop = 100,
                           .spectrum = spectrum::power}),
            1);
  EXPECT_EQ(passes_of(dense({.precision = f32,
                             .in_lengths = {700},
                             .centred = true,
                             .load = {data_type::f16},
                             .store = {data_type::bf16}},
                            {1024}, 9999)),
            1);
}

// A float halfway between two halves goes to the even one, and any other to the nearer.
TEST(Halves, RoundToTheNearest) {
  for (unsigned bits = 0; bits < 0x7c00; ++bits) {
    const float value = gpu::from_f16(bits), next = bits == 0x7bff ? 65536 : gpu::from_f16(bits + 1);
    const int exponent = static_cast<int>(bits >> 10);
    ASSERT_EQ(value, std::ldexp(static_cast<float>(bits % 1024 + (exponent > 0 ? 1024 : 0)),
                                std::max(exponent, 1) - 25));
    ASSERT_EQ(gpu::to_f16(gpu::from_f16(bits | 0x8000)), bits | 0x8000);
    const float middle = (value + next) / 2;
    ASSERT_EQ(gpu::to_f16(middle), bits + bits % 2);
    ASSERT_EQ(gpu::to_f16(std::nextafter(middle, value)), bits);
    ASSERT_EQ(gpu::to_f16(std::nextafter(middle, next)), bits + 1);
    ASSERT_EQ(gpu::to_bf16(std::bit_cast<float>(bits << 16 | 0x8000)), bits + bits % 2);
  }
  EXPECT_EQ(gpu::from_f16(gpu::to_f16(-INFINITY)), -INFINITY);
  EXPECT_TRUE(std::isnan(gpu::from_f16(gpu::to_f16(NAN))));
  EXPECT_TRUE(std::isnan(std::bit_cast<float>(gpu::to_bf16(std::bit_cast<float>(0x7f800001U)) << 16)));
}

}  // namespace
}  // namespace anyfft::verify
