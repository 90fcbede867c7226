// Which of Highway's targets are compiled. Comes before any of its headers.
// Butterflies keep vectors in arrays, which SVE and RVV forbid, so every target has a fixed width.
#pragma once

#include <hwy/detect_compiler_arch.h>

#if HWY_ARCH_X86
#define HWY_COMPILE_ALL_ATTAINABLE
#define HWY_DISABLED_TARGETS (~(HWY_AVX3 | HWY_AVX2 | HWY_SSE2))
#elif HWY_ARCH_ARM_A64
#define HWY_COMPILE_ONLY_STATIC
#define HWY_DISABLED_TARGETS (~HWY_NEON_WITHOUT_AES)
#else
#define HWY_COMPILE_ONLY_EMU128
#endif

// For HWY_VISIT_TARGETS, in a function with `target` and `kernels`: runs this file's add_family() of that
// target.
#define ANYFFT_ADD_KERNELS(TARGET, NAMESPACE)                            \
  if (target == (TARGET)) {                                              \
    kernels.complex_bytes == 8 ? NAMESPACE::add_family<float>(kernels)   \
                               : NAMESPACE::add_family<double>(kernels); \
  }
