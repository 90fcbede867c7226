// A filter as one SYCL kernel: transform, multiply, and transform back, with the data in registers
// throughout.
#include <anyfft/device.hpp>
#include <random>
#include <sycl/sycl.hpp>
#include <vector>

#include "device.hpp"
#include "examples.hpp"

namespace {

using Complex = std::complex<float>;
using Fft = anyfft::device::group_fft<float, 256, 8>;  // Eight transforms in each work-group.

// `count` is a multiple of Fft::transforms.
void apply_filter(sycl::queue& queue, Complex* signals, const Complex* response, std::size_t count) {
  queue.submit([&](sycl::handler& handler) {
    const sycl::local_accessor<Complex> local(Fft::local_size, handler);
    const sycl::nd_range<1> range(count * Fft::threads, Fft::group_size);
    handler.parallel_for(range, [=](sycl::nd_item<1> item) {
      Complex* const signal = signals + item.get_global_id(0) / Fft::threads * Fft::length;
      const std::size_t t = item.get_local_id(0) % Fft::threads;
      Complex x[Fft::points];
      for (int i = 0; i < Fft::points; ++i) x[i] = signal[t + i * Fft::threads];
      Fft::forward(item.get_group(), x, &local[0]);
      for (int i = 0; i < Fft::points; ++i) x[i] *= response[t + i * Fft::threads];
      Fft::backward(item.get_group(), x, &local[0]);
      for (int i = 0; i < Fft::points; ++i) signal[t + i * Fft::threads] = x[i];
    });
  });
  queue.wait_and_throw();
}

}  // namespace

// The response delays each signal by three samples.
bool fused_filter() {
  constexpr std::int64_t n = Fft::length, count = 2048, delay = 3;
  std::mt19937 random(1);
  std::uniform_real_distribution<float> uniform(-1, 1);
  std::vector<Complex> input(count * n);
  for (Complex& each : input) each = {uniform(random), uniform(random)};

  sycl::queue queue(with_kernels);
  auto* signals = sycl::malloc_shared<Complex>(count * n, queue);
  auto* response = sycl::malloc_shared<Complex>(n, queue);
  for (std::int64_t k = 0; k < n; ++k) response[k] = turn(-k * delay, n) / static_cast<double>(n);
  double time = 0;
  for (int call = 0; call < 2; ++call) {  // The first compiles the kernel.
    queue.copy(input.data(), signals, count * n).wait();
    time = milliseconds([&] { apply_filter(queue, signals, response, count); });
  }

  RelativeError error;
  for (std::int64_t i = 0; i < count * n; ++i) error.add(signals[i], input[i / n * n + (i + n - delay) % n]);
  sycl::free(signals, queue);
  sycl::free(response, queue);
  return report("A filter on 2,048 times 256 complex floats, as one kernel", "anyfft::device::group_fft",
                error, 5e-7, time);
}
