// Contiguous transforms that are one butterfly each. A transposition gives every lane a transform of its own.
#include "cpu/kernels/targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/kernels/direct.cpp"
#include <hwy/foreach_target.h>

#include "cpu/kernels/vector-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace anyfft::detail::cpu::HWY_NAMESPACE {
namespace {

template <class C, int Length>
void direct_transforms(const Direct& direct, const Byte* source, Byte* target, std::int64_t count,
                       Bytes source_distance, Bytes target_distance) {
  // Backward is forward between two conjugations.
  using Real = typename C::Real;
  const auto signs = direct.backward ? C::parts(1, -1) : C::parts(1, 1);
  const auto scale = (C{signs} * static_cast<Real>(direct.scale)).v;

  for (std::int64_t done = 0; done < count; done += C::lanes) {
    const Strided<C::lanes, const Byte*> in(source + done * source_distance, source_distance,
                                            3 * source_distance);
    const Strided<C::lanes, Byte*> out(target + done * target_distance, target_distance, 3 * target_distance);
    C x[Length];
    unroll<tile_count<Length, C>>([&](int t) ANYFFT_INLINE_LAMBDA {
      const int start = tile_start<Length, C>(t);
      C tile[C::lanes];
      unroll<C::lanes>([&](int l)
                           ANYFFT_INLINE_LAMBDA { tile[l] = C::load(in[l] + start * C::complex_bytes); });
      transpose(tile);
      unroll<C::lanes>([&](int l) ANYFFT_INLINE_LAMBDA { x[start + l] = {hn::Mul(tile[l].v, signs)}; });
    });
    dft(x);
    unroll<tile_count<Length, C>>([&](int t) ANYFFT_INLINE_LAMBDA {
      const int start = tile_start<Length, C>(t);
      C tile[C::lanes];
      unroll<C::lanes>([&](int l) ANYFFT_INLINE_LAMBDA { tile[l] = {hn::Mul(x[start + l].v, scale)}; });
      transpose(tile);
      unroll<C::lanes>([&](int l) ANYFFT_INLINE_LAMBDA { tile[l].store(out[l] + start * C::complex_bytes); });
    });
  }
}

template <class T>
void add_family(Kernels& kernels) {
  unroll<max_radix>([&](auto index) {
    constexpr int length = decltype(index)::value + 1;
    if constexpr (full_lanes<T> > 1 && length >= full_lanes<T>) {
      kernels.direct[length] = direct_transforms<Pack<T>, length>;
    }
    // One lane gains nothing from the widest vectors' instructions.
    if constexpr (HWY_MAX_BYTES <= 32)
      kernels.direct_one_lane[length] = direct_transforms<Pack<T, 1>, length>;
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
