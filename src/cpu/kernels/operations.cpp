#include "cpu/kernels/targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/kernels/operations.cpp"
#include <hwy/foreach_target.h>

#include <cstdlib>

#include "cpu/kernels/operations.hpp"
#include "cpu/kernels/vector-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace anyfft::detail::cpu::HWY_NAMESPACE {
namespace {

// Reads `Lanes` reals of a source at a time, and nothing outside the first and the last of them.
template <class T, std::int64_t Lanes>
class Reader {
 public:
  using Tag = hn::FixedTag<T, Lanes>;

  ANYFFT_INLINE explicit Reader(const Move::Source& source)
      : lowest_{source.reals[source.reals.step < 0 ? Lanes - 1 : 0], source.reals.step},
        zeros_(source.factor == 0),
        factor_(hn::Set(Tag(), static_cast<T>(source.factor))) {}

  ANYFFT_INLINE hn::Vec<Tag> read(const Byte* line, std::int64_t i) const {
    if (zeros_) return hn::Zero(Tag());
    const T* const lowest = reinterpret_cast<const T*>(line) + lowest_[i];
    hn::Vec<Tag> reals = hn::LoadU(Tag(), lowest);
    if constexpr (Lanes > 1) {
      if (lowest_.step % 2 == 0)
        reals = hn::ConcatEven(Tag(), hn::DupOdd(hn::LoadU(Tag(), lowest + Lanes - 1)), reals);
      if (lowest_.step < 0) reals = hn::Reverse(Tag(), reals);
    }
    return hn::Mul(reals, factor_);
  }

 private:
  Reals lowest_;
  bool zeros_;
  hn::Vec<Tag> factor_;
};

// Calls write(source line, index, target) for vectors that cover each line. The last overlaps its neighbour.
template <class T, std::int64_t Lanes, class Write>
ANYFFT_INLINE void for_each_vector(const Move& move, const Bunch bunch, const Write& write) {
  const Reals targets = move.target;
  const std::int64_t last = move.count - Lanes;
  for (std::int64_t line = 0; line < bunch.count; ++line) {
    const Byte* const source = bunch.source_line(line);
    T* const target = reinterpret_cast<T*>(bunch.target_line(line));
    for (std::int64_t i = 0; i < last; i += Lanes) write(source, i, target + targets[i]);
    write(source, last, target + targets[last]);
  }
}

// With the widest vectors that the move fills. A real is only multiplied, so their width does not change its
// bits.
template <class T, std::int64_t Lanes>
void move_by_vectors(const Move& move, const Bunch& bunch) {
  if constexpr (Lanes > 1) {
    if (move.count < Lanes) return move_by_vectors<T, Lanes / 2>(move, bunch);
  }
  const hn::FixedTag<T, Lanes> tag;
  const Reader<T, Lanes> first(move.source);
  if (move.second_source) {
    const Reader<T, Lanes> second(*move.second_source);
    for_each_vector<T, Lanes>(move, bunch,
                              [&](const Byte* line, std::int64_t i, T* target) ANYFFT_INLINE_LAMBDA {
                                hn::StoreInterleaved2(first.read(line, i), second.read(line, i), tag, target);
                              });
  } else {
    for_each_vector<T, Lanes>(move, bunch,
                              [&](const Byte* line, std::int64_t i, T* target)
                                  ANYFFT_INLINE_LAMBDA { hn::StoreU(first.read(line, i), tag, target); });
  }
}

bool suits_vectors(const Move::Source& source) {
  return source.factor == 0 || std::abs(source.reals.step) == 1 || std::abs(source.reals.step) == 2;
}

template <class T>
void move_reals(const Move& move, const Bunch& bunch) {
  const bool fills_target = move.second_source ? suits_vectors(*move.second_source) : move.target.step == 1;
  fills_target&& suits_vectors(move.source) ? move_by_vectors<T, 2 * full_lanes<T>>(move, bunch)
                                            : move_by_vectors<T, 1>(move, bunch);
}

// A square of reals with a vector for each side. Neighbouring lines are first paired, as if they were
// complex.
template <class C>
ANYFFT_INLINE void transpose_tile(const Byte* source, Bytes source_distance, Byte* target,
                                  Bytes target_distance) {
  C evens[C::lanes], odds[C::lanes];
  unroll<C::lanes>([&](int l) ANYFFT_INLINE_LAMBDA {
    const C a = C::load(source + 2 * l * source_distance),
            b = C::load(source + (2 * l + 1) * source_distance);
    evens[l].v = hn::InterleaveEven(typename C::Tag(), a.v, b.v);
    odds[l].v = hn::InterleaveOdd(typename C::Tag(), a.v, b.v);
  });
  transpose(evens);
  transpose(odds);
  unroll<C::lanes>([&](int l) ANYFFT_INLINE_LAMBDA {
    evens[l].store(target + 2 * l * target_distance);
    odds[l].store(target + (2 * l + 1) * target_distance);
  });
}

// The inner loop goes along the shorter side, so that both halves of a cache line come soon after each other.
template <class T, int Lanes>
void transpose_reals(const Bunch& lines, std::int64_t length) {
  constexpr std::int64_t side = 2 * Lanes;
  constexpr Bytes real_bytes = sizeof(T);
  const Bunch bunch = lines;
  const std::int64_t shorter = HWY_MIN(bunch.count, length), longer = HWY_MAX(bunch.count, length);
  if constexpr (Lanes > 1) {
    if (shorter < side) return transpose_reals<T, Lanes / 2>(lines, length);
  }
  for (std::int64_t outer = 0; outer < longer; outer += side) {
    for (std::int64_t inner = 0; inner < shorter; inner += side) {
      const std::int64_t along = HWY_MIN(outer, longer - side), across = HWY_MIN(inner, shorter - side);
      const std::int64_t i = shorter == length ? along : across, j = shorter == length ? across : along;
      transpose_tile<Pack<T, Lanes>>(bunch.source_line(i) + j * real_bytes, bunch.source_distance,
                                     bunch.target_line(j) + i * real_bytes, bunch.target_distance);
    }
  }
}

template <class T>
void add_family(OperationKernels& kernels) {
  kernels.move = move_reals<T>;
  kernels.transpose = transpose_reals<T, full_lanes<T>>;
}

}  // namespace
}  // namespace anyfft::detail::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
void anyfft::detail::cpu::add_operation_kernels(std::int64_t target, OperationKernels& kernels) {
  HWY_VISIT_TARGETS(ANYFFT_ADD_KERNELS)
  add_pointwise_kernels(target, kernels);
  add_real_to_real_kernels(target, kernels);
}
#endif
