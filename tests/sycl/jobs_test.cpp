// Jobs through SYCL's kernel compiler. That takes about a second for each pass, so these are a selection.
#include "conformance/conformance.hpp"
#include "gpu/samples.hpp"

namespace anyfft::verify {
namespace {

TEST(CompiledJobs, EveryFamily) {
  for (const AnyJob& job : job_samples()) EXPECT_TRUE(passes(check_job(target(), job)));
}

TEST(CompiledJobs, ASmallBlockOfReals) {
  EXPECT_TRUE(is_right(dense_r2r(precision::f32, r2r_kind::dct2, {8, 6}, 301)));
}

TEST(CompiledJobs, SomeAtRandom) {
  Random random(1 + GTEST_FLAG_GET(random_seed));
  const auto expect_right = [&](const AnyJob& job) {
    EXPECT_TRUE(passes(check_job(target(), job, {Position::misaligned, random.one_in(2)})));
  };
  for (int i = 0; i < 2; ++i) {
    expect_right(random_convolution(random, 2000));
    expect_right(random_stft(random, 2000));
    expect_right(random_padded_problem(random, 2000));
  }
}

TEST(CompiledJobs, TakeTheCallersCode) {
  const transfer code = weighing(precision::f32, false);
  EXPECT_TRUE(passes(check_job(
      target(),
      convolution{
          .precision = precision::f32, .in = {{3, 500}}, .filter = {{9}}, .load = code, .store = code})));
}

TEST(CompiledJobs, NameTheCodeThatDoesNotCompile) {
  const problem job =
      dense({.precision = precision::f32, .load = {.source = "x *= 2;"}, .store = {.source = "x = y;"}}, {4});
  EXPECT_TRUE(refuses("store.source", [&] { const plan made(job, target().options()); }));
}

}  // namespace
}  // namespace anyfft::verify
