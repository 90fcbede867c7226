// Tables of roots of unity that the compiler works out, so that a kernel needs nothing initialised.
#ifndef ANYFFT_DEVICE_ROOTS_HPP
#define ANYFFT_DEVICE_ROOTS_HPP

#include <anyfft/device/tile.hpp>

namespace anyfft::detail::device {

// NVIDIA's compilers would keep one call's addresses and twiddles for the next, in as many registers again as
// the data takes. These hide that the values are the same.
ANYFFT_DEVICE unsigned afresh(unsigned thread) {
#if defined(__CUDA_ARCH__) || defined(__NVPTX__)
  asm volatile("" : "+r"(thread));
#endif
  return thread;
}

template <class Real>
ANYFFT_DEVICE const Pair<Real>* afresh(const Pair<Real>* table) {
#if defined(__CUDA_ARCH__) && !defined(__SYCL_DEVICE_ONLY__)
  asm volatile("" : "+l"(table));
  __builtin_assume(__isGlobal(table));
#endif
  return table;
}

template <class Real, int Count>
struct Roots {
  Pair<Real> values[Count];
};

// exp(-2 pi i j power / order) for j below Count. The recurrence keeps 90 bits, and each is rounded once.
template <class Real, int Count>
ANYFFT_HOST_DEVICE constexpr Roots<Real, Count> powers_of_root(int power, int order) {
  Roots<Real, Count> roots{};
  const CosSin step = cos_sin(power, order);
  CosSin root{{1}, {0}};
  for (Pair<Real>& value : roots.values) {
    value = {static_cast<Real>(root.cos.hi), static_cast<Real>(-root.sin.hi)};
    root = {root.cos * step.cos + -(root.sin * step.sin), root.sin * step.cos + root.cos * step.sin};
  }
  return roots;
}

// A constant for each row, because compilers limit the work that one may take.
template <class Real, int Count, int Power, int Order>
struct RootRow {
  static constexpr Roots<Real, Count> roots = powers_of_root<Real, Count>(Power, Order);
};

template <class Real, int Count, int Rows>
struct RootRows {
  Roots<Real, Count> rows[Rows];
};

template <class Real, int Count, int Order, int... Powers>
ANYFFT_DEVICE const Pair<Real>* root_table() {
  static constexpr RootRows<Real, Count, sizeof...(Powers)> table{
      {RootRow<Real, Count, Powers, Order>::roots...}};
  return afresh(reinterpret_cast<const Pair<Real>*>(&table));
}

template <class Real, int Radix, int Pitch, int... Row>
ANYFFT_DEVICE const Pair<Real>* twiddle_rows(Indices<Row...> /*rows*/) {
  constexpr int split = twiddle_split(Radix);
  return root_table<Real, Pitch, Radix * Pitch, (Row + 1 < split ? Row + 1 : (Row + 2 - split) * split)...>();
}

// As apply_twiddles() reads them.
template <class Real, int Radix, int Pitch>
ANYFFT_DEVICE const Pair<Real>* twiddle_table() {
  return twiddle_rows<Real, Radix, Pitch>(typename IndicesBelow<twiddle_row_count(Radix)>::Type{});
}

}  // namespace anyfft::detail::device

#endif  // ANYFFT_DEVICE_ROOTS_HPP
