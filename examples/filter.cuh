// A filter as one CUDA kernel: transform, multiply, and transform back, with the data in registers
// throughout.
#pragma once

#include <cooperative_groups.h>

#include <anyfft/device.hpp>

// For blocks of Fft::group_size threads, each of which takes Fft::transforms signals.
template <class Fft>
__global__ void __launch_bounds__(Fft::group_size)
    filter(float2* signals, const float2* __restrict__ response) {
  __shared__ float2 local[Fft::local_size];
  const auto block = cooperative_groups::this_thread_block();
  const size_t which = size_t{blockIdx.x} * Fft::transforms + threadIdx.x / Fft::threads;
  const unsigned t = threadIdx.x % Fft::threads;
  float2* const signal = signals + which * Fft::length + t;
  float2 x[Fft::points];
  for (int i = 0; i < Fft::points; ++i) x[i] = signal[i * Fft::threads];
  Fft::forward(block, x, local);
  for (int i = 0; i < Fft::points; ++i) {
    const float2 h = response[t + i * Fft::threads];
    x[i] = {x[i].x * h.x - x[i].y * h.y, x[i].x * h.y + x[i].y * h.x};
  }
  Fft::backward(block, x, local);
  for (int i = 0; i < Fft::points; ++i) signal[i * Fft::threads] = x[i];
}
