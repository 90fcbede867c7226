// The filter of examples/filter.cuh on 512 MB, in place, beside cuFFT with a kernel that multiplies, and
// beside the same kernel written with cuFFTDx.
#include <cufft.h>

#include <cstdio>
#include <cufftdx.hpp>
#include <vector>

#include "../examples/filter.cuh"
#include "verify/cuda.hpp"

namespace anyfft::bench {

constexpr std::size_t points = std::size_t{64} << 20;
constexpr int rounds = 15;

__device__ float2 product(float2 a, float2 b) { return {a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x}; }

template <int N>
__global__ void multiply(float4* bins, const float4* __restrict__ response) {
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  const float4 x = bins[i], h = response[i % (N / 2)];
  const float2 first = product({x.x, x.y}, {h.x, h.y}), second = product({x.z, x.w}, {h.z, h.w});
  bins[i] = {first.x, first.y, second.x, second.y};
}

template <class Forward, class Backward>
__global__ void __launch_bounds__(Forward::max_threads_per_block)
    filter_by_cufftdx(float2* signals, const float2* __restrict__ response) {
  using Value = typename Forward::value_type;
  extern __shared__ __align__(16) Value shared[];
  const size_t which = size_t{blockIdx.x} * Forward::ffts_per_block + threadIdx.y;
  float2* const signal = signals + which * cufftdx::size_of<Forward>::value + threadIdx.x;
  Value x[Forward::storage_size];
  auto* const pairs = reinterpret_cast<float2*>(x);
  for (int i = 0; i < Forward::elements_per_thread; ++i) pairs[i] = signal[i * Forward::stride];
  Forward().execute(x, shared);
  for (int i = 0; i < Forward::elements_per_thread; ++i)
    pairs[i] = product(pairs[i], response[threadIdx.x + i * Forward::stride]);
  Backward().execute(x, shared);
  for (int i = 0; i < Forward::elements_per_thread; ++i) signal[i * Forward::stride] = pairs[i];
}

using Call = std::function<void(float2* signals, const float2* response)>;

template <int N, int Points, int Threads>
Call by_cufftdx() {
  using namespace cufftdx;
  using Either = decltype(Block() + Size<N>() + Type<fft_type::c2c>() + Precision<float>() + SM<900>() +
                          ElementsPerThread<Points>() + FFTsPerBlock<std::max(1, Threads * Points / N)>());
  using Forward = decltype(Either() + Direction<fft_direction::forward>());
  const auto kernel = filter_by_cufftdx<Forward, decltype(Either() + Direction<fft_direction::inverse>())>;
  cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, Forward::shared_memory_size);
  return [=](float2* signals, const float2* response) {
    kernel<<<points / N / Forward::ffts_per_block, Forward::block_dim, Forward::shared_memory_size>>>(
        signals, response);
  };
}

template <int N>
Call by_cufft() {
  cufftHandle plan = 0;
  cufftPlan1d(&plan, N, CUFFT_C2C, points / N);
  return [=](float2* signals, const float2* response) {
    cufftExecC2C(plan, signals, signals, CUFFT_FORWARD);
    multiply<N><<<points / 512, 256>>>(reinterpret_cast<float4*>(signals),
                                       reinterpret_cast<const float4*>(response));
    cufftExecC2C(plan, signals, signals, CUFFT_INVERSE);
  };
}

template <int N, int Transforms>
Call by_anyfft() {
  using Fft = device::group_fft<float, N, Transforms>;
  return [](float2* signals, const float2* response) {
    filter<Fft><<<points / N / Transforms, Fft::group_size>>>(signals, response);
  };
}

constexpr int delay = 3;

// Uniform in [-1, 1), from a hash of the index.
__device__ float2 sample(std::size_t i) {
  std::size_t bits = (i + 1) * 0x9e3779b97f4a7c15;
  bits = (bits ^ bits >> 31) * 0xbf58476d1ce4e5b9;
  return {static_cast<int>(bits >> 32) * 0x1p-31F, static_cast<int>(bits >> 8) * 0x1p-31F};
}

__global__ void fill(float2* signals) {
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  signals[i] = sample(i);
}

__device__ bool wrong;

__global__ void check_delayed(const float2* signals, int n) {
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  const float2 expected = sample((i & -n) + ((i - delay) & (n - 1)));
  if (!(hypotf(signals[i].x - expected.x, signals[i].y - expected.y) < 1e-5F)) wrong = true;
}

// The response is a delay, which keeps the data's size from call to call.
std::vector<double> measure(int n, const std::vector<Call>& calls) {
  std::vector<std::complex<float>> bins(n);
  for (int k = 0; k < n; ++k) bins[k] = verify::root(k * delay, n) / static_cast<long double>(n);
  const auto memory = verify::device_memory((points + n) * sizeof(float2));
  float2 *const signals = reinterpret_cast<float2*>(memory.get()), *const response = signals + points;
  cudaMemcpy(response, bins.data(), n * sizeof(float2), cudaMemcpyDefault);

  std::vector<verify::Timer> timers;
  for (const Call& call : calls) {
    fill<<<points / 256, 256>>>(signals);
    call(signals, response);
    check_delayed<<<points / 256, 256>>>(signals, n);
    bool failed = true;
    cudaMemcpyFromSymbol(&failed, wrong, sizeof failed);
    if (failed || cudaGetLastError() != cudaSuccess)
      throw std::runtime_error("a filter of length " + std::to_string(n) + " is wrong");
    timers.push_back(verify::device_timer(nullptr, [=] { call(signals, response); }));
  }
  return verify::best_seconds(timers, rounds);
}

// cuFFTDx is given the best of several shapes of block.
template <int N, int Transforms>
void compare() {
  const std::vector<double> seconds =
      measure(N, {by_anyfft<N, Transforms>(), by_cufft<N>(), by_cufftdx<N, 8, 128>(),
                  by_cufftdx<N, 16, 128>(), by_cufftdx<N, 32, 128>()});
  const double peer = *std::min_element(seconds.begin() + 2, seconds.end());
  std::printf("%6d %9.1f %9.1f %9.1f %10.2f %10.2f\n", N, seconds[0] * 1e6, seconds[1] * 1e6, peer * 1e6,
              seconds[1] / seconds[0], peer / seconds[0]);
}

}  // namespace anyfft::bench

int main() try {
  std::printf("length AnyFFT us  cuFFT us cuFFTDx us over cuFFT over cuFFTDx\n");
  anyfft::bench::compare<256, 8>();
  anyfft::bench::compare<1024, 4>();
  anyfft::bench::compare<4096, 1>();
  return 0;
} catch (const std::exception& failure) {
  std::fprintf(stderr, "%s\n", failure.what());
  return 1;
}
