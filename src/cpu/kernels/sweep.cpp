// The steps between butterflies: the turn and the fold of four-step transforms, the pairing of real bins,
// and pointwise products.
#include "cpu/kernels/targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/kernels/sweep.cpp"
#include <hwy/foreach_target.h>

#include "cpu/kernels/vector-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace anyfft::detail::cpu::HWY_NAMESPACE {
namespace {

// Calls tile(strip column in bytes, k, matrix_at, twiddle) for every square tile of a turn, block by block.
// Both functions take one of the tile's matrix rows, of which a lane has `PerLane`: 2 if they are real.
template <class C, int PerLane, class Tile>
ANYFFT_INLINE void for_each_turn_tile(const Turn& turn, Byte* matrix, std::int64_t first_column, Bytes width,
                                      const Tile& tile) {
  const std::int64_t bins = turn.bins, blocks = (bins + turn_block - 1) / turn_block;
  const Bytes pitch = turn.matrix_pitch, block_pitch = blocks * C::complex_bytes;
  const Bytes step_pitch = HWY_MIN(turn_block, bins) * C::complex_bytes;
  for (std::int64_t block = 0; block < blocks; ++block) {
    const std::int64_t start = turn_block_start(block, bins, C::lanes),
                       size = HWY_MIN(turn_block, bins - start);
    for (Bytes column = 0; column < width; column += C::bytes) {
      const std::int64_t j = first_column + HWY_MIN(column, width - C::bytes) / (C::complex_bytes / PerLane);
      const Byte* const block_roots = turn.block_roots + j * block_pitch + block * C::complex_bytes;
      const Byte* const step_roots = turn.step_roots + j * step_pitch;
      Byte* const corner = matrix + j * pitch + start * C::complex_bytes;
      for (std::int64_t next = 0; next < size; next += C::lanes) {
        const std::int64_t step = HWY_MIN(next, size - C::lanes);
        const Bytes at = step * C::complex_bytes;
        claim_rows<C::lanes * PerLane>(corner + at + cache_line, pitch);
        const Strided<C::lanes * PerLane, Byte*> rows(corner + at, reread(pitch));
        const Strided<C::lanes * PerLane, const Byte*> steps(step_roots + at, reread(step_pitch));
        const Strided<C::lanes * PerLane, const Byte*> starts(block_roots, reread(block_pitch));
        tile(
            column, start + step, [&](int row) ANYFFT_INLINE_LAMBDA { return rows[row]; },
            [&](int row, C value)
                ANYFFT_INLINE_LAMBDA { return times_one(times_each(value, steps[row]), starts[row]); });
      }
    }
  }
}

template <class C>
void turn_complex(const Turn& turn, Byte* strip, Byte* matrix, std::int64_t first_column, Bytes width) {
  const Bytes* const rows = turn.strip_rows;
  for_each_turn_tile<C, 1>(
      turn, matrix, first_column, width,
      [&](Bytes column, std::int64_t k, const auto& matrix_at, const auto& twiddle) ANYFFT_INLINE_LAMBDA {
        C tile[C::lanes];
        unroll<C::lanes>([&](int l)
                             ANYFFT_INLINE_LAMBDA { tile[l] = C::load(strip + rows[k + l] + column); });
        transpose(tile);
        unroll<C::lanes>([&](int l) ANYFFT_INLINE_LAMBDA { twiddle(l, tile[l]).store(matrix_at(l)); });
      });
}

// Two real columns a and b were transformed as z = a + ib, so 2A[k] = Z[k] + Z*[-k] and
// 2B[k] = -i (Z[k] - Z*[-k]). The factor 2 stays in the result.
template <class C>
void turn_real(const Turn& turn, Byte* strip, Byte* matrix, std::int64_t first_column, Bytes width) {
  const Bytes* const rows = turn.strip_rows;
  const std::int64_t length = turn.length;
  for_each_turn_tile<C, 2>(
      turn, matrix, first_column, width,
      [&](Bytes column, std::int64_t k, const auto& matrix_at, const auto& twiddle) ANYFFT_INLINE_LAMBDA {
        C a[C::lanes], b[C::lanes];
        unroll<C::lanes>([&](int l) ANYFFT_INLINE_LAMBDA {
          const C z = C::load(strip + rows[k + l] + column);
          const C mirror = conjugated(C::load(strip + rows[length - k - l] + column));
          a[l] = z + mirror;
          b[l] = turned(z - mirror, typename C::Real{1});
        });
        transpose(a);
        unroll<C::lanes>([&](int l) ANYFFT_INLINE_LAMBDA { twiddle(2 * l, a[l]).store(matrix_at(2 * l)); });
        transpose(b);
        unroll<C::lanes>([&](int l)
                             ANYFFT_INLINE_LAMBDA { twiddle(2 * l + 1, b[l]).store(matrix_at(2 * l + 1)); });
      });
}

// From the matrix to the strip: Z[k] = A[k] + i B[k] and Z*[-k] = A[k] - i B[k].
template <class C>
void turn_back_real(const Turn& turn, Byte* strip, Byte* matrix, std::int64_t first_column, Bytes width) {
  const Bytes* const rows = turn.strip_rows;
  const std::int64_t length = turn.length;
  for_each_turn_tile<C, 2>(
      turn, matrix, first_column, width,
      [&](Bytes column, std::int64_t k, const auto& matrix_at, const auto& twiddle) ANYFFT_INLINE_LAMBDA {
        C a[C::lanes], b[C::lanes];
        unroll<C::lanes>([&](int l)
                             ANYFFT_INLINE_LAMBDA { a[l] = twiddle(2 * l, C::load(matrix_at(2 * l))); });
        transpose(a);
        unroll<C::lanes>(
            [&](int l) ANYFFT_INLINE_LAMBDA { b[l] = twiddle(2 * l + 1, C::load(matrix_at(2 * l + 1))); });
        transpose(b);
        unroll<C::lanes>([&](int l) ANYFFT_INLINE_LAMBDA {
          const C minus_ib = turned(b[l], typename C::Real{1});
          conjugated(a[l] + minus_ib).store(strip + rows[length - k - l] + column);
          (a[l] - minus_ib).store(strip + rows[k + l] + column);
        });
      });
}

template <class C, bool ToStrip>
void fold(const Fold& fold, Byte* strip, Byte* spectrum, std::int64_t first_column, Bytes width) {
  const std::int64_t rows = fold.rows, row_bins = fold.row_bins;
  for (std::int64_t r = 0; r < rows; ++r) {
    const std::int64_t bin = first_column + r * row_bins;
    const bool mirrored = 2 * bin > rows * row_bins;
    Byte* const bins =
        spectrum + (mirrored ? rows * row_bins - bin - (C::lanes - 1) : bin) * C::complex_bytes;
    Byte* const row = strip + fold.strip_rows[r];
    for (Bytes column = 0; column < width; column += C::bytes) {
      const Bytes place = HWY_MIN(column, width - C::bytes);
      Byte* const kept = mirrored ? bins - place : bins + place;
      const C value = C::load(ToStrip ? kept : row + column);
      (mirrored ? conjugated(reversed(value)) : value).store(ToStrip ? row + column : kept);
    }
  }
}

// With a = Z[k] and b = Z*[half - k], X[k] = b + (a - b) f[k] and X*[half - k] = a - (a - b) f[k].
// The factors are `Gain` times f, and the results `Gain` times X.
template <int Gain, class C, class Times>
ANYFFT_INLINE void pair(C& low, C& high, const Times& times_factor) {
  const C a = low, change = times_factor(a - conjugated(high));
  const auto conjugating_gain = C::parts(Gain, -Gain);
  low = {hn::MulAdd(high.v, conjugating_gain, change.v)};
  high = {hn::MulAddSub(a.v, conjugating_gain, change.v)};
}

// A vector of neighbouring bins of one line, and their partners.
template <class C, int Gain>
class Pairs {
 public:
  ANYFFT_INLINE Pairs(const Byte* factors, const Byte* source, std::int64_t half, std::int64_t first,
                      std::int64_t k)
      : low_at_(k * C::complex_bytes),
        high_at_((half - k - (C::lanes - 1)) * C::complex_bytes),
        low_(C::load_once(source + low_at_)),
        high_(reversed(C::load(source + high_at_))) {
    pair<Gain>(low_, high_, [&](C value) ANYFFT_INLINE_LAMBDA {
      return times_each(value, factors + (k - first) * C::complex_bytes);
    });
  }

  ANYFFT_INLINE void store(Byte* target) const {
    low_.store(target + low_at_);
    reversed(high_).store(target + high_at_);
  }

  // Stores the partners `shift` places further on, where `order` takes some of those of the pairs before.
  template <class Order>
  ANYFFT_INLINE void store_after(const Pairs& before, const Order& order, Bytes shift, Byte* target) const {
    low_.store(target + low_at_);
    C{hn::TwoTablesLookupLanes(high_.v, before.high_.v, order)}.store(target + high_at_ + shift);
  }

 private:
  Bytes low_at_, high_at_;
  C low_, high_;
};

// A vector that is a whole cache line takes twice as long to store across two. So the bins start at a line,
// and the shuffle that reverses their partners also moves those to one.
template <class C, class PairsAt>
ANYFFT_INLINE void pair_in_whole_lines(const PairsAt& pairs, Byte* target, std::int64_t half,
                                       std::int64_t first, std::int64_t end) {
  const auto to_line = [&](std::int64_t bin) ANYFFT_INLINE_LAMBDA {
    return static_cast<std::int64_t>((-reinterpret_cast<std::uintptr_t>(target) / C::complex_bytes - bin) %
                                     C::lanes);
  };
  std::int64_t k = first + to_line(first);
  const std::int64_t shift = to_line(half - k + 1);
  const hn::RebindToSigned<typename C::Tag> integers;
  const auto reversal = hn::Xor(hn::Iota(integers, 2 * shift), hn::Set(integers, 2 * C::lanes - 2));
  const auto order = hn::IndicesFromVec(typename C::Tag(), reversal);

  const auto head = pairs(first);
  auto before = pairs(k);
  head.store(target);
  before.store(target);
  for (k += C::lanes; k < end; k += C::lanes) {
    const auto next = pairs(k);
    next.store_after(before, order, shift * C::complex_bytes, target);
    before = next;
  }
  before.store(target);
}

template <class C, int Gain>
ANYFFT_INLINE void pair_inner_bins(const Byte* factors, const Byte* source, Byte* target, std::int64_t half,
                                   std::int64_t first, std::int64_t last) {
  const auto pairs = [&](std::int64_t k)
                         ANYFFT_INLINE_LAMBDA { return Pairs<C, Gain>(factors, source, half, first, k); };
  const std::int64_t end = last - (C::lanes - 1);
  // Read first: in place, its neighbour may overlap it.
  const auto overlapping = pairs(end);
  if constexpr (C::bytes == cache_line) {
    if (end - first > 12 * C::lanes) {
      pair_in_whole_lines<C>(pairs, target, half, first, end);
      return overlapping.store(target);
    }
  }
  for (std::int64_t k = first; k < end; k += C::lanes) pairs(k).store(target);
  overlapping.store(target);
}

template <class T, bool Backward>
void pair_bins(const Byte* factors, const Byte* source, Byte* target, std::int64_t half, std::int64_t first,
               std::int64_t last) {
  constexpr int gain = Backward ? 1 : 2;
  if (last - first + 1 >= full_lanes<T>) {
    pair_inner_bins<Pack<T>, gain>(factors, source, target, half, first, last);
  } else if (last >= first) {
    pair_inner_bins<Pack<T, 1>, gain>(factors, source, target, half, first, last);
  }
  if (first != 1) return;
  const auto* const in = reinterpret_cast<const T*>(source);
  auto* const out = reinterpret_cast<T*>(target);
  const T a = in[0], b = in[Backward ? 2 * half : 1];
  if constexpr (Backward) {
    out[0] = (a + b) / 2;
    out[1] = (a - b) / 2;
  } else {
    out[0] = 2 * (a + b);
    out[2 * half] = 2 * (a - b);
    out[1] = out[2 * half + 1] = 0;
  }
}

// Lane 0 of `after`, and then the other lanes of `own` in reverse. That turns a vector of bins into the
// partners of another, and back.
template <class C>
ANYFFT_INLINE C mirrored(C own, C after) {
  const typename C::Tag tag;
  if constexpr (C::lanes == 1) {
    return after;
  } else {
    const hn::RebindToSigned<typename C::Tag> integers;
    const auto reals = hn::Iota(integers, 0);
    const auto order = hn::Add(hn::Sub(hn::Set(integers, 2 * C::lanes), reals),
                               hn::ShiftLeft<1>(hn::And(reals, hn::Set(integers, 1))));
    if constexpr (C::bytes == cache_line)
      return {hn::TwoTablesLookupLanes(own.v, after.v, hn::IndicesFromVec(tag, order))};
    const C mixed{hn::IfThenElse(hn::FirstN(tag, 2), after.v, own.v)};
    if constexpr (C::lanes == 2) return mixed;
    return {hn::TableLookupLanes(
        mixed.v, hn::IndicesFromVec(tag, hn::And(order, hn::Set(integers, 2 * C::lanes - 1))))};
  }
}

template <class C, bool Backward>
void pair_short(const ShortPairing& pairing, const Byte* source, Byte* target, std::int64_t count,
                Bytes source_distance, Bytes target_distance) {
  using One = Pack<typename C::Real, 1>;
  const typename C::Tag tag;
  const Byte* const factors = pairing.factors;
  const Bytes end = pairing.half * C::complex_bytes, middle = end / 2;
  const auto is_first_imag = hn::AndNot(hn::FirstN(tag, 1), hn::FirstN(tag, 2));
  for (; count > 0; --count, source += source_distance, target += target_distance) {
    C after = C::load(source);
    // Finishes the vector of bins that starts `at`, and returns their finished partners.
    const auto partners = [&](Bytes at, bool is_first) ANYFFT_INLINE_LAMBDA {
      C low = C::load_once(source + at), high;
      if constexpr (Backward) {
        high = reversed(C::load(source + end - at - C::bytes + C::complex_bytes));
        if (is_first) {
          low.v = hn::IfThenZeroElse(is_first_imag, low.v);
          high.v = hn::IfThenZeroElse(is_first_imag, high.v);
        }
      } else {
        const C own = C::load(source + end - at - C::bytes);
        high = mirrored(own, after);
        after = own;
      }
      pair<Backward ? 1 : 2>(low, high,
                             [&](C value) ANYFFT_INLINE_LAMBDA { return times_each(value, factors + at); });
      if (!Backward && is_first) {
        low.v = hn::IfThenZeroElse(is_first_imag, low.v);
        high.v = hn::IfThenZeroElse(is_first_imag, high.v);
      }
      low.store(target + at);
      return high;
    };
    C before = partners(0, true);
    if constexpr (!Backward) One{hn::ResizeBitCast(typename One::Tag(), before.v)}.store(target + end);
    for (Bytes at = C::bytes; at < middle; at += C::bytes) {
      const C next = partners(at, false);
      mirrored(before, next).store(target + end - at);
      before = next;
    }
    // The bin in the middle is its own partner.
    constexpr int gain = Backward ? 1 : 2;
    const C last{hn::Mul(Backward ? C::load(source + middle).v : after.v, C::parts(gain, -gain))};
    mirrored(before, last).store(target + middle);
  }
}

template <class C, bool Backward>
void pair_rows(const Rows& given, const Byte* factors, const Byte* source, Byte* target, std::int64_t half) {
  using Real = typename C::Real;
  const Rows rows = given;
  for (Bytes column = 0; column < rows.width; column += C::bytes) {
    const auto first = C::load(source + column).v;
    const C a{hn::DupEven(first)};
    const C b{Backward ? hn::DupEven(C::load(source + half * rows.source_pitch + column).v)
                       : hn::DupOdd(first)};
    if constexpr (Backward) {
      (C{hn::OddEven((a - b).v, (a + b).v)} * Real{0.5}).store(target + column);
    } else {
      const auto zero = hn::Zero(typename C::Tag());
      C{hn::OddEven(zero, ((a + b) * Real{2}).v)}.store(target + column);
      C{hn::OddEven(zero, ((a - b) * Real{2}).v)}.store(target + half * rows.target_pitch + column);
    }
  }
  for (std::int64_t k = 1; 2 * k <= half; ++k, factors += C::complex_bytes) {
    const Byte *const low_in = source + k * rows.source_pitch, *const high_in =
                                                                   source + (half - k) * rows.source_pitch;
    Byte *const low_out = target + k * rows.target_pitch, *const high_out =
                                                              target + (half - k) * rows.target_pitch;
    for (Bytes column = 0; column < rows.width; column += C::bytes) {
      if constexpr (!Backward) {
        claim(low_out + column);
        claim(high_out + column);
      }
      C low = C::load_once(low_in + column), high = C::load_once(high_in + column);
      pair<Backward ? 1 : 2>(low, high,
                             [&](C value) ANYFFT_INLINE_LAMBDA { return times_one(value, factors); });
      low.store(low_out + column);
      high.store(high_out + column);
    }
  }
}

template <class C, bool Conjugate>
void product(const Byte* factors, const Byte* source, Byte* target, std::int64_t count) {
  const Bytes size = count * C::complex_bytes;
  Bytes at = 0;
  for (; at + C::bytes <= size; at += C::bytes) {
    const C value = C::load_once(source + at);
    times_each(Conjugate ? conjugated(value) : value, factors + at).store(target + at);
  }
  if constexpr (C::lanes > 1) {
    product<Pack<typename C::Real, 1>, Conjugate>(factors + at, source + at, target + at, count % C::lanes);
  }
}

template <class T>
void add_family(Kernels& kernels) {
  using C = Pack<T>;
  kernels.lanes = C::lanes;
  kernels.turn = turn_complex<C>;
  kernels.turn_real = turn_real<C>;
  kernels.turn_back_real = turn_back_real<C>;
  kernels.fold = fold<C, false>;
  kernels.unfold = fold<C, true>;
  kernels.pair = pair_bins<T, false>;
  kernels.unpair = pair_bins<T, true>;
  kernels.pair_short = pair_short<C, false>;
  kernels.unpair_short = pair_short<C, true>;
  kernels.pair_rows = pair_rows<C, false>;
  kernels.unpair_rows = pair_rows<C, true>;
  kernels.product = product<C, false>;
  kernels.conjugate_product = product<C, true>;
}

}  // namespace
}  // namespace anyfft::detail::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
void anyfft::detail::cpu::add_sweep_kernels(std::int64_t target, Kernels& kernels) {
  HWY_VISIT_TARGETS(ANYFFT_ADD_KERNELS)
}
#endif
