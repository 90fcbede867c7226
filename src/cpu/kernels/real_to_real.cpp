// The loops of the real-to-real transforms. Every product is fused or not by name, so the width of the
// vectors does not change a result's bits, and the last vector of a loop may overlap the one before.
#include "cpu/kernels/targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/kernels/real_to_real.cpp"
#include <hwy/foreach_target.h>

#include "cpu/kernels/operations.hpp"
#include "cpu/kernels/vector-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace anyfft::detail::cpu::HWY_NAMESPACE {
namespace {

// Calls visit(start) for tiles of `Size` that cover `begin` to `end`, which is at least one.
template <std::int64_t Size, class Visit>
ANYFFT_INLINE void for_each_tile(std::int64_t begin, std::int64_t end, const Visit& visit) {
  for (std::int64_t i = begin; i < end; i += Size) visit(HWY_MIN(i, end - Size));
}

template <class T, int Lanes, int Rows, int Vectors>
ANYFFT_INLINE void multiply_tile(const MatrixProduct& product, const Byte* left, const Byte* right,
                                 Byte* result) {
  const hn::FixedTag<T, Lanes> tag;
  hn::Vec<decltype(tag)> sums[Rows * Vectors];
  unroll<Rows * Vectors>([&](int i) ANYFFT_INLINE_LAMBDA { sums[i] = hn::Zero(tag); });
  for (std::int64_t j = 0; j < product.inner; ++j, right += product.right_pitch) {
    unroll<Rows * Vectors>([&](int i) ANYFFT_INLINE_LAMBDA {
      const T factor = reinterpret_cast<const T*>(left + i / Vectors * product.left_pitch)[j];
      sums[i] = hn::MulAdd(hn::Set(tag, factor),
                           hn::LoadU(tag, reinterpret_cast<const T*>(right) + i % Vectors * Lanes), sums[i]);
    });
  }
  unroll<Rows * Vectors>([&](int i) ANYFFT_INLINE_LAMBDA {
    hn::StoreU(sums[i], tag,
               reinterpret_cast<T*>(result + i / Vectors * product.result_pitch) + i % Vectors * Lanes);
  });
}

template <class T, int Lanes, int Rows, int Vectors>
void multiply_by_tiles(const MatrixProduct& given) {
  const MatrixProduct product = given;
  for (std::int64_t i = 0; i < product.count; ++i) {
    for_each_tile<Rows>(0, product.rows, [&](std::int64_t row) ANYFFT_INLINE_LAMBDA {
      for_each_tile<Lanes * Vectors>(0, product.width, [&](std::int64_t column) ANYFFT_INLINE_LAMBDA {
        multiply_tile<T, Lanes, Rows, Vectors>(
            product, product.left + row * product.left_pitch,
            product.right + i * product.right_distance + column * sizeof(T),
            product.result + i * product.result_distance + row * product.result_pitch + column * sizeof(T));
      });
    });
  }
}

// A tile has eight sums if it can, which hides the latency of adding to them.
template <class T, int Lanes>
void multiply_matrices(const MatrixProduct& product) {
  if constexpr (Lanes > 1) {
    if (product.width < Lanes) return multiply_matrices<T, Lanes / 2>(product);
  }
  const std::int64_t rows = product.rows, vectors = (product.width + Lanes - 1) / Lanes;
  if constexpr (Lanes == 2 * full_lanes<T>) {
    const bool in_twos = product.width >= 2 * Lanes && (vectors % 2 == 0 || rows < 8);
    if (rows >= 4 && in_twos) return multiply_by_tiles<T, Lanes, 4, 2>(product);
    if (rows < 4 && product.width >= 4 * Lanes) return multiply_by_tiles<T, Lanes, 1, 4>(product);
    if (in_twos) return multiply_by_tiles<T, Lanes, 1, 2>(product);
  }
  if (rows >= 8 && (rows % 8 == 0 || rows > 12)) return multiply_by_tiles<T, Lanes, 8, 1>(product);
  rows >= 4 ? multiply_by_tiles<T, Lanes, 4, 1>(product) : multiply_by_tiles<T, Lanes, 1, 1>(product);
}

// Neighbouring points, with a vector for each part. They rise from point `first`, or fall from it.
template <class T, int Lanes>
struct Split {
  using Tag = hn::FixedTag<T, Lanes>;
  using Vector = hn::Vec<Tag>;

  static ANYFFT_INLINE Vector turned(Vector v, bool falling) { return falling ? hn::Reverse(Tag(), v) : v; }
  static ANYFFT_INLINE std::int64_t lowest(std::int64_t first, bool falling) {
    return falling ? first - (Lanes - 1) : first;
  }

  static ANYFFT_INLINE Split load(const T* points, std::int64_t first, bool falling) {
    Vector re, im;
    if constexpr (Lanes == 1) {
      re = hn::LoadU(Tag(), points + 2 * first);
      im = hn::LoadU(Tag(), points + 2 * first + 1);
    } else {
      const T* const start = points + 2 * lowest(first, falling);
      const Vector low = hn::LoadU(Tag(), start), high = hn::LoadU(Tag(), start + Lanes);
      re = hn::ConcatEven(Tag(), high, low);
      im = hn::ConcatOdd(Tag(), high, low);
    }
    return {turned(re, falling), turned(im, falling)};
  }
  ANYFFT_INLINE void store(T* points, std::int64_t first, bool falling) const {
    hn::StoreInterleaved2(turned(re, falling), turned(im, falling), Tag(),
                          points + 2 * lowest(first, falling));
  }

  static ANYFFT_INLINE Vector read(const T* line, const Move::Source& part, std::int64_t first,
                                   bool falling) {
    const bool reversed = falling != (part.reals.step < 0);
    return hn::Mul(turned(hn::LoadU(Tag(), line + lowest(part.reals[first], reversed)), reversed),
                   hn::Set(Tag(), static_cast<T>(part.factor)));
  }
  static ANYFFT_INLINE void write(Vector v, T* line, const Move::Source& part, std::int64_t first,
                                  bool falling) {
    if (part.factor == 0) return;
    const bool reversed = falling != (part.reals.step < 0);
    hn::StoreU(hn::Mul(turned(v, reversed), hn::Set(Tag(), static_cast<T>(part.factor))), Tag(),
               line + lowest(part.reals[first], reversed));
  }

  // a * this + b * conj(other), with four rows of a Pairing's table.
  [[nodiscard]] ANYFFT_INLINE Split mixed(const Split& other, const T* table, std::int64_t pitch) const {
    const Vector a_re = hn::LoadU(Tag(), table), a_im = hn::LoadU(Tag(), table + pitch);
    const Vector b_re = hn::LoadU(Tag(), table + 2 * pitch), b_im = hn::LoadU(Tag(), table + 3 * pitch);
    return {
        hn::MulAdd(b_im, other.im, hn::MulAdd(b_re, other.re, hn::NegMulAdd(a_im, im, hn::Mul(a_re, re)))),
        hn::NegMulAdd(b_re, other.im, hn::MulAdd(b_im, other.re, hn::MulAdd(a_im, re, hn::Mul(a_re, im))))};
  }

  Vector re, im;
};

template <class T, int Lanes, bool ToLine>
void pair_points(const Pairing& given, const Bunch& lines, std::int64_t begin, std::int64_t end) {
  if constexpr (Lanes > 1) {
    if (end - begin < Lanes) return pair_points<T, Lanes / 2, ToLine>(given, lines, begin, end);
  }
  using Points = Split<T, Lanes>;
  const Pairing pairing = given;
  const Bunch bunch = lines;
  for (std::int64_t line = 0; line < bunch.count; ++line) {
    const auto* const source = reinterpret_cast<const T*>(bunch.source_line(line));
    auto* const target = reinterpret_cast<T*>(bunch.target_line(line));
    const auto get = [&](std::int64_t first, bool falling) ANYFFT_INLINE_LAMBDA {
      if constexpr (ToLine) return Points::load(source, first, falling);
      return Points{Points::read(source, pairing.real, first, falling),
                    Points::read(source, pairing.imag, first, falling)};
    };
    const auto put = [&](const Points& points, std::int64_t first, bool falling) ANYFFT_INLINE_LAMBDA {
      if constexpr (!ToLine) return points.store(target, first, falling);
      Points::write(points.re, target, pairing.real, first, falling);
      Points::write(points.im, target, pairing.imag, first, falling);
    };
    for_each_tile<Lanes>(begin, end, [&](std::int64_t i) ANYFFT_INLINE_LAMBDA {
      const T* const table = reinterpret_cast<const T*>(pairing.table) + i;
      const std::int64_t k = i + 1, mirror = pairing.half - k;
      const Points low = get(k, false), high = get(mirror, true);
      put(low.mixed(high, table, pairing.pitch), k, false);
      put(high.mixed(low, table + 4 * pairing.pitch, pairing.pitch), mirror, true);
    });
  }
}

template <class T, int Lanes, bool ToLine>
void cross_points(const Crossing& given, const Bunch& lines, std::int64_t begin, std::int64_t end) {
  if constexpr (Lanes > 1) {
    if (end - begin < Lanes) return cross_points<T, Lanes / 2, ToLine>(given, lines, begin, end);
  }
  using C = Pack<T, Lanes>;
  const Crossing crossing = given;
  const Bunch bunch = lines;
  const auto weights = C::parts(static_cast<T>(crossing.even_factor), static_cast<T>(crossing.odd_factor));
  for (std::int64_t line = 0; line < bunch.count; ++line) {
    for_each_tile<Lanes>(begin, end, [&](std::int64_t i) ANYFFT_INLINE_LAMBDA {
      const Bytes places[]{i * C::complex_bytes, (crossing.points - Lanes - i) * C::complex_bytes};
      C tiles[2];
      unroll<2>([&](int side) ANYFFT_INLINE_LAMBDA {
        tiles[side] = C::load(bunch.source_line(line) + places[side]);
        if (ToLine) tiles[side] = times_each(tiles[side], crossing.table + places[side]);
      });
      unroll<2>([&](int side) ANYFFT_INLINE_LAMBDA {
        const C crossed{hn::Mul(hn::OddEven(reversed(tiles[1 - side]).v, tiles[side].v), weights)};
        (ToLine ? crossed : times_each(crossed, crossing.table + places[side]))
            .store(bunch.target_line(line) + places[side]);
      });
    });
  }
}

template <class T>
void add_family(OperationKernels& kernels) {
  constexpr int reals = 2 * full_lanes<T>;
  kernels.vector_reals = reals;
  kernels.multiply_matrices = multiply_matrices<T, reals>;
  kernels.pair = {pair_points<T, reals, false>, pair_points<T, reals, true>};
  kernels.cross = {cross_points<T, reals / 2, false>, cross_points<T, reals / 2, true>};
}

}  // namespace
}  // namespace anyfft::detail::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
void anyfft::detail::cpu::add_real_to_real_kernels(std::int64_t target, OperationKernels& kernels) {
  HWY_VISIT_TARGETS(ANYFFT_ADD_KERNELS)
}
#endif
