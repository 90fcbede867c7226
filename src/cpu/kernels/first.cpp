// The one transposing pass of a contiguous transform. After it the lanes are the lowest digit of the
// output index, so all that remains is a transform of columns.
#include "cpu/kernels/targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/kernels/first.cpp"
#include <hwy/foreach_target.h>

#include <algorithm>

#include "cpu/kernels/vector-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace anyfft::detail::cpu::HWY_NAMESPACE {
namespace {

// One vector of columns. row(l) is where the bins of lane l go.
template <class C, int Radix, class Load, class Row>
ANYFFT_INLINE void transposing_butterfly(const Load& load, const Byte* twiddles, typename C::Real scale,
                                         const Row& row) {
  C bins[Radix];
  butterfly<Radix, C>(load, [&](int k, C bin) ANYFFT_INLINE_LAMBDA {
    bins[k] = k == 0 ? bin * scale : times_each(bin, twiddles + (k - 1) * C::bytes);
  });
  Byte* rows[C::lanes];
  unroll<C::lanes>([&](int l) ANYFFT_INLINE_LAMBDA { rows[l] = row(l); });
  unroll<tile_count<Radix, C>>([&](int t) ANYFFT_INLINE_LAMBDA {
    C tile[C::lanes];
    unroll<C::lanes>([&](int l) ANYFFT_INLINE_LAMBDA { tile[l] = bins[tile_start<Radix, C>(t) + l]; });
    transpose(tile);
    unroll<C::lanes>([&](int l) ANYFFT_INLINE_LAMBDA { tile[l].store(rows[l] + t * C::bytes); });
  });
}

template <class C, int Radix>
void first_pass(const FirstPass& pass, const Byte* source, Byte* work) {
  const Bytes wrap = pass.source.wrap, stride = pass.source.stride, triple = opaque(3 * stride);
  const std::int64_t columns = pass.columns;
  const Bytes* const rows = pass.target_rows;
  const auto scale = static_cast<typename C::Real>(pass.scale);
  const Byte* twiddles = pass.twiddles;
  for (std::int64_t next = 0; next < columns; next += C::lanes, twiddles += (Radix - 1) * C::bytes) {
    const std::int64_t column = HWY_MIN(next, columns - C::lanes);
    const Byte* const first = source + column * C::complex_bytes;
    const Strided<Radix, const Byte*> in(first + wrap, stride, triple);
    if (pass.claims_target) {
      for (int l = 0; l < C::lanes; ++l) {
        for (Bytes at = 0; at < Radix * C::complex_bytes; at += cache_line)
          claim(work + rows[column + l] + at);
      }
    }
    transposing_butterfly<C, Radix>(
        [&](int r) ANYFFT_INLINE_LAMBDA { return C::load(r == 0 ? first : in[r]); }, twiddles, scale,
        [&](int l) ANYFFT_INLINE_LAMBDA { return work + rows[column + l]; });
  }
}

template <int Count, bool Unrolled, class Body>
ANYFFT_INLINE void repeat(const Body& body) {
  if constexpr (Unrolled) {
    unroll<Count>(body);
  } else {
    for (int i = 0; i < Count; ++i) body(i);
  }
}

template <class C, int First, int Second, bool Backward>
void whole_transform(const void* first_pass, const Byte* source, Byte* target) {
  const FirstPass& pass = *static_cast<const FirstPass*>(first_pass);
  constexpr Bytes in_pitch = Second * C::complex_bytes, pitch = First * C::complex_bytes;
  const auto scale = static_cast<typename C::Real>(pass.scale);
  const Byte* const twiddles = pass.twiddles;
  alignas(64) Byte work[Second * pitch];
  constexpr bool in_registers = First * Second <= 16 * C::lanes;
  repeat<Second / C::lanes, in_registers>([&](int v) ANYFFT_INLINE_LAMBDA {
    transposing_butterfly<C, First>(
        [&](int r) ANYFFT_INLINE_LAMBDA {
          return C::load(source + v * C::bytes + (Backward ? (First - r) % First : r) * in_pitch);
        },
        twiddles + v * ((First - 1) * C::bytes), scale,
        [&](int l) ANYFFT_INLINE_LAMBDA { return work + (v * C::lanes + l) * pitch; });
  });
  repeat<First / C::lanes, in_registers>([&](int v) ANYFFT_INLINE_LAMBDA {
    const Bytes column = v * C::bytes;
    butterfly<Second, C>(
        [&](int r) ANYFFT_INLINE_LAMBDA {
          return C::load(work + column + (Backward ? (Second - r) % Second : r) * pitch);
        },
        [&](int k, C bin) ANYFFT_INLINE_LAMBDA { bin.store(target + column + k * pitch); });
  });
}

template <class C, int First, int Second>
void add_whole(Kernels& kernels) {
  kernels.whole.push_back(
      {First, Second, whole_transform<C, First, Second, false>, whole_transform<C, First, Second, true>});
}

template <class T>
void add_family(Kernels& kernels) {
  using C = Pack<T>;
  unroll<max_radix>([&](auto index) {
    constexpr int radix = decltype(index)::value + 1;
    if constexpr (radix >= std::max(2, C::lanes)) kernels.first[radix] = first_pass<C, radix>;
  });
  // Up to 16 x 16, two calls and their loops are a good part of the time.
  unroll<16>([&](auto index) {
    constexpr int first = decltype(index)::value / 4 * 4 + 4, second = decltype(index)::value % 4 * 4 + 4;
    if constexpr (first <= second && (first | second) % C::lanes == 0) add_whole<C, first, second>(kernels);
  });
  // With 32 registers, constant strides still gain on the next powers of two.
  if constexpr (C::bytes == 64) {
    add_whole<C, 16, 32>(kernels);
    add_whole<C, 32, 32>(kernels);
  }
}

}  // namespace
}  // namespace anyfft::detail::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
void anyfft::detail::cpu::add_first_kernels(std::int64_t target, Kernels& kernels) {
  HWY_VISIT_TARGETS(ANYFFT_ADD_KERNELS)
}
#endif
