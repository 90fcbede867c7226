// The manual's samples of jobs.
#include <gtest/gtest.h>

#include <anyfft/anyfft.hpp>
#include <cmath>
#include <numbers>

namespace {

using namespace anyfft;
constexpr double pi = std::numbers::pi;

TEST(Samples, Convolution) {
  const std::vector<float> images(8 * 480 * 640, 1), kernel(31 * 31, 2);
  std::vector<float> blurred(images.size());
  const convolution job{.precision = precision::f32,
                        .rank = 2,
                        .in = {{8, 480, 640}},
                        .filter = {{31, 31}},
                        .mode = convolution_mode::same};
  const plan blur = plan(job).with_filter(kernel.data());
  blur.execute(images.data(), blurred.data());
  EXPECT_NEAR(blurred.back(), 2 * 16 * 16, 1e-2);
  EXPECT_NEAR(blurred[100 * 640 + 100], 2 * 31 * 31, 1e-2);
}

TEST(Samples, Poisson) {
  std::vector<double> source(64 * 64), potential(64 * 64);
  for (int i = 0; i < 64 * 64; ++i) source[i] = std::cos(2 * pi * 3 * (i % 64) / 64);
  std::vector<double> table(64 * 33);
  for (int i = 1; i < 64 * 33; ++i) {
    const int kx = i % 33, ky = std::min(i / 33, 64 - i / 33);
    table[i] = -1.0 / (kx * kx + ky * ky);
  }
  const convolution job{.rank = 2,
                        .in = {{64, 64}},
                        .filter = {{64, 33}},
                        .mode = convolution_mode::circular,
                        .filter_form = filter_form::real_table};
  plan(job).with_filter(table.data()).execute(source.data(), potential.data());
  EXPECT_NEAR(potential[0], -1.0 / 9, 1e-14);
}

TEST(Samples, SpectrogramAndInverse) {
  std::vector<double> hann(400);
  for (int j = 0; j < 400; ++j) hann[j] = std::pow(std::sin(pi * j / 400), 2);
  const std::vector<std::int16_t> samples(2 * 16000, 16384);
  const plan spectrogram(stft{.precision = precision::f32,
                              .in = {{2, 16000}},
                              .window = hann,
                              .hop = 160,
                              .spectrum = spectrum::power,
                              .scale = 1.0 / 32768,
                              .load = {data_type::i16}});
  std::vector<float> power(2 * 98 * 201);  // spectrogram.out_layout().shape is {2, 98, 201}.
  spectrogram.execute(samples.data(), power.data());
  EXPECT_EQ(spectrogram.out_layout().shape, (std::vector<std::int64_t>{2, 98, 201}));
  EXPECT_NEAR(power[0], 100 * 100, 0.1);

  stft job{.in = {{5119}}, .window = hann, .hop = 100, .centring = centring::reflect};
  const plan analysis(job);
  job.inverse = true;
  job.out = job.in;
  job.in = analysis.out_layout();
  const plan synthesis(job);
  std::vector<double> signal(5119, 3), again(5119);
  std::vector<std::complex<double>> bins(52 * 201);
  analysis.execute(signal.data(), bins.data());
  synthesis.execute(bins.data(), again.data());
  EXPECT_NEAR(again.back(), 3, 1e-12);
}

TEST(Samples, PaddedCroppedAndCentred) {
  const std::vector<std::complex<double>> pupil(64 * 64, 1);
  std::vector<std::complex<double>> field(128 * 128);
  const plan zoom(dense({.in_lengths = {64, 64}, .out_lengths = {128, 128}, .centred = true}, {512, 512}));
  zoom.execute(pupil.data(), field.data());  // Bin (0, 0) is at row 64, column 64.
  EXPECT_NEAR(field[64 * 128 + 64].real(), 64 * 64, 1e-9);
}

TEST(Samples, HalfPrecision) {
  constexpr std::uint16_t one = 0x3c00, two_to_the_12 = 0x6c00;
  std::vector<std::uint16_t> in(2 * 4096 * 100, one), out(in.size());
  const problem halves{.precision = precision::f32, .load = {data_type::f16}, .store = {data_type::f16}};
  plan(dense(halves, {4096}, 100)).execute(in.data(), out.data());
  EXPECT_EQ(out[0], two_to_the_12);
}

TEST(Samples, OwnCode) {
  std::vector<float> samples(400 * 1000, 1), window(400, 0.5);
  std::vector<std::complex<float>> bins(201 * 1000);
  problem frames = dense(precision::f32, kind::real_forward, {400}, 1000);
  frames.load.source = "x *= static_cast<const float*>(user_data)[offset % 400];";
  frames.load.function = [](void* values, int64_t count, int64_t offset, int64_t stride, void* user_data) {
    for (int64_t j = 0; j < count; ++j)
      static_cast<float*>(values)[j] *= static_cast<const float*>(user_data)[(offset + j * stride) % 400];
  };
  plan(frames).execute(samples.data(), bins.data(), {.user_data = window.data()});
  EXPECT_NEAR(bins[201 * 999].real(), 200, 1e-3);
}

}  // namespace
