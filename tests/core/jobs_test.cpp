// What is refused of a job, and what it is lowered to.
#include <anyfft/anyfft.hpp>
#include <cmath>

#include "api/request.hpp"
#include "core/lowering.hpp"
#include "support/expect.hpp"

namespace anyfft::verify {
namespace {

using detail::lower, detail::Step;

// On every engine, whether or not it is here. The reason has the words of `cause`.
template <class Job>
testing::AssertionResult is_refused(const Job& job, std::string_view parameter, std::string_view cause) {
  for (const engine engine : {engine::cpu, engine::cuda, engine::sycl}) {
    if (auto result = refuses(parameter, [&] { const plan made(job, {engine}); }); !result) return result;
    if (std::string_view(anyfft_error_reason()).find(cause) == std::string_view::npos)
      return testing::AssertionFailure() << anyfft_error_message();
  }
  return testing::AssertionSuccess();
}

TEST(BadConvolution, Shapes) {
  EXPECT_TRUE(is_refused(convolution{.in = {{3, 8}}, .filter = {{2, 4}}}, "filter.shape",
                         "2 filters does not broadcast against one of 3"));
  EXPECT_TRUE(is_refused(convolution{.rank = 2, .in = {{3, 8}}, .filter = {{4}}}, "filter.shape",
                         "at least 2 dimensions"));
  EXPECT_TRUE(is_refused(convolution{.filter = {{4}}}, "in.shape", "at least 1 dimension"));
  EXPECT_TRUE(is_refused(convolution{.in = {{0, 8}}, .filter = {{4}}}, "in.shape", "at least 1"));
  EXPECT_TRUE(is_refused(convolution{.rank = 4, .in = {{2, 2, 2, 2}}, .filter = {{2, 2, 2, 2}}}, "rank",
                         "from 1 to 3"));
  EXPECT_TRUE(is_refused(convolution{.in = {{8}}, .filter = {{4}}, .out = {{8}}}, "out.shape",
                         "the result's is (11)"));
  for (const convolution_mode mode : {convolution_mode::valid, convolution_mode::circular})
    EXPECT_TRUE(is_refused(convolution{.in = {{4}}, .filter = {{5}}, .mode = mode}, "filter.shape",
                           "no longer than"));
}

TEST(BadConvolution, Tables) {
  convolution job{.in = {{8}}, .filter = {{8}}, .filter_form = filter_form::real_table};
  EXPECT_TRUE(is_refused(job, "mode", "must be circular"));
  job.mode = convolution_mode::circular;
  EXPECT_TRUE(is_refused(job, "filter.shape", "needs 5 factors"));
}

TEST(BadConvolution, Strides) {
  EXPECT_TRUE(is_refused(convolution{.in = {{2, 8}}, .filter = {{1}}, .out = {{2, 8}, {4, 1}}},
                         "out.strides[1]", "overlap"));
  EXPECT_TRUE(is_refused(convolution{.in = {{8}, {INT64_MAX}}, .filter = {{1}}}, "in.strides[0]", "64 bits"));
  EXPECT_TRUE(
      refuses("in.strides", [] { const plan made(convolution{.in = {{2, 8}, {1}}, .filter = {{1}}}); }));
}

TEST(BadConvolution, Sizes) {
  constexpr std::int64_t huge = std::int64_t{1} << 40;
  EXPECT_TRUE(is_refused(convolution{.in = {{huge, 1, 8}}, .filter = {{huge, 4}}}, "out.shape", "overflows"));
  EXPECT_TRUE(refuses(
      "axes", [] { const plan made(convolution{.in = {{huge}}, .filter = {{huge}}}); }, errc::out_of_memory));
}

TEST(BadConvolution, Calls) {
  std::vector<double> in(8, 1), taps(3, 1), out(10, 7);
  const plan bare(convolution{.in = {{8}}, .filter = {{3}}});
  EXPECT_TRUE(refuses("filter", [&] { bare.execute(in.data(), out.data()); }));
  EXPECT_TRUE(refuses("filter", [&] { (void)bare.with_filter(static_cast<double*>(nullptr)); }));
  EXPECT_TRUE(refuses("filter", [&] { (void)bare.with_filter(std::vector<float>(6).data()); }));
  std::vector<std::complex<double>> room(bare.filter_bytes());
  EXPECT_TRUE(refuses(
      "memory", [&] { (void)bare.with_filter(taps.data(), reinterpret_cast<double*>(room.data()) + 1); }));
  const plan whole = bare.with_filter(taps.data());
  EXPECT_TRUE(refuses("placement", [&] { whole.execute(out.data() + 2, out.data()); }));
  EXPECT_TRUE(refuses("out", [&] { whole.execute(in.data(), room.data()); }));
  EXPECT_EQ(out, std::vector<double>(10, 7));
  const plan plain(dense(precision::f64, kind::forward, {4}));
  EXPECT_TRUE(refuses("plan", [&] { (void)plain.with_filter(taps.data()); }));
  EXPECT_TRUE(refuses("plan", [&] { (void)plain.out_layout(); }));
}

TEST(Convolution, EachFilterHasItsOwnPlan) {
  const plan bare(convolution{.in = {{1}}, .filter = {{1}}});
  double tap = 2, in = 5, out = 0;
  const plan doubles = bare.with_filter(&tap);
  tap = 3;
  const plan triples = doubles.with_filter(&tap);
  doubles.execute(&in, &out);
  EXPECT_EQ(out, 10);
  triples.execute(&in, &out);
  EXPECT_EQ(out, 15);
}

TEST(BadStft, Frames) {
  const std::vector<double> window(4, 1);
  EXPECT_TRUE(is_refused(stft{.in = {{16}}, .window = window}, "hop", "is 0"));
  EXPECT_TRUE(is_refused(stft{.in = {{16}}, .hop = 1}, "window", "empty"));
  EXPECT_TRUE(is_refused(stft{.in = {{16}}, .window = {1, NAN}, .hop = 1}, "window", "not finite"));
  EXPECT_TRUE(is_refused(stft{.in = {{3}}, .window = window, .hop = 1}, "window", "only 3 samples"));
  EXPECT_TRUE(is_refused(stft{.in = {{16}}, .window = window, .hop = 1, .length = 3}, "length",
                         "at least the window's"));
  EXPECT_TRUE(is_refused(stft{.in = {{2}}, .window = window, .hop = 1, .centring = centring::reflect},
                         "centring", "reflects 2"));
  EXPECT_TRUE(is_refused(stft{.in = {{16}}, .out = {{7, 4}}, .window = window, .hop = 2}, "out.shape",
                         "the result's is (7, 3)"));
}

TEST(BadStft, Inverses) {
  stft job{.inverse = true, .in = {{5, 3}}, .window = {0, 0.5, 1, 0.5}, .hop = 2};
  EXPECT_TRUE(is_refused(job, "window", "sample 0 has a weight of 0"));
  job.centring = centring::zeros;
  EXPECT_EQ(plan(job).out_layout().shape, std::vector<std::int64_t>{8});
  job.out.shape = {11};
  EXPECT_TRUE(is_refused(job, "window", "sample 10 is in no frame"));
  job.out.shape = {};
  job.hop = 4;
  EXPECT_TRUE(is_refused(job, "window", "sample 2 has a weight of 0"));
  job.spectrum = spectrum::power;
  EXPECT_TRUE(is_refused(job, "spectrum", "no phases"));
  EXPECT_TRUE(is_refused(stft{.inverse = true, .in = {{5, 4}}, .window = {1, 1, 1, 1}, .hop = 2}, "in.shape",
                         "3 bins"));
}

TEST(BadOptions, OfAProblem) {
  constexpr precision f32 = precision::f32;
  EXPECT_TRUE(is_refused(problem{.axes = {{8}}, .in_lengths = {9}}, "in_lengths[0]", "from 1 to 8"));
  EXPECT_TRUE(is_refused(problem{.kind = kind::real_forward, .axes = {{8}}, .out_lengths = {6}},
                         "out_lengths[0]", "from 1 to 5"));
  EXPECT_TRUE(is_refused(problem{.axes = {{8}}, .placement = placement::in_place, .in_lengths = {4}},
                         "in_lengths", "in place"));
  EXPECT_TRUE(is_refused(problem{.axes = {{8, 1, 2}}, .placement = placement::in_place, .centred = true},
                         "placement", "different layouts"));
  EXPECT_TRUE(
      is_refused(problem{.axes = {{8}}, .storage = storage::split, .centred = true}, "storage", "split"));
  EXPECT_TRUE(is_refused(
      problem{.kind = kind::real_to_real, .axes = {{8}}, .r2r_kinds = {r2r_kind::dct2}, .centred = true},
      "centred", "real_to_real"));
  EXPECT_TRUE(is_refused(problem{.axes = {{8}}, .load = {data_type::f16}}, "load.type", "single precision"));
  EXPECT_TRUE(is_refused(problem{.precision = f32, .axes = {{8}}, .store = {data_type::i8}}, "store.type",
                         "only an input"));
  EXPECT_TRUE(is_refused(
      problem{.precision = f32, .axes = {{8}}, .placement = placement::in_place, .load = {data_type::f16}},
      "store.type", "differs"));
  EXPECT_TRUE(refuses("in_lengths", [] { validate({.axes = {{8}}, .in_lengths = {4, 4}}); }));
}

TEST(BadOptions, CodeForAnotherEngine) {
  problem job{.axes = {{8}}, .load = {.source = "x *= 2;"}};
  EXPECT_TRUE(refuses("load.function", [&] { const plan made(job); }));
  job.load = {};
  job.store.function = [](void*, std::int64_t, std::int64_t, std::int64_t, void*) {};
  EXPECT_TRUE(refuses("store.source", [&] { const plan made(job, {engine::cuda}); }));
}

TEST(BadOptions, ArraysOfAnotherDataType) {
  const plan samples(
      dense({.precision = precision::f32, .kind = kind::real_forward, .load = {data_type::i16}}, {4}));
  const std::vector<std::int16_t> in{1, 2, 3, 4};
  std::vector<std::complex<float>> out(3);
  EXPECT_TRUE(refuses("in", [&] { samples.execute(std::vector<float>(4).data(), out.data()); }));
  samples.execute(in.data(), out.data());
  EXPECT_EQ(out[0], 10.0F);
}

std::vector<Step> steps_of(const detail::Request& request) {
  return lower(detail::validated(request, engine::cpu)).steps;
}

TEST(JobLowering, OneAxisIsOneStep) {
  EXPECT_EQ(steps_of(convolution{.in = {{7, 1000}}, .filter = {{1000}}}).size(), 1);
  EXPECT_EQ(steps_of(stft{.in = {{7, 1000}}, .window = {1, 1}, .hop = 1, .spectrum = spectrum::power}).size(),
            1);
  EXPECT_EQ(steps_of(problem{.axes = {{64}}, .in_lengths = {9}, .out_lengths = {9}, .centred = true}).size(),
            1);
}

TEST(JobLowering, ALongSignalIsCutIntoBlocks) {
  const Step step = steps_of(convolution{.in = {{1 << 26}}, .filter = {{257}}}).at(0);
  EXPECT_LE(step.transform.value_or(detail::Transform{.length = 1 << 26}).length, 16384);
  EXPECT_GE(step.lengths.back(), 4096);
}

TEST(JobLowering, RowsOfPaddingAreNeverTransformed) {
  const auto steps = steps_of(
      convolution{.rank = 2, .in = {{100, 90}}, .filter = {{60, 5}}, .mode = convolution_mode::valid});
  ASSERT_EQ(steps.size(), 3);
  EXPECT_EQ(steps[0].lengths[0], 100);
  EXPECT_EQ(steps[2].lengths[0], 41);
}

}  // namespace
}  // namespace anyfft::verify
