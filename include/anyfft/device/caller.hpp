// The caller's complex numbers and groups, which are known by their members so that neither SYCL's nor CUDA's
// headers are needed.
#ifndef ANYFFT_DEVICE_CALLER_HPP
#define ANYFFT_DEVICE_CALLER_HPP

#include <anyfft/device/tile.hpp>

namespace anyfft::detail::device {

template <class A, class B>
inline constexpr bool is_same = false;
template <class A>
inline constexpr bool is_same<A, A> = true;

template <class Real>
inline constexpr bool is_real = is_same<Real, float> || is_same<Real, double>;

// std::complex and its likes have a value_type, and CUDA's float2 has an x.
template <class C>
auto part_of(int) -> typename C::value_type;
template <class C>
auto part_of(long) -> decltype(C::x);
template <class C>
void part_of(...);

template <class C>
using RealOf = decltype(part_of<C>(0));

template <class C, class Real>
inline constexpr bool is_complex_of = is_same<RealOf<C>, Real> && sizeof(C) == 2 * sizeof(Real);

// A backward transform is the forward one with the parts exchanged, before and after.
template <bool Exchanged, class Real>
ANYFFT_DEVICE Complex<Real> oriented(Complex<Real> x) {
  return Exchanged ? Complex<Real>{x.im, x.re} : x;
}

// These call no member of C, which under nvcc may be for the host alone.
template <class C>
ANYFFT_DEVICE Complex<RealOf<C>> get(const C& from) {
  const auto* const parts = reinterpret_cast<const RealOf<C>*>(&from);
  return {parts[0], parts[1]};
}

template <class C>
ANYFFT_DEVICE void set(C& to, Complex<RealOf<C>> value) {
  auto* const parts = reinterpret_cast<RealOf<C>*>(&to);
  parts[0] = value.re;
  parts[1] = value.im;
}

#if defined(__NVCC__) && !defined(__CUDACC_RTC__)
#define ANYFFT_CALLS_EITHER_SIDE _Pragma("nv_exec_check_disable")
#else
#define ANYFFT_CALLS_EITHER_SIDE
#endif

// A group of SYCL, and after it one of CUDA.
ANYFFT_CALLS_EITHER_SIDE
template <class Group>
ANYFFT_DEVICE auto rank_in(const Group& group, int)
    -> decltype(static_cast<unsigned>(group.get_local_linear_id())) {
  return static_cast<unsigned>(group.get_local_linear_id());
}
ANYFFT_CALLS_EITHER_SIDE
template <class Group>
ANYFFT_DEVICE unsigned rank_in(const Group& group, long) {
  return static_cast<unsigned>(group.thread_rank());
}

ANYFFT_CALLS_EITHER_SIDE
template <class Group>
ANYFFT_DEVICE auto barrier_of(const Group& group, int)
    -> decltype(static_cast<void>(group.get_local_linear_id())) {
  group_barrier(group);
}
ANYFFT_CALLS_EITHER_SIDE
template <class Group>
ANYFFT_DEVICE void barrier_of(const Group& group, long) {
  group.sync();
}

#undef ANYFFT_CALLS_EITHER_SIDE

#if defined(__SPIR__)
// Never true, which no compiler can tell.
template <class Group>
ANYFFT_DEVICE auto is_huge(const Group& group, int) -> decltype(group.get_local_linear_range() == 0) {
  return group.get_local_linear_range() == 1U << 30;
}
template <class Group>
ANYFFT_DEVICE bool is_huge(const Group& group, long) {
  return rank_in(group, 0) == 1U << 30;
}
#endif

// For values that will live through a barrier. Intel's OpenCL CPU device takes the result of a negation to be
// the same in every work-item, and keeps only one's. Compilers make and move negations freely, so the values
// pass a branch, never taken, on which they would plainly be the work-item's own.
template <class T, int Count, class Group>
ANYFFT_DEVICE void mark_own([[maybe_unused]] T (&values)[Count], [[maybe_unused]] const Group& group,
                            [[maybe_unused]] const void* local) {
#if defined(__SPIR__)
  if (!is_huge(group, 0)) return;
  ANYFFT_UNROLLED
  for (int i = 0; i < Count; ++i) {
    if constexpr (__is_arithmetic(T)) {
      values[i] = static_cast<const volatile T*>(local)[rank_in(group, 0)];
    } else {
      const auto* const parts = static_cast<const volatile decltype(T::re)*>(local) + rank_in(group, 0);
      values[i] = {*parts, *parts};
    }
  }
#endif
}

// A barrier that a thread's values live through.
template <class T, int Count, class Group>
ANYFFT_DEVICE void barrier_with(T (&values)[Count], const Group& group, const void* local) {
  mark_own(values, group, local);
  barrier_of(group, 0);
}

}  // namespace anyfft::detail::device

#endif  // ANYFFT_DEVICE_CALLER_HPP
