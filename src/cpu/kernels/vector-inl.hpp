// A vector of interleaved complex numbers, on which the shared butterflies run. Included once per target.
#if defined(ANYFFT_CPU_VECTOR_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef ANYFFT_CPU_VECTOR_INL
#undef ANYFFT_CPU_VECTOR_INL
#else
#define ANYFFT_CPU_VECTOR_INL
#endif

#include <hwy/highway.h>

#include <anyfft/device/constants.hpp>

#include "cpu/kernels/kernels.hpp"

HWY_BEFORE_NAMESPACE();
namespace anyfft::detail::cpu::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

#include <anyfft/device/butterflies-inl.hpp>

template <class T>
inline constexpr int full_lanes = HWY_MAX_BYTES / (2 * sizeof(T));

template <class T, int Lanes = full_lanes<T>>
struct Pack {
  using Real = T;
  using Tag = hn::FixedTag<T, static_cast<std::size_t>(2 * Lanes)>;
  using Vector = hn::Vec<Tag>;
  static constexpr int lanes = Lanes;
  static constexpr Bytes complex_bytes = 2 * sizeof(T);
  static constexpr Bytes bytes = Lanes * complex_bytes;

  static ANYFFT_INLINE Pack load(const Byte* p) { return {hn::LoadU(Tag(), reinterpret_cast<const T*>(p))}; }
  ANYFFT_INLINE void store(Byte* p) const { hn::StoreU(v, Tag(), reinterpret_cast<T*>(p)); }

  // (re, im) in every lane.
  static ANYFFT_INLINE Vector parts(T re, T im) {
    if constexpr (sizeof(T) == 4) {
      return hn::Dup128VecFromValues(Tag(), re, im, re, im);
    } else {
      return hn::Dup128VecFromValues(Tag(), re, im);
    }
  }

  Vector v;
};

template <class T, int L>
ANYFFT_INLINE Pack<T, L> operator+(Pack<T, L> a, Pack<T, L> b) {
  return {hn::Add(a.v, b.v)};
}
template <class T, int L>
ANYFFT_INLINE Pack<T, L> operator-(Pack<T, L> a, Pack<T, L> b) {
  return {hn::Sub(a.v, b.v)};
}
template <class T, int L>
ANYFFT_INLINE Pack<T, L> operator*(Pack<T, L> a, T real) {
  return {hn::Mul(a.v, hn::Set(typename Pack<T, L>::Tag(), real))};
}
template <class T, int L>
ANYFFT_INLINE Pack<T, L> turned(Pack<T, L> a, T real) {
  return {hn::Mul(hn::Reverse2(typename Pack<T, L>::Tag(), a.v), Pack<T, L>::parts(real, -real))};
}

// A product, so that it fuses into a following sum.
template <class C>
ANYFFT_INLINE C conjugated(C a) {
  return {hn::Mul(a.v, C::parts(1, -1))};
}

// a * (re + i im), where each part of the factor fills both halves of its lane.
template <class C>
ANYFFT_INLINE C times(C a, typename C::Vector re, typename C::Vector im) {
  return {hn::MulAddSub(a.v, re, hn::Mul(hn::Reverse2(typename C::Tag(), a.v), im))};
}

// Every lane times the one complex number at `factor`.
template <class C>
ANYFFT_INLINE C times_one(C a, const Byte* factor) {
  const auto* parts = reinterpret_cast<const typename C::Real*>(factor);
  return times(a, hn::Set(typename C::Tag(), parts[0]), hn::Set(typename C::Tag(), parts[1]));
}

// x86 duplicates even reals within the load, where Highway's f32 DupEven would take a shuffle.
template <class C>
ANYFFT_INLINE typename C::Vector load_even_twice(const Byte* p) {
  const auto v = C::load(p).v;
#if HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX2
  if constexpr (C::complex_bytes == 8 && C::bytes == 32) return {_mm256_moveldup_ps(v.raw)};
#endif
#if HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX3
  if constexpr (C::complex_bytes == 8 && C::bytes == 64) return {_mm512_moveldup_ps(v.raw)};
#endif
  return hn::DupEven(v);
}

// Each lane times its own complex number. Reads one real past them.
template <class C>
ANYFFT_INLINE C times_each(C a, const Byte* factors) {
  return times(a, load_even_twice<C>(factors), load_even_twice<C>(factors + sizeof(typename C::Real)));
}

// Exchanges the odd groups of `Group` lanes in `a` with the even groups in `b`.
template <int Group, class C>
ANYFFT_INLINE void exchange_groups(C& a, C& b) {
  const typename C::Tag tag;
  const auto x = a.v, y = b.v;
  if constexpr (Group * C::complex_bytes == 8) {
    const hn::Repartition<double, typename C::Tag> wide;
    a.v = hn::BitCast(tag, hn::InterleaveLower(wide, hn::BitCast(wide, x), hn::BitCast(wide, y)));
    b.v = hn::BitCast(tag, hn::InterleaveUpper(wide, hn::BitCast(wide, x), hn::BitCast(wide, y)));
  } else if constexpr (2 * Group == C::lanes) {
    a.v = hn::ConcatLowerLower(tag, y, x);
    b.v = hn::ConcatUpperUpper(tag, y, x);
  } else {
    a.v = hn::InterleaveEvenBlocks(tag, x, y);
    b.v = hn::InterleaveOddBlocks(tag, x, y);
  }
}

template <class C, int Group = 1>
ANYFFT_INLINE void transpose(C (&tile)[C::lanes]) {
  if constexpr (Group < C::lanes) {
    unroll<C::lanes>([&](int i) ANYFFT_INLINE_LAMBDA {
      if ((i & Group) == 0) exchange_groups<Group>(tile[i], tile[i | Group]);
    });
    transpose<C, 2 * Group>(tile);
  }
}

// The lanes in reverse order.
template <class C>
ANYFFT_INLINE C reversed(C a) {
  const typename C::Tag tag;
  if constexpr (C::lanes == 1) {
    return a;
  } else if constexpr (C::complex_bytes == 16) {
    return {hn::ReverseBlocks(tag, a.v)};
  } else {
    const hn::Repartition<double, typename C::Tag> wide;
    return {hn::BitCast(tag, hn::Reverse(wide, hn::BitCast(wide, a.v)))};
  }
}

// Where tile `tile` starts when `Count` numbers are covered by vectors of which the last may overlap.
template <int Count, class C>
constexpr int tile_start(int tile) {
  return tile * C::lanes < Count - C::lanes ? tile * C::lanes : Count - C::lanes;
}
template <int Count, class C>
inline constexpr int tile_count = (Count + C::lanes - 1) / C::lanes;

// Hides where a value came from. Otherwise the compiler keeps an address for each point of a butterfly
// across iterations, and they spill.
template <class Value>
ANYFFT_INLINE Value opaque(Value value) {
#if HWY_COMPILER_GCC
  asm("" : "+r"(value));
#endif
  return value;
}

// Addresses a constant stride apart, from one register for every four.
template <int Count, class Pointer>
class Strided {
 public:
  ANYFFT_INLINE Strided(Pointer first, Bytes stride, Bytes triple) : stride_(stride), triple_(triple) {
    unroll<groups>(
        [&](int i) ANYFFT_INLINE_LAMBDA { bases_[i] = opaque(i == 0 ? first : bases_[i - 1] + 4 * stride); });
  }

  ANYFFT_INLINE Pointer operator[](int i) const {
    return bases_[i / 4] + (i % 4 == 3 ? triple_ : i % 4 * stride_);
  }

 private:
  static constexpr int groups = (Count + 3) / 4;
  Pointer bases_[groups];
  Bytes stride_, triple_;
};

}  // namespace anyfft::detail::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
