// The manual's samples of the native API.
#include <gtest/gtest.h>

#include <anyfft/anyfft.hpp>
#include <numeric>

#include "verify/cuda.hpp"

namespace {

using Complex = std::complex<double>;

TEST(Samples, OneLine) {
  std::vector<double> image(480 * 640, 2);
  std::vector<Complex> spectrum(480 * 321);
  auto* const in = image.data();
  auto* const out = spectrum.data();
  anyfft::forward(in, out, {480, 640});                 // The pointers' types choose the transform.
  anyfft::backward(out, in, {480, 640}, 1.0 / 307200);  // With a scale.
  EXPECT_NEAR(out[0].real(), 2 * 307200, 1e-6);
  EXPECT_NEAR(image.back(), 2, 1e-12);
}

TEST(Samples, Plan) {
  const std::vector<float> samples(400 * 1000, 1);
  std::vector<std::complex<float>> bins(201 * 1000);
  using namespace anyfft;
  const plan frames(dense(precision::f32, kind::real_forward, {400}, 1000));  // 1,000 packed transforms.
  frames.execute(samples.data(), bins.data());
  EXPECT_NEAR(bins[201 * 999].real(), 400, 1e-3);
}

TEST(Samples, CosineInOneLine) {
  std::vector<float> pixels(64, 1), terms(64);
  anyfft::real_to_real(anyfft::r2r_kind::dct2, pixels.data(), terms.data(), {8, 8});
  EXPECT_NEAR(terms[0], 4 * 64, 1e-4);
}

TEST(Samples, AKindForEachAxis) {
  std::vector<double> grid(48 * 64);
  grid[5] = 3;
  using namespace anyfft;
  problem mixed = dense(precision::f64, kind::real_to_real, {48, 64}, 1, placement::in_place);
  mixed.r2r_kinds = {r2r_kind::dct2, r2r_kind::dst1};
  mixed.orthonormal = true;
  plan(mixed).execute(grid.data());
  EXPECT_NEAR(std::inner_product(grid.begin(), grid.end(), grid.begin(), 0.0), 9, 1e-12);
}

TEST(Samples, MiddleAxis) {
  std::vector<Complex> data(10 * 64 * 30, 1);
  const anyfft::plan middle({.kind = anyfft::kind::forward,
                             .axes = {{64, 30, 30}},
                             .batch = {{10, 1920, 1920}, {30, 1, 1}},
                             .placement = anyfft::placement::in_place});
  middle.execute(data.data());
  for (std::size_t i = 0; i < data.size(); ++i) ASSERT_LT(abs(data[i] - (i % 1920 < 30 ? 64.0 : 0)), 1e-12);
}

TEST(Samples, OverlappingFrames) {
  std::vector<double> signal(16000);
  signal[160 * 97] = 1;  // The first sample of the last frame.
  std::vector<Complex> bins(98 * 201);
  const anyfft::plan frames(
      {.kind = anyfft::kind::real_forward, .axes = {{400, 1, 1}}, .batch = {{98, 160, 201}}});
  frames.execute(signal.data(), bins.data());
  EXPECT_EQ(bins.front(), 0.0);
  EXPECT_LT(abs(bins.back() - 1.0), 1e-12);
}

TEST(Samples, PaddedRows) {
  std::vector<double> rows(480 * 642, 1);
  using namespace anyfft;
  const plan padded(dense(precision::f64, kind::real_forward, {480, 640}, 1, placement::in_place));
  padded.execute(rows.data());  // 480 rows of 642 reals become 480 rows of 321 bins.
  EXPECT_NEAR(rows[0], 307200, 1e-6);
}

TEST(Samples, SplitStorage) {
  std::vector<double> real(1000, 1), imag(1000, 2);
  const anyfft::plan parts(
      {.axes = {{1000}}, .placement = anyfft::placement::in_place, .storage = anyfft::storage::split});
  parts.execute(anyfft::split{real.data(), imag.data()});
  EXPECT_NEAR(real[0], 1000, 1e-9);
  EXPECT_NEAR(imag[0], 2000, 1e-9);
}

void on_device(const std::complex<float>* in, std::complex<float>* out, void* stream) {
  const anyfft::plan plan(anyfft::dense(anyfft::precision::f32, anyfft::kind::forward, {4096}, 1000),
                          {.engine = anyfft::engine::cuda});
  plan.execute(in, out, {.stream = stream});  // Device pointers. Returns when the work is in the stream.
}

TEST(Samples, Cuda) {
  using anyfft::verify::cu;
  try {
    anyfft::verify::cuda_driver();
  } catch (const std::runtime_error& failure) {
    GTEST_SKIP() << failure.what();
  }
  std::vector<std::complex<float>> host(4096 * 1000, 1);
  const std::size_t bytes = host.size() * sizeof host[0];
  const auto memory = anyfft::verify::device_memory(2 * bytes);
  auto* const in = reinterpret_cast<std::complex<float>*>(memory.get());
  cu("cuMemcpy", in, host.data(), bytes);
  on_device(in, in + host.size(), nullptr);
  cu("cuMemcpy", host.data(), in + host.size(), bytes);
  EXPECT_EQ(host[4096 * 999], 4096.0F);
}

}  // namespace
