// The array arguments of plan::execute: pointers that remember their element type. Not for programs.
#pragma once

#include <anyfft/anyfft.h>

#include <complex>
#include <concepts>
#include <cstdint>
#include <type_traits>

namespace anyfft {
inline namespace v3 {

// Complex data whose parts are in two arrays.
template <class Real>
struct split {
  Real* real;
  Real* imag;
};
template <class Real>
split(Real*, Real*) -> split<Real>;

}  // namespace v3

namespace detail {

// What an array of T holds, or 0 if no plan takes it.
template <class T>
inline constexpr std::uint32_t holds = 0;
template <class T>
inline constexpr std::uint32_t holds<const T> = holds<T>;
template <>
inline constexpr std::uint32_t holds<float> = ANYFFT_HOLDS_F32 | ANYFFT_HOLDS_REAL;
template <>
inline constexpr std::uint32_t holds<double> = ANYFFT_HOLDS_F64 | ANYFFT_HOLDS_REAL;
template <>
inline constexpr std::uint32_t holds<std::complex<float>> = ANYFFT_HOLDS_F32 | ANYFFT_HOLDS_COMPLEX;
template <>
inline constexpr std::uint32_t holds<std::complex<double>> = ANYFFT_HOLDS_F64 | ANYFFT_HOLDS_COMPLEX;
template <>
inline constexpr std::uint32_t holds<std::int8_t> =
    ANYFFT_HOLDS_I8 | ANYFFT_HOLDS_REAL | ANYFFT_HOLDS_COMPLEX;
template <>
inline constexpr std::uint32_t holds<std::int16_t> =
    ANYFFT_HOLDS_I16 | ANYFFT_HOLDS_REAL | ANYFFT_HOLDS_COMPLEX;
template <>
inline constexpr std::uint32_t holds<std::uint16_t> =
    ANYFFT_HOLDS_F16 | ANYFFT_HOLDS_BF16 | ANYFFT_HOLDS_REAL | ANYFFT_HOLDS_COMPLEX;
template <>
inline constexpr std::uint32_t holds<void> = ~std::uint32_t{ANYFFT_HOLDS_SPLIT};

template <class T, class Void>
concept element = holds<T> != 0 && std::convertible_to<T*, Void*>;

template <class Void>
struct TypedArray : anyfft_array {
  template <element<Void> T>
  TypedArray(T* pointer)  // NOLINT(google-explicit-constructor)
      : anyfft_array{pointer, nullptr, detail::holds<T>} {}
  template <element<Void> T>
    requires(std::floating_point<T> || std::is_void_v<T>)
  TypedArray(split<T> parts)  // NOLINT(google-explicit-constructor)
      : anyfft_array{parts.real, parts.imag,
                     (detail::holds<T> & (ANYFFT_HOLDS_F32 | ANYFFT_HOLDS_F64)) | ANYFFT_HOLDS_SPLIT} {}
};

using Input = TypedArray<const void>;
using Output = TypedArray<void>;

}  // namespace detail
}  // namespace anyfft
