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
void real_pass(const RealPass& pass, const Byte* source, Byte* target, std::int64_t jobs) {
  using C = Pack<T>;
  constexpr int count = Radix / 2 + 1;
  const auto scale = static_cast<T>(pass.scale);
  for (std::int64_t job = 0; job < jobs; ++job) {
    const auto twiddle = [&](Split<C, T>(&bins)[count]) ANYFFT_INLINE_LAMBDA {
      if (Radix % 2 == 0 || pass.twiddles == nullptr) return;
      const Byte* const twiddles = pass.twiddles + job * (count - 1) * C::complex_bytes;
      unroll<count - 1>([&](int i) ANYFFT_INLINE_LAMBDA {
        bins[i + 1] = twiddled(bins[i + 1], twiddles + i * C::complex_bytes);
      });
    };
    const Byte* from = source + job * (Backward ? pass.bin_distance : pass.real_distance);
    Byte* to = target + job * (Backward ? pass.real_distance : pass.bin_distance);
    for (Bytes left = pass.real_width; left > 0; left -= C::bytes) {
      C x[Radix];
      Split<C, T> bins[count];
      if constexpr (Backward) {
        if (pass.claims_target) claim_rows<Radix>(to, pass.real_pitch);
        const Strided<count, const Byte*> in(from, pass.bin_pitch);
        unroll<count>([&](int k) ANYFFT_INLINE_LAMBDA { load_interleaved(bins[k].re, bins[k].im, in[k]); });
        twiddle(bins);
        real_backward_dft(bins, x);
        const Strided<Radix, Byte*> out(to, reread(pass.real_pitch));
        unroll<Radix>([&](int j) ANYFFT_INLINE_LAMBDA { (x[j] * scale).store(out[j]); });
      } else {
        if (pass.claims_target) {
          for (Bytes line = 0; line < 2 * C::bytes; line += cache_line)
            claim_rows<count>(to + line, pass.bin_pitch);
        }
        const Strided<Radix, const Byte*> in(from, pass.real_pitch);
        unroll<Radix>([&](int j) ANYFFT_INLINE_LAMBDA { x[j] = C::load(in[j]) * scale; });
        real_forward_dft(x, bins);
        bins[0].im = {hn::Zero(typename C::Tag())};
        if constexpr (Radix % 2 == 0) bins[count - 1].im = bins[0].im;
        twiddle(bins);
        const Strided<count, Byte*> out(to, reread(pass.bin_pitch));
        unroll<count>([&](int k) ANYFFT_INLINE_LAMBDA { store_interleaved(bins[k].re, bins[k].im, out[k]); });
      }
      from += (Backward ? 2 : 1) * C::bytes;
      to += (Backward ? 1 : 2) * C::bytes;
    }
  }
}

template <class T, int Length, bool Backward>
ANYFFT_INLINE void single_real_transform(const Lines& lines, const Byte* source, Byte* target) {
  constexpr int count = Length / 2 + 1;
  const auto scale = lines.direct.scale<T>();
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
        kernels.single_real_forward[radix] = for_each_line<single_real_transform<T, radix, false>>;
        kernels.single_real_backward[radix] = for_each_line<single_real_transform<T, radix, true>>;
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
