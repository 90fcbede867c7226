// One short complex transform, in place, in shared memory.
#include <algorithm>
#include <oneapi/mkl/dft.hpp>
#include <random>
#include <sycl/sycl.hpp>
#include <vector>

#include "device.hpp"
#include "examples.hpp"

bool some_device_has_doubles() {
  const std::vector<sycl::device> devices = sycl::device::get_devices();
  return std::any_of(devices.begin(), devices.end(), [](const auto& each) { return with_doubles(each) > 0; });
}

bool small_complex() {
  namespace dft = oneapi::mkl::dft;
  using Complex = std::complex<double>;
  constexpr std::int64_t n = 48;

  std::mt19937 random(1);
  std::uniform_real_distribution<double> uniform(-1, 1);
  std::vector<Complex> signal(n);
  for (Complex& each : signal) each = {uniform(random), uniform(random)};

  sycl::queue queue(with_doubles);
  dft::descriptor<dft::precision::DOUBLE, dft::domain::COMPLEX> descriptor(n);
  descriptor.commit(queue);

  auto* data = sycl::malloc_shared<Complex>(n, queue);
  queue.copy(signal.data(), data, n).wait();
  const double time = milliseconds([&] { dft::compute_forward(descriptor, data).wait_and_throw(); });

  RelativeError error;
  for (std::int64_t k = 0; k < n; ++k) {
    Complex sum = 0;
    for (std::int64_t j = 0; j < n; ++j) sum += signal[j] * turn(-j * k, n);
    error.add(data[k], sum);
  }
  sycl::free(data, queue);
  return report("48 complex doubles, in place", anyfft::describe(descriptor), error, 1e-15, time);
}
