// Delays some signals by three samples with the kernel of filter.cuh. Build it with nvcc -I PREFIX/include.
#include <random>
#include <vector>

#include "examples.hpp"
#include "filter.cuh"

int main() {
  using Fft = anyfft::device::group_fft<float, 1024, 4>;
  constexpr int n = Fft::length, count = 2048, delay = 3;
  std::mt19937 random(1);
  std::uniform_real_distribution<float> uniform(-1, 1);
  std::vector<std::complex<float>> input(count * n), output(count * n), bins(n);
  for (auto& each : input) each = {uniform(random), uniform(random)};
  for (int k = 0; k < n; ++k) bins[k] = turn(-k * delay, n) / static_cast<double>(n);

  float2 *signals = nullptr, *response = nullptr;
  if (const cudaError_t status = cudaMalloc(&signals, count * n * sizeof(float2)); status != cudaSuccess) {
    constexpr int skipped = 77;
    std::printf("There is no CUDA device to use: %s.\n", cudaGetErrorString(status));
    return skipped;
  }
  cudaMalloc(&response, n * sizeof(float2));
  cudaMemcpy(signals, input.data(), count * n * sizeof(float2), cudaMemcpyDefault);
  cudaMemcpy(response, bins.data(), n * sizeof(float2), cudaMemcpyDefault);
  const double time = milliseconds([&] {
    filter<Fft><<<count / Fft::transforms, Fft::group_size>>>(signals, response);
    cudaDeviceSynchronize();
  });
  cudaMemcpy(output.data(), signals, count * n * sizeof(float2), cudaMemcpyDefault);
  cudaFree(signals);
  cudaFree(response);

  RelativeError error;
  for (int i = 0; i < count * n; ++i) error.add(output[i], input[i / n * n + (i + n - delay) % n]);
  return report("A filter on 2,048 times 1,024 complex floats, as one kernel", "anyfft::device::group_fft",
                error, 5e-7, time)
             ? 0
             : 1;
}
