// Butterflies between reals and bins: down columns, where a vector holds one part of many lines, and on one
// line.
#include "cpu/kernels/targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/kernels/real.cpp"
#include <hwy/foreach_target.h>

#include "cpu/kernels/vector-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace anyfft::detail::cpu::HWY_NAMESPACE {
namespace {

template <class C, class T>
ANYFFT_INLINE Split<C, T> twiddled(Split<C, T> bin, const Byte* twiddle) {
  const auto* const parts = reinterpret_cast<const T*>(twiddle);
  return bin * parts[0] - turned(bin, parts[1]);
}

template <class T, int Radix, bool Backward>
void real_pass(const RealPass& given, const Byte* source, Byte* target, std::int64_t jobs) {
  using C = Pack<T>;
  constexpr int count = Radix / 2 + 1;
  const RealPass pass = given;
  const auto scale = static_cast<T>(pass.scale);
  const Bytes real_triple = opaque(3 * pass.real_pitch), bin_triple = opaque(3 * pass.bin_pitch);
  for (std::int64_t job = 0; job < jobs; ++job) {
    const auto twiddle = [&](Split<C, T>(&bins)[count]) ANYFFT_INLINE_LAMBDA {
      if (Radix % 2 == 0 || pass.twiddles == nullptr) return;
      const Byte* const twiddles = pass.twiddles + job * (count - 1) * C::complex_bytes;
      unroll<count - 1>([&](int i) ANYFFT_INLINE_LAMBDA {
        bins[i + 1] = twiddled(bins[i + 1], twiddles + i * C::complex_bytes);
      });
    };
    for (Bytes column = 0; column < pass.real_width; column += C::bytes) {
      const Bytes reals_at = job * pass.real_distance + column,
                  bins_at = job * pass.bin_distance + 2 * column;
      C x[Radix];
      Split<C, T> bins[count];
      if constexpr (Backward) {
        const Strided<count, const Byte*> in(source + bins_at, pass.bin_pitch, bin_triple);
        const Strided<Radix, Byte*> out(target + reals_at, pass.real_pitch, real_triple);
        if (pass.claims_target) unroll<Radix>([&](int j) ANYFFT_INLINE_LAMBDA { claim(out[j]); });
        unroll<count>([&](int k) ANYFFT_INLINE_LAMBDA { load_interleaved(bins[k].re, bins[k].im, in[k]); });
        twiddle(bins);
        real_backward_dft(bins, x);
        unroll<Radix>([&](int j) ANYFFT_INLINE_LAMBDA { (x[j] * scale).store(out[j]); });
      } else {
        const Strided<Radix, const Byte*> in(source + reals_at, pass.real_pitch, real_triple);
        const Strided<count, Byte*> out(target + bins_at, pass.bin_pitch, bin_triple);
        if (pass.claims_target)
          unroll<2 * count>([&](int i) ANYFFT_INLINE_LAMBDA { claim(out[i / 2] + i % 2 * C::bytes); });
        unroll<Radix>([&](int j) ANYFFT_INLINE_LAMBDA { x[j] = C::load(in[j]) * scale; });
        real_forward_dft(x, bins);
        bins[0].im = {hn::Zero(typename C::Tag())};
        if constexpr (Radix % 2 == 0) bins[count - 1].im = bins[0].im;
        twiddle(bins);
        unroll<count>([&](int k) ANYFFT_INLINE_LAMBDA { store_interleaved(bins[k].re, bins[k].im, out[k]); });
      }
    }
  }
}

template <class T, int Length, bool Backward>
void single_real_transform(const void* direct, const Byte* source, Byte* target) {
  constexpr int count = Length / 2 + 1;
  const auto scale = static_cast<T>(static_cast<const Direct*>(direct)->scale);
  const auto* const in = reinterpret_cast<const T*>(source);
  auto* const out = reinterpret_cast<T*>(target);
  T x[Length];
  Split<T, T> bins[count];
  if constexpr (Backward) {
    unroll<count>([&](int k) ANYFFT_INLINE_LAMBDA { bins[k] = {in[2 * k], in[2 * k + 1]}; });
    real_backward_dft(bins, x);
    unroll<Length>([&](int j) ANYFFT_INLINE_LAMBDA { out[j] = x[j] * scale; });
  } else {
    unroll<Length>([&](int j) ANYFFT_INLINE_LAMBDA { x[j] = in[j] * scale; });
    real_forward_dft(x, bins);
    unroll<count>([&](int k) ANYFFT_INLINE_LAMBDA {
      out[2 * k] = bins[k].re;
      out[2 * k + 1] = bins[k].im;
    });
  }
}

template <class T>
void add_family(Kernels& kernels) {
  unroll<max_radix>([&](auto index) {
    constexpr int radix = decltype(index)::value + 1;
    // The longer even ones do as well by way of half the length.
    if constexpr (radix % 2 != 0 || radix <= 20) {
      kernels.real_forward[radix] = real_pass<T, radix, false>;
      kernels.real_backward[radix] = real_pass<T, radix, true>;
      if constexpr (has_single_kernels) {
        kernels.single_real_forward[radix] = single_real_transform<T, radix, false>;
        kernels.single_real_backward[radix] = single_real_transform<T, radix, true>;
      }
    }
  });
}

}  // namespace
}  // namespace anyfft::detail::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
void anyfft::detail::cpu::add_real_kernels(std::int64_t target, Kernels& kernels) {
  HWY_VISIT_TARGETS(ANYFFT_ADD_KERNELS)
}
#endif
