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
#include "cpu/kernels/prefetch.hpp"

HWY_BEFORE_NAMESPACE();
namespace anyfft::detail::cpu::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

#include <anyfft/device/butterflies-inl.hpp>

template <class T>
inline constexpr int full_lanes = HWY_MAX_BYTES / (2 * sizeof(T));

// One lane gains nothing from the widest vectors' instructions.
inline constexpr bool has_single_kernels = HWY_MAX_BYTES <= 32;

template <class T, int Lanes = full_lanes<T>>
struct Pack {
  using Real = T;
  using Tag = hn::FixedTag<T, static_cast<std::size_t>(2 * Lanes)>;
  using Vector = hn::Vec<Tag>;
  static constexpr int lanes = Lanes;
  static constexpr Bytes complex_bytes = 2 * sizeof(T);
  static constexpr Bytes bytes = Lanes * complex_bytes;

  static ANYFFT_INLINE Pack load(const Byte* p) { return {hn::LoadU(Tag(), reinterpret_cast<const T*>(p))}; }
  // For a value with two uses, which the compiler would otherwise load for each.
  static ANYFFT_INLINE Pack load_once(const Byte* p) {
    Pack loaded = load(p);
#if HWY_ARCH_X86 && HWY_COMPILER_GCC
    asm("" : "+v"(loaded.v.raw));
#endif
    return loaded;
  }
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

#include "cpu/kernels/real_butterflies-inl.hpp"

// The same as dft(), and bin 0 is stored first. The butterfly of reals is linear, so it can take complex
// numbers as its reals. Then only its last sums have a factor of i, which is a shuffle here, and there are a
// third to a half as many as in dft().
template <int N, class C, class Load, class Store>
ANYFFT_INLINE void butterfly(const Load& load, const Store& store) {
  using Real = typename C::Real;
  if constexpr (smallest_factor(N) == N) {
    dft<N, C>(load, store);
  } else {
    real_forward_dft<N, C, Real>(load, [&]<int K>(Index<K>, Split<C, Real> bin) ANYFFT_INLINE_LAMBDA {
      if constexpr (2 * K % N == 0) {
        store(K, bin.re);
      } else {
        const C minus_i_im = turned(bin.im, Real{1});
        store(K, bin.re - minus_i_im);
        store(N - K, bin.re + minus_i_im);
      }
    });
  }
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

// The compiler might share that load and shuffle after all. Doubles take a load that starts at the first odd
// one, although it may straddle cache lines.
template <class C>
ANYFFT_INLINE typename C::Vector load_odd_twice(const Byte* p) {
#if HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX2
  if constexpr (C::complex_bytes == 8 && C::bytes >= 32) {
    typename C::Vector odd;
    asm("vmovshdup %1, %0" : "=v"(odd.raw) : "m"(*reinterpret_cast<const Byte(*)[C::bytes]>(p)));
    return odd;
  }
#endif
  return load_even_twice<C>(p + sizeof(typename C::Real));
}

// Each lane times its own complex number. Reads one real past them.
template <class C>
ANYFFT_INLINE C times_each(C a, const Byte* factors) {
  return times(a, load_even_twice<C>(factors), load_odd_twice<C>(factors));
}

// Exchanges the odd groups of `Group` bytes in `a` with the even groups in `b`.
template <int Group, class C>
ANYFFT_INLINE void exchange_groups(C& a, C& b) {
  const typename C::Tag tag;
  const auto x = a.v, y = b.v;
  if constexpr (Group == 4) {
    a.v = hn::InterleaveEven(tag, x, y);
    b.v = hn::InterleaveOdd(tag, x, y);
  } else if constexpr (Group == 8) {
    const hn::Repartition<double, typename C::Tag> wide;
    a.v = hn::BitCast(tag, hn::InterleaveLower(wide, hn::BitCast(wide, x), hn::BitCast(wide, y)));
    b.v = hn::BitCast(tag, hn::InterleaveUpper(wide, hn::BitCast(wide, x), hn::BitCast(wide, y)));
  } else if constexpr (2 * Group == C::bytes) {
    a.v = hn::ConcatLowerLower(tag, y, x);
    b.v = hn::ConcatUpperUpper(tag, y, x);
  } else {
#if HWY_ARCH_X86 && \
    HWY_TARGET <= HWY_AVX3  // One masked shuffle each, where Highway's often takes a blend too.
    const hn::Repartition<double, typename C::Tag> wide;
    using Wide = hn::Vec<decltype(wide)>;
    const __m512d p = hn::BitCast(wide, x).raw, q = hn::BitCast(wide, y).raw;
    a.v = hn::BitCast(tag, Wide{_mm512_mask_shuffle_f64x2(p, 0xCC, q, q, 0xA0)});
    b.v = hn::BitCast(tag, Wide{_mm512_mask_shuffle_f64x2(q, 0x33, p, p, 0xF5)});
#else
    static_assert(2 * Group == C::bytes, "Only vectors of 64 bytes have more than two blocks");
#endif
  }
}

// Of two vectors of 64 bytes, gives `a` the even blocks of 16 and `b` the odd ones. For two steps of a
// transposition, this needs none of the copies that exchange_groups() does.
template <class C>
ANYFFT_INLINE void unzip_blocks([[maybe_unused]] C& a, [[maybe_unused]] C& b) {
#if HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX3
  const hn::Repartition<double, typename C::Tag> wide;
  using Wide = hn::Vec<decltype(wide)>;
  const __m512d p = hn::BitCast(wide, a.v).raw, q = hn::BitCast(wide, b.v).raw;
  a.v = hn::BitCast(typename C::Tag(), Wide{_mm512_shuffle_f64x2(p, q, 0x88)});
  b.v = hn::BitCast(typename C::Tag(), Wide{_mm512_shuffle_f64x2(p, q, 0xDD)});
#endif
}

// Transposes each square of `Side` elements that the vectors hold side by side.
template <class C, int Side, int ElementBytes = C::complex_bytes, int Group = 1>
ANYFFT_INLINE void transpose(C (&tile)[Side]) {
  if constexpr (Group < Side) {
    unroll<Side>([&](int i) ANYFFT_INLINE_LAMBDA {
      if ((i & Group) != 0) return;
      if constexpr (Side * ElementBytes == 64 && Group * ElementBytes >= 16) {
        unzip_blocks(tile[i], tile[i | Group]);
      } else {
        exchange_groups<Group * ElementBytes>(tile[i], tile[i | Group]);
      }
    });
    transpose<C, Side, ElementBytes, 2 * Group>(tile);
  }
}

// Between a vector and pieces of it that lie apart, at(first) and on. Memory operands take less of the ports
// that shuffle than a transposition in registers.
template <int PieceBytes, class Tag, class At>
ANYFFT_INLINE hn::Vec<Tag> load_pieces(Tag tag, const At& at, int first = 0) {
  constexpr int pieces = static_cast<int>(hn::MaxLanes(tag) * sizeof(hn::TFromD<Tag>)) / PieceBytes;
  if constexpr (pieces == 1) {
    return hn::LoadU(tag, reinterpret_cast<const hn::TFromD<Tag>*>(at(first)));
  } else {
    const auto low = load_pieces<PieceBytes>(hn::Half<Tag>(), at, first);
    return hn::Combine(tag, load_pieces<PieceBytes>(hn::Half<Tag>(), at, first + pieces / 2), low);
  }
}
template <int PieceBytes, class Tag, class At>
ANYFFT_INLINE void store_pieces(Tag tag, hn::Vec<Tag> vector, const At& at, int first = 0) {
  constexpr int pieces = static_cast<int>(hn::MaxLanes(tag) * sizeof(hn::TFromD<Tag>)) / PieceBytes;
  if constexpr (pieces == 1) {
    hn::StoreU(vector, tag, reinterpret_cast<hn::TFromD<Tag>*>(at(first)));
  } else {
    const hn::Half<Tag> half;
    store_pieces<PieceBytes>(half, hn::LowerHalf(half, vector), at, first);
    store_pieces<PieceBytes>(half, hn::UpperHalf(half, vector), at, first + pieces / 2);
  }
}

// Between `Side` neighbouring elements of some lines, at line(l), and as many vectors with a line in each
// lane.
template <int ElementBytes, class C, int Side, class Line>
ANYFFT_INLINE void load_tile(C (&tile)[Side], const Line& line) {
  unroll<Side>([&](int i) ANYFFT_INLINE_LAMBDA {
    tile[i].v = load_pieces<Side * ElementBytes>(
        typename C::Tag(), [&](int piece) ANYFFT_INLINE_LAMBDA { return line(piece * Side + i); });
  });
  transpose<C, Side, ElementBytes>(tile);
}
template <int ElementBytes, class C, int Side, class Line>
ANYFFT_INLINE void store_tile(C (&tile)[Side], const Line& line) {
  transpose<C, Side, ElementBytes>(tile);
  unroll<Side>([&](int i) ANYFFT_INLINE_LAMBDA {
    store_pieces<Side * ElementBytes>(typename C::Tag(), tile[i].v,
                                      [&](int piece) ANYFFT_INLINE_LAMBDA { return line(piece * Side + i); });
  });
}

// The sides of the widest tiles. Only where a store of a whole vector takes two turns do two halves cost no
// more.
template <class C, int ElementBytes>
inline constexpr int loaded_side = C::bytes / ElementBytes / (C::bytes > 2 * ElementBytes ? 2 : 1);
template <class C, int ElementBytes>
inline constexpr int stored_side = C::bytes / ElementBytes / (C::bytes == 64 ? 2 : 1);

// Between a vector of real parts with one of imaginary parts, and the two vectors of those complex numbers.
template <class C>
ANYFFT_INLINE void store_interleaved(C re, C im, Byte* p) {
  C{hn::InterleaveWholeLower(typename C::Tag(), re.v, im.v)}.store(p);
  C{hn::InterleaveWholeUpper(typename C::Tag(), re.v, im.v)}.store(p + C::bytes);
}
template <class C>
ANYFFT_INLINE void load_interleaved(C& re, C& im, const Byte* p) {
  const C low = C::load(p), high = C::load(p + C::bytes);
  re.v = hn::ConcatEven(typename C::Tag(), high.v, low.v);
  im.v = hn::ConcatOdd(typename C::Tag(), high.v, low.v);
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
  return HWY_MAX(0, HWY_MIN(tile * C::lanes, Count - C::lanes));
}
template <int Count, class C>
inline constexpr int tile_count = (Count + C::lanes - 1) / C::lanes;

// Makes a LineKernel of a function for one line.
template <auto Transform, int LineBytes = 0>
void for_each_line(const void* context, const Byte* source, Byte* target) {
  const Lines& lines = *static_cast<const Lines*>(context);
  for (std::int64_t left = lines.count;; source += lines.source_distance, target += lines.target_distance) {
    Transform(lines, source, target);
    if (--left == 0) return;
    if constexpr (LineBytes > 0 && LineBytes <= Lines::max_asking_bytes) {
      constexpr int cache_lines = (LineBytes + cache_line - 1) / cache_line;
      if (const Bytes ahead = lines.source_ahead; ahead != 0)
        unroll<cache_lines>([&](int i) ANYFFT_INLINE_LAMBDA { fetch_near(source + ahead + i * cache_line); });
      if (const Bytes ahead = lines.target_ahead; ahead != 0)
        unroll<cache_lines>([&](int i) ANYFFT_INLINE_LAMBDA { claim(target + ahead + i * cache_line); });
    }
  }
}

// Hides where a value came from. Otherwise the compiler keeps an address for each point of a butterfly
// across iterations, and they spill.
template <class Value>
ANYFFT_INLINE Value opaque(Value value) {
#if HWY_COMPILER_GCC
  asm("" : "+r"(value));
#endif
  return value;
}

// Reads it here, where the compiler might keep it in a register that the addresses need.
ANYFFT_INLINE Bytes reread(const Bytes& value) { return static_cast<const volatile Bytes&>(value); }

// Addresses a constant stride apart, from one register for every four.
template <int Count, class Pointer>
class Strided {
 public:
  Strided() = default;
  ANYFFT_INLINE Strided(Pointer first, Bytes stride) { start(first, stride); }

  ANYFFT_INLINE void start(Pointer first, Bytes stride) {
    stride_ = stride;
    triple_ = opaque(3 * stride);
    unroll<groups>(
        [&](int i) ANYFFT_INLINE_LAMBDA { bases_[i] = opaque(i == 0 ? first : bases_[i - 1] + 4 * stride); });
  }

  ANYFFT_INLINE Pointer operator[](int i) const {
    return bases_[i / 4] + (i % 4 == 3 ? triple_ : i % 4 * stride_);
  }

 private:
  static constexpr int groups = (Count + 3) / 4;
  Pointer bases_[groups]{};
  Bytes stride_ = 0, triple_ = 0;
};

template <int Count>
ANYFFT_INLINE void claim_rows(const Byte* first, const Bytes& pitch) {
  const Strided<Count, const Byte*> rows(first, reread(pitch));
  unroll<Count>([&](int i) ANYFFT_INLINE_LAMBDA { claim(rows[i]); });
}

}  // namespace anyfft::detail::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
