// Programs test these to learn which devices they may use: CPUs, and each vendor's GPUs.
#pragma once

#define ONEMATH_ENABLE_MKLCPU_BACKEND
#define ONEMATH_ENABLE_MKLGPU_BACKEND
#define ONEMATH_ENABLE_CUFFT_BACKEND
#define ONEMATH_ENABLE_ROCFFT_BACKEND
