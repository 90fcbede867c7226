// What happens to an element right at memory: the conversion of its type, and the caller's own code.
#pragma once

#include <anyfft/device/butterflies.hpp>

#include "gpu/kernel/shape.hpp"

namespace anyfft::detail::gpu {

ANYFFT_DEVICE unsigned bits_of(float value) {
#if defined(__CUDACC_RTC__)
  return __float_as_uint(value);
#else
  return __builtin_bit_cast(unsigned, value);
#endif
}

ANYFFT_DEVICE float float_of(unsigned bits) {
#if defined(__CUDACC_RTC__)
  return __uint_as_float(bits);
#else
  return __builtin_bit_cast(float, bits);
#endif
}

// These three serve devices that have no instruction for the job. They round to the nearest, and ties to
// even.

ANYFFT_DEVICE float from_f16(unsigned bits) {
  const unsigned size = bits & 0x7fff;
  const float value = size < 0x400 ? static_cast<float>(size) * 0x1p-24F
                                   : float_of((size << 13) + ((size < 0x7c00 ? 112U : 224U) << 23));
  return (bits & 0x8000) != 0 ? -value : value;
}

ANYFFT_DEVICE unsigned to_f16(float value) {
  const unsigned size = bits_of(value) & 0x7fffffff, sign = bits_of(value) >> 16 & 0x8000;
  if (size >= bits_of(65520)) return sign | (size > 0x7f800000 ? 0x7e00 : 0x7c00);
  // The last place of 0.5 is that of the subnormal halves.
  if (size < bits_of(0x1p-14F)) return sign | (bits_of(float_of(size) + 0.5F) - bits_of(0.5F));
  return sign | (size - (112U << 23) + 0xfff + (size >> 13 & 1)) >> 13;
}

ANYFFT_DEVICE unsigned to_bf16(float value) {
  const unsigned bits = bits_of(value);
  return (bits & 0x7fffffff) > 0x7f800000 ? 0x7fff : (bits + 0x7fff + (bits >> 16 & 1)) >> 16;
}

// So many reals further on. For a type that is not native, the pointer only holds the address.
template <class Real>
ANYFFT_DEVICE Real* advanced(Real* parts, long long reals, Stored type) {
  if (type == Stored::native) return parts + reals;
  return reinterpret_cast<Real*>(reinterpret_cast<char*>(parts) + reals * stored_bytes(type, 0));
}

// One or two reals of such a type, in one access.
ANYFFT_DEVICE unsigned read_bits(const void* from, Stored type, int reals) {
  const int bytes = reals * stored_bytes(type, 0);
  if (bytes == 1) return *static_cast<const unsigned char*>(from);
  return bytes == 2 ? *static_cast<const unsigned short*>(from) : *static_cast<const unsigned*>(from);
}

// Two neighbouring reals of a type that is not native, the first in the low bits.
ANYFFT_DEVICE device::Complex<float> unpacked(Stored type, unsigned bits) {
  if (type == Stored::bf16) return {float_of(bits << 16), float_of(bits & 0xffff0000)};
  if (type == Stored::i8) {
    return {static_cast<float>(static_cast<signed char>(bits)),
            static_cast<float>(static_cast<signed char>(bits >> 8))};
  }
  if (type == Stored::i16)
    return {static_cast<float>(static_cast<short>(bits)), static_cast<float>(static_cast<short>(bits >> 16))};
#if defined(__CUDACC_RTC__)
  device::Complex<float> x;
  asm("{ .reg .b16 re, im; mov.b32 {re, im}, %2; cvt.f32.f16 %0, re; cvt.f32.f16 %1, im; }"
      : "=f"(x.re), "=f"(x.im)
      : "r"(bits));
  return x;
#else
  return {from_f16(bits), from_f16(bits >> 16)};
#endif
}

// The reverse, for the two types that an output can have.
ANYFFT_DEVICE unsigned packed(Stored type, float re, float im) {
#if defined(__CUDACC_RTC__) && __CUDA_ARCH__ >= 800
  unsigned bits;
  if (type == Stored::f16) {
    asm("cvt.rn.f16x2.f32 %0, %2, %1;" : "=r"(bits) : "f"(re), "f"(im));
  } else {
    asm("cvt.rn.bf16x2.f32 %0, %2, %1;" : "=r"(bits) : "f"(re), "f"(im));
  }
  return bits;
#else
  return type == Stored::f16 ? to_f16(re) | to_f16(im) << 16 : to_bf16(re) | to_bf16(im) << 16;
#endif
}

// Stands for a side that has no code of the caller's. For one that has, gpu/run/source.cpp defines a type
// with the same members.
struct NoCode {
  static constexpr bool is_real = false;
  static constexpr int element_reals = 1;  // What one of the caller's offsets counts.
  using Offset = long long;  // Or unsigned, if that holds them all. Dividing one is then far quicker.

  template <class Element>
  ANYFFT_DEVICE static void run(Element& /*x*/, long long /*offset*/, void* /*user_data*/) {}
};

#if !defined(ANYFFT_LOAD_CODE)
using LoadCode = NoCode;
#endif
#if !defined(ANYFFT_STORE_CODE)
using StoreCode = NoCode;
#endif

}  // namespace anyfft::detail::gpu

#if defined(ANYFFT_LOAD_CODE) || defined(ANYFFT_STORE_CODE)
namespace anyfft::detail::device {

// For the caller's code, in which the factor is a real of any type or a complex number.
template <class Real, class Factor>
ANYFFT_DEVICE void operator*=(Complex<Real>& x, Factor factor) {
  x = x * static_cast<Real>(factor);
}

template <class Real>
ANYFFT_DEVICE void operator*=(Complex<Real>& x, Complex<Real> factor) {
  x = x * factor;
}

}  // namespace anyfft::detail::device
#endif
