// Contiguous transforms that are one butterfly each. A transposition gives every lane a transform of its own.
#include "cpu/kernels/targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/kernels/direct.cpp"
#include <hwy/foreach_target.h>

#include "cpu/kernels/vector-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace anyfft::detail::cpu::HWY_NAMESPACE {
namespace {

// Calls visit(Index<side>, start) for tiles that cover a line from `Start` on. The last may overlap.
template <int Length, int Side, int Start = 0, class Visit>
ANYFFT_INLINE void for_each_tile(const Visit& visit) {
  if constexpr (Start < Length && Side <= Length && 2 * (Length - Start) > Side) {
    visit(Index<Side>{}, HWY_MIN(Start, Length - Side));
    for_each_tile<Length, Side, Start + Side>(visit);
  } else if constexpr (Start < Length) {
    for_each_tile<Length, Side / 2, Start>(visit);
  }
}

// Backward is forward between two conjugations.
template <class C, int Length, class In, class Out>
ANYFFT_INLINE void transform_lanes(const Direct& direct, const In& in, const Out& out) {
  constexpr int size = C::complex_bytes;
  C x[Length];
  for_each_tile<Length, loaded_side<C, size>>([&]<int Side>(Index<Side>, int start) ANYFFT_INLINE_LAMBDA {
    C tile[Side];
    load_tile<size>(tile, [&](int l) ANYFFT_INLINE_LAMBDA { return in(l) + start * size; });
    unroll<Side>([&](int i) ANYFFT_INLINE_LAMBDA { x[start + i] = tile[i]; });
  });
  if (direct.backward) unroll<Length>([&](int i) ANYFFT_INLINE_LAMBDA { x[i] = conjugated(x[i]); });
  butterfly<Length, C>([&](int j) ANYFFT_INLINE_LAMBDA { return x[j]; },
                       [&](int k, C bin) ANYFFT_INLINE_LAMBDA { x[k] = bin; });
  if (direct.conjugates_or_scales) {
    const C signs{direct.backward ? C::parts(1, -1) : C::parts(1, 1)};
    const C factors = signs * direct.scale<typename C::Real>();
    unroll<Length>([&](int i) ANYFFT_INLINE_LAMBDA { x[i].v = hn::Mul(x[i].v, factors.v); });
  }
  for_each_tile<Length, stored_side<C, size>>([&]<int Side>(Index<Side>, int start) ANYFFT_INLINE_LAMBDA {
    C tile[Side];
    unroll<Side>([&](int i) ANYFFT_INLINE_LAMBDA { tile[i] = x[start + i]; });
    store_tile<size>(tile, [&](int l) ANYFFT_INLINE_LAMBDA { return out(l) + start * size; });
  });
}

template <class C, int Length>
void direct_transforms(const Direct& given, const Byte* source, Byte* target, std::int64_t count,
                       Bytes source_distance, Bytes target_distance) {
  const Direct direct = given;
  for (std::int64_t done = 0; done < count; done += C::lanes) {
    const Strided<C::lanes, const Byte*> in(source + done * source_distance, source_distance);
    const Strided<C::lanes, Byte*> out(target + done * target_distance, target_distance);
    transform_lanes<C, Length>(
        direct, [&](int l) ANYFFT_INLINE_LAMBDA { return in[l]; },
        [&](int l) ANYFFT_INLINE_LAMBDA { return out[l]; });
  }
}

template <class T, int Length>
ANYFFT_INLINE void single_transform(const Lines& lines, const Byte* source, Byte* target) {
  transform_lanes<Pack<T, 1>, Length>(
      lines.direct, [&](int /*lane*/) ANYFFT_INLINE_LAMBDA { return source; },
      [&](int /*lane*/) ANYFFT_INLINE_LAMBDA { return target; });
}

template <class T>
void add_family(Kernels& kernels) {
  unroll<max_radix>([&](auto index) {
    constexpr int length = decltype(index)::value + 1;
    if constexpr (full_lanes<T> > 1) kernels.direct[length] = direct_transforms<Pack<T>, length>;
    if constexpr (has_single_kernels) kernels.single[length] = for_each_line<single_transform<T, length>>;
  });
}

}  // namespace
}  // namespace anyfft::detail::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
void anyfft::detail::cpu::add_direct_kernels(std::int64_t target, Kernels& kernels) {
  HWY_VISIT_TARGETS(ANYFFT_ADD_KERNELS)
}
#endif
