// Convolutions, short-time transforms and a problem's loads and stores, against direct sums.
#include "verify/jobs.hpp"

#include <cmath>
#include <numbers>

#include "conformance/conformance.hpp"

namespace anyfft::verify {
namespace {

using Floats = std::vector<float>;

testing::AssertionResult is_right_job(const AnyJob& job, const Settings& settings = {}) {
  if (!target().takes(definition_of(job).precision))
    return refuses("precision", [&] { plan_job(job, target().options()); }, errc::unsupported);
  return passes(check_job(target(), job, settings));
}

template <class Draw>
void expect_right_jobs(int count, std::uint64_t seed, const Draw& draw) {
  Random random(seed + GTEST_FLAG_GET(random_seed));
  for (int i = 0; i < count; ++i) {
    const Settings settings{i % 3 == 0 ? Position::misaligned : Position::aligned, i % 2 == 0};
    ASSERT_TRUE(is_right_job(draw(random, i % 8 == 0 ? 30000 : 2000), settings)) << "case " << i;
  }
}

// On packed single-precision arrays.
Floats computed(const AnyJob& job, const Floats& input, const Floats& filter = {}) {
  const plan bare = plan_job(job, target().options());
  const JobArray out = definition_of(job).out;
  Floats reals(out.size() * (out.complex ? 2 : 1));
  const std::size_t out_size = reals.size();
  for (const Floats* each : {&input, &filter}) reals.insert(reals.end(), each->begin(), each->end());
  plan whole = bare;
  target().lend(std::as_writable_bytes(std::span(reals)), [&](std::byte* memory, void* stream) {
    const auto at = [&](std::size_t i) { return static_cast<void*>(memory + i * sizeof(float)); };
    if (!filter.empty()) whole = bare.with_filter(at(out_size + input.size()), nullptr, {stream});
    whole.execute(at(out_size), at(0), {stream});
  });
  reals.resize(out_size);
  return reals;
}

testing::AssertionResult is_near(const Floats& actual, const Floats& expected) {
  const auto close = [](float a, float b) { return std::abs(a - b) <= 2e-5; };
  if (std::ranges::equal(actual, expected, close)) return testing::AssertionSuccess();
  return testing::AssertionFailure() << testing::PrintToString(actual);
}

std::vector<double> hann(int length) {
  std::vector<double> window(length);
  for (int j = 0; j < length; ++j) window[j] = 0.5 - std::cos(2 * std::numbers::pi * j / length) / 2;
  return window;
}

TEST(RandomJobs, Convolutions) { expect_right_jobs(200, 1, random_convolution); }
TEST(RandomJobs, ShortTimeTransforms) { expect_right_jobs(120, 2, random_stft); }
TEST(RandomJobs, PaddedCroppedCentredAndConverted) { expect_right_jobs(200, 3, random_padded_problem); }

TEST(Convolution, OneSignalIsBroadcastOverTwoFilters) {
  const convolution job{
      .precision = precision::f32, .in = {{4}}, .filter = {{2, 2}}, .mode = convolution_mode::same};
  EXPECT_EQ(plan(job, target().options()).out_layout(), (layout{{2, 4}, {4, 1}}));
  EXPECT_TRUE(is_near(computed(job, {1, 2, 3, 4}, {1, 1, 1, -1}), {1, 3, 5, 7, 1, 1, 1, 1}));
}

TEST(Convolution, EachModeKeepsItsResults) {
  convolution job{.precision = precision::f32, .in = {{4}}, .filter = {{3}}};
  const auto in_mode = [&](convolution_mode mode) {
    job.mode = mode;
    return computed(job, {1, 2, 3, 4}, {1, 0, -2});
  };
  EXPECT_TRUE(is_near(in_mode(convolution_mode::full), {1, 2, 1, 0, -6, -8}));
  EXPECT_TRUE(is_near(in_mode(convolution_mode::same), {2, 1, 0, -6}));
  EXPECT_TRUE(is_near(in_mode(convolution_mode::valid), {1, 0}));
  EXPECT_TRUE(is_near(in_mode(convolution_mode::causal), {1, 2, 1, 0}));
  EXPECT_TRUE(is_near(in_mode(convolution_mode::circular), {-5, -6, 1, 0}));
  job.correlate = true;
  EXPECT_TRUE(is_near(in_mode(convolution_mode::full), {-2, -4, -5, -6, 3, 4}));
  EXPECT_TRUE(is_near(in_mode(convolution_mode::circular), {-5, -6, 1, 0}));
}

TEST(Convolution, TheBenchmarksShapes) {
  constexpr precision f32 = precision::f32;
  for (const std::int64_t n : {1024, 16384, 131072}) {
    const std::int64_t rows = n == 1024 ? 5 : 2;
    EXPECT_TRUE(is_right_job(convolution{
        .precision = f32, .in = {{rows, 2, n}}, .filter = {{2, n}}, .mode = convolution_mode::causal}));
  }
  EXPECT_TRUE(is_right_job(convolution{.precision = f32,
                                       .rank = 2,
                                       .in = {{2, 270, 480}},
                                       .filter = {{31, 31}},
                                       .mode = convolution_mode::same}));
  EXPECT_TRUE(is_right_job(
      convolution{.precision = f32, .in = {{300001}}, .filter = {{257}}, .mode = convolution_mode::same}));
  EXPECT_TRUE(is_right_job(convolution{.rank = 3,
                                       .in = {{32, 32, 64}},
                                       .filter = {{32, 32, 33}},
                                       .mode = convolution_mode::circular,
                                       .filter_form = filter_form::real_table}));
}

TEST(Stft, TheBenchmarksShapes) {
  for (const auto& [width, hop] : {std::pair(400, 160), std::pair(2048, 512)}) {
    EXPECT_TRUE(is_right_job(stft{.precision = precision::f32,
                                  .in = {{3, 48000}},
                                  .window = hann(width),
                                  .hop = hop,
                                  .spectrum = spectrum::power}));
  }
}

TEST(Stft, ASignalThatIsNoWholeNumberOfHopsComesBackWhole) {
  Random random(1);
  Floats signal(5119);
  for (float& sample : signal) sample = static_cast<float>(random.real());
  for (const centring centring : {centring::zeros, centring::reflect}) {
    stft job{
        .precision = precision::f32, .in = {{5119}}, .window = hann(4096), .hop = 1024, .centring = centring};
    const Floats spectra = computed(job, signal);
    job.in = plan(job, target().options()).out_layout();
    EXPECT_EQ(job.in.shape, (Lengths{5, 2049}));
    job.inverse = true;
    job.out.shape = {5119};
    EXPECT_TRUE(is_near(computed(job, spectra), signal));
  }
}

TEST(Stft, ReflectsAboutTheEndSamples) {
  const stft job{.precision = precision::f32,
                 .in = {{3}},
                 .window = {1, 0, 0, 0, 10},
                 .hop = 2,
                 .centring = centring::reflect};
  const Floats bins = computed(job, {1, 2, 3});  // The frames are 3 2 1 2 3 and 1 2 3 2 1.
  EXPECT_TRUE(is_near({bins.at(0), bins.at(6)}, {33, 11}));
}

TEST(Centred, ACroppedSpectrumKeepsTheLowestFrequencies) {
  const problem job =
      dense({.precision = precision::f32, .in_lengths = {2}, .out_lengths = {3}, .centred = true}, {4});
  EXPECT_TRUE(is_near(computed(job, {1, 0, 2, 0}), {1, 2, 3, 0, 1, -2}));
}

// Each pair is a float's bits, and those that it is stored as.
using Roundings = std::vector<std::pair<std::uint32_t, std::uint16_t>>;

// Through transforms of length 1, there and back.
void expect_roundings(data_type type, const Roundings& roundings) {
  constexpr std::size_t count = 16;
  struct {
    std::array<std::uint32_t, 2 * count> floats;
    std::array<std::uint16_t, 2 * count> stored, copied;
  } arrays{};
  for (std::size_t i = 0; i < roundings.size(); ++i) arrays.floats.at(2 * i) = roundings[i].first;
  const problem narrowing = dense({.precision = precision::f32, .store = {type}}, {1}, count);
  const problem copying = dense({.precision = precision::f32, .load = {type}, .store = {type}}, {1}, count);
  const plan narrow(narrowing, target().options()), copy(copying, target().options());
  target().lend(std::as_writable_bytes(std::span(&arrays, 1)), [&](std::byte* memory, void* stream) {
    auto* const there = reinterpret_cast<decltype(arrays)*>(memory);
    narrow.execute(static_cast<void*>(&there->floats), static_cast<void*>(&there->stored), {stream});
    copy.execute(static_cast<void*>(&there->stored), static_cast<void*>(&there->copied), {stream});
  });
  for (std::size_t i = 0; i < roundings.size(); ++i) {
    EXPECT_EQ(arrays.stored.at(2 * i), roundings[i].second) << std::hex << roundings[i].first;
    EXPECT_EQ(arrays.copied.at(2 * i), roundings[i].second) << std::hex << roundings[i].first;
  }
}

// Two ties, just above one, the largest number, overflow, an infinity, and the least numbers.
TEST(DataTypes, RoundToTheNearestEven) {
  expect_roundings(data_type::f16, {{0x3f801000, 0x3c00},
                                    {0x3f803000, 0x3c02},
                                    {0x3f801001, 0x3c01},
                                    {0x477fefff, 0x7bff},
                                    {0x477ff000, 0x7c00},
                                    {0xff800000, 0xfc00},
                                    {0x33800000, 0x0001},
                                    {0x33000001, 0x0001},
                                    {0x387fe000, 0x0400}});
  expect_roundings(data_type::bf16, {{0x3f808000, 0x3f80},
                                     {0x3f818000, 0x3f82},
                                     {0x3f808001, 0x3f81},
                                     {0x7f7f7fff, 0x7f7f},
                                     {0x7f7f8000, 0x7f80},
                                     {0xff800000, 0xff80}});
}

TEST(DataTypes, AtEachSortOfLength) {
  for (const data_type type : {data_type::f16, data_type::bf16}) {
    for (const Lengths& lengths : {Lengths{256}, {1009}, {65536}, {48, 40}}) {
      const kind kind = type == data_type::f16 ? kind::forward : kind::real_forward;
      EXPECT_TRUE(is_right_job(
          dense({.precision = precision::f32, .kind = kind, .load = {type}, .store = {type}}, lengths, 3)));
    }
  }
}

}  // namespace
}  // namespace anyfft::verify
