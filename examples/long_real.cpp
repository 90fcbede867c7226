// One long real transform, out of place. Its N reals give N/2 + 1 complex bins, which take N + 2 floats.
#include <oneapi/mkl/dft.hpp>
#include <sycl/sycl.hpp>
#include <vector>

#include "examples.hpp"

bool long_real() {
  namespace dft = oneapi::mkl::dft;
  constexpr std::int64_t n = 25'000'000, tone = 1'234'567;

  sycl::queue queue;
  const sycl::usm_allocator<float, sycl::usm::alloc::shared> shared(queue);
  std::vector signal(n, 0.0F, shared), spectrum(n + 2, 0.0F, shared);
  for (std::int64_t j = 0; j < n; ++j) {
    signal[j] = static_cast<float>(0.25 + std::sin(2 * pi / n * static_cast<double>(j * tone % n)));
  }

  dft::descriptor<dft::precision::SINGLE, dft::domain::REAL> descriptor(n);
  descriptor.set_value(dft::config_param::PLACEMENT, dft::config_value::NOT_INPLACE);
  descriptor.set_value(dft::config_param::FORWARD_SCALE, 1.0 / n);
  descriptor.commit(queue);
  const double time = milliseconds(
      [&] { dft::compute_forward(descriptor, signal.data(), spectrum.data()).wait_and_throw(); });

  RelativeError error;
  for (std::int64_t k = 0; k <= n / 2; ++k) {
    error.add({spectrum[2 * k], spectrum[2 * k + 1]}, {k == 0 ? 0.25 : 0, k == tone ? -0.5 : 0});
  }
  return report("25,000,000 real floats, out of place", anyfft::describe(descriptor), error, 5e-7, time);
}
