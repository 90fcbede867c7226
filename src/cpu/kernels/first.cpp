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

// The factors of one vector of columns.
template <class C>
struct Twiddles {
  ANYFFT_INLINE C operator()(int k, C bin) const {
    return k == 0 ? bin * scale : times_each(bin, table + (k - 1) * C::bytes);
  }

  const Byte* table;
  typename C::Real scale;
};

// One vector of columns, or so many as there are. finish(k, bin) goes to row(l) for each lane l.
template <class C, int Radix, int Columns = C::lanes, class Load, class Finish, class Row>
ANYFFT_INLINE void transposing_butterfly(const Load& load, const Finish& finish, const Row& row) {
  C bins[Radix];
  butterfly<Radix, C>(load, [&](int k, C bin) ANYFFT_INLINE_LAMBDA { bins[k] = finish(k, bin); });
  unroll<tile_count<Radix, C>>([&](int t) ANYFFT_INLINE_LAMBDA {
    C tile[C::lanes];
    unroll<C::lanes>([&](int l) ANYFFT_INLINE_LAMBDA { tile[l] = bins[tile_start<Radix, C>(t) + l]; });
    transpose(tile);
    unroll<Columns>([&](int l) ANYFFT_INLINE_LAMBDA { tile[l].store(row(l) + t * C::bytes); });
  });
}

template <class C, int Radix>
void first_pass(const FirstPass& pass, const Byte* source, Byte* work) {
  const Bytes stride = pass.source.stride;
  const auto scale = static_cast<typename C::Real>(pass.scale);
  const Bytes* rows = pass.target_rows;
  const Byte* twiddles = pass.twiddles;
  for (std::int64_t left = pass.columns;; twiddles += (Radix - 1) * C::bytes) {
    if (HWY_UNLIKELY(pass.claims_target)) {
      unroll<C::lanes>([&](int l) ANYFFT_INLINE_LAMBDA {
        unroll<(Radix * C::complex_bytes + cache_line - 1) / cache_line>(
            [&](int line) ANYFFT_INLINE_LAMBDA { claim(work + rows[l] + line * cache_line); });
      });
    }
    const Strided<Radix, const Byte*> in(source + pass.source.wrap, stride);
    transposing_butterfly<C, Radix>(
        [&](int r) ANYFFT_INLINE_LAMBDA { return C::load_once(r == 0 ? source : in[r]); },
        Twiddles<C>{twiddles, scale}, [&](int l) ANYFFT_INLINE_LAMBDA { return work + rows[l]; });
    left -= C::lanes;
    if (left <= 0) return;
    source += C::bytes;
    rows += C::lanes;
    if (HWY_UNLIKELY(left < C::lanes)) {
      source -= (C::lanes - left) * C::complex_bytes;
      rows -= C::lanes - left;
    }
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

// There are fewer after the transposition if the vectors before it are partly empty.
template <class C, int First, int Second>
inline constexpr bool twiddles_late = First / C::lanes * (Second - 1) < tile_count<Second, C> * (First - 1);

template <class C, int First, int Second, bool Backward>
ANYFFT_INLINE void whole_transform(const Lines& lines, const Byte* source, Byte* target) {
  constexpr Bytes in_pitch = Second * C::complex_bytes, pitch = First * C::complex_bytes;
  constexpr bool late = twiddles_late<C, First, Second>;
  const auto twiddles = [table = lines.twiddles,
                         scale = lines.direct.scale<typename C::Real>()](int v) ANYFFT_INLINE_LAMBDA {
    return Twiddles<C>{table + v * (((late ? Second : First) - 1) * C::bytes), scale};
  };
  alignas(64) Byte work[Second * pitch];
  constexpr bool in_registers = First * tile_count<Second, C> <= 16;
  repeat<tile_count<Second, C>, in_registers>([&](int v) ANYFFT_INLINE_LAMBDA {
    const int column = tile_start<Second, C>(v);
    transposing_butterfly<C, First, std::min(Second, C::lanes)>(
        [&](int r) ANYFFT_INLINE_LAMBDA {
          const Byte* const points =
              source + column * C::complex_bytes + (Backward ? (First - r) % First : r) * in_pitch;
          // What is read beyond a row is dropped, so only the last row needs a mask.
          if (Second >= C::lanes || r != (Backward ? 1 : First - 1)) return C::load_once(points);
          return C{
              hn::LoadN(typename C::Tag(), reinterpret_cast<const typename C::Real*>(points), 2 * Second)};
        },
        [&](int k, C bin) ANYFFT_INLINE_LAMBDA { return late ? bin : twiddles(v)(k, bin); },
        [&](int l) ANYFFT_INLINE_LAMBDA { return work + (column + l) * pitch; });
  });
  repeat<First / C::lanes, in_registers>([&](int v) ANYFFT_INLINE_LAMBDA {
    const Bytes column = v * C::bytes;
    butterfly<Second, C>(
        [&](int r) ANYFFT_INLINE_LAMBDA {
          const int row = Backward ? (Second - r) % Second : r;
          const Byte* const points = work + column + row * pitch;
          return late ? twiddles(v)(row, C::load_once(points)) : C::load(points);
        },
        [&](int k, C bin) ANYFFT_INLINE_LAMBDA { bin.store(target + column + k * pitch); });
  });
}

// Two such passes with no twiddles transform both axes of a plane.
template <class C, int Side, bool Backward>
ANYFFT_INLINE void square_transform(const Lines& lines, const Byte* source, Byte* target) {
  constexpr Bytes pitch = Side * C::complex_bytes;
  const auto pass = [&](const Byte* from, Byte* to, const auto& finish) ANYFFT_INLINE_LAMBDA {
    repeat<Side / C::lanes, Side * Side <= 16 * C::lanes>([&](int v) ANYFFT_INLINE_LAMBDA {
      transposing_butterfly<C, Side>(
          [&](int r) ANYFFT_INLINE_LAMBDA {
            return C::load_once(from + v * C::bytes + (Backward ? (Side - r) % Side : r) * pitch);
          },
          finish, [&](int l) ANYFFT_INLINE_LAMBDA { return to + (v * C::lanes + l) * pitch; });
    });
  };
  const auto scale = lines.direct.scale<typename C::Real>();
  alignas(64) Byte work[Side * pitch];
  pass(source, work, [&](int /*k*/, C bin) ANYFFT_INLINE_LAMBDA { return bin * scale; });
  pass(work, target, [&](int /*k*/, C bin) ANYFFT_INLINE_LAMBDA { return bin; });
}

template <class C, int First, int... Second>
void add_whole(Kernels& kernels) {
  (kernels.whole.push_back(
       {First, Second,
        for_each_line<whole_transform<C, First, Second, false>, First * Second * C::complex_bytes>,
        for_each_line<whole_transform<C, First, Second, true>, First * Second * C::complex_bytes>,
        twiddles_late<C, First, Second>}),
   ...);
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
    if constexpr (first == second && first % C::lanes == 0 && C::bytes > 16) {
      constexpr int size = first * first * C::complex_bytes;
      kernels.square_forward[first] = for_each_line<square_transform<C, first, false>, size>;
      kernels.square_backward[first] = for_each_line<square_transform<C, first, true>, size>;
    }
  });
  // With 32 registers, constant strides still gain on the next powers of two.
  if constexpr (C::bytes == 64) {
    add_whole<C, 16, 32>(kernels);
    add_whole<C, 32, 32>(kernels);
    // The rest of their common lengths up to 240, each by the radices that fill the most lanes.
    if constexpr (C::lanes == 8) {
      add_whole<C, 8, 5, 6, 7, 9, 12, 14, 15>(kernels);
      add_whole<C, 16, 5, 12, 14, 15>(kernels);
    } else {
      add_whole<C, 4, 6, 7, 9, 10, 15>(kernels);
      add_whole<C, 8, 7, 10, 14, 15>(kernels);
      add_whole<C, 12, 6, 7, 9, 15>(kernels);
    }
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
