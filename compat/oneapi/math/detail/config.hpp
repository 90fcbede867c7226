// Programs test these to learn which devices they may use: CPUs and NVIDIA GPUs.
#pragma once

#define ONEMATH_ENABLE_MKLCPU_BACKEND
#define ONEMATH_ENABLE_CUFFT_BACKEND
