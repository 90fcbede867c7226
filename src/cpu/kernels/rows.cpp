// Moving lines into lanes and back, and the steps on whole rows that come between their butterflies.
#include "cpu/kernels/targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/kernels/rows.cpp"
#include <hwy/foreach_target.h>

#include "cpu/kernels/vector-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace anyfft::detail::cpu::HWY_NAMESPACE {
namespace {

// Calls visit(Index<side>, start) for tiles that cover a line from `start` on. The last may overlap.
template <int Side, class Visit>
ANYFFT_INLINE void for_each_tile(std::int64_t start, std::int64_t length, const Visit& visit) {
  for (const std::int64_t last = length - Side; start <= last; start += Side) visit(Index<Side>{}, start);
  if constexpr (Side > 1) {
    if (Side <= length && 2 * (length - start) > Side) return visit(Index<Side>{}, length - Side);
    if (start < length) for_each_tile<Side / 2>(start, length, visit);
  }
}

// Calls visit(line, column) for each vector of the matrix's width up to `end`, where line(l) is the start of
// lane l's line.
template <class C, int ElementBytes, class Pointer, class Visit>
ANYFFT_INLINE void for_each_vector(Pointer lines, Bytes distance, std::int64_t count, Bytes end,
                                   const Visit& visit) {
  constexpr int lanes = C::bytes / ElementBytes;
  for (Bytes column = 0; column < end; column += C::bytes) {
    Pointer starts[lanes];
    const std::int64_t first = column / ElementBytes;
    if (first + lanes <= count) {
      Pointer start = lines + first * distance;
      unroll<lanes>(
          [&](int l) ANYFFT_INLINE_LAMBDA { starts[l] = start = opaque(l == 0 ? start : start + distance); });
    } else {
      unroll<lanes>([&](int l) ANYFFT_INLINE_LAMBDA {
        starts[l] = opaque(lines + HWY_MIN(first + l, count - 1) * distance);
      });
    }
    visit(starts, column);
  }
}

template <class C, int ElementBytes>
void to_lanes(const Transposition& given, const Byte* source, Byte* target, std::int64_t count) {
  const Transposition shape = given;
  for_each_vector<C, ElementBytes>(
      source, shape.distance, count, shape.pitch, [&](const auto& lines, Bytes column) ANYFFT_INLINE_LAMBDA {
        for_each_tile<loaded_side<C, ElementBytes>>(
            0, shape.length, [&]<int Side>(Index<Side>, std::int64_t start) ANYFFT_INLINE_LAMBDA {
              const Bytes at = opaque(start * ElementBytes);
              C tile[Side];
              load_tile<ElementBytes>(tile, [&](int l) ANYFFT_INLINE_LAMBDA { return lines[l] + at; });
              const Strided<Side, Byte*> rows(target + start * shape.pitch + column, shape.pitch);
              unroll<Side>([&](int i) ANYFFT_INLINE_LAMBDA { tile[i].store(rows[i]); });
            });
      });
}

template <class C, int ElementBytes>
void from_lanes(const Transposition& given, const Byte* source, Byte* target, std::int64_t count) {
  const Transposition shape = given;
  for_each_vector<C, ElementBytes>(
      target, shape.distance, count, count * ElementBytes,
      [&](const auto& lines, Bytes column) ANYFFT_INLINE_LAMBDA {
        for_each_tile<stored_side<C, ElementBytes>>(
            0, shape.length, [&]<int Side>(Index<Side>, std::int64_t start) ANYFFT_INLINE_LAMBDA {
              const Bytes at = opaque(start * ElementBytes);
              const Strided<Side, const Byte*> rows(source + start * shape.pitch + column, shape.pitch);
              C tile[Side];
              unroll<Side>([&](int i) ANYFFT_INLINE_LAMBDA { tile[i] = C::load(rows[i]); });
              store_tile<ElementBytes>(tile, [&](int l) ANYFFT_INLINE_LAMBDA { return lines[l] + at; });
            });
      });
}

template <class C, bool Interleave>
void change_format(const Rows& given, Bytes imag, const Byte* source, Byte* target, std::int64_t count) {
  const Rows rows = given;
  for (; count > 0; --count, source += rows.source_pitch, target += rows.target_pitch) {
    for (Bytes next = 0; next < rows.width; next += C::bytes) {
      const Bytes column = HWY_MIN(next, rows.width - C::bytes);
      if constexpr (Interleave) {
        store_interleaved(C::load(source + column), C::load(source + imag + column), target + 2 * column);
      } else {
        claim(target + column);
        claim(target + imag + column);
        C re, im;
        load_interleaved(re, im, source + 2 * column);
        re.store(target + column);
        im.store(target + imag + column);
      }
    }
  }
}

template <class C, bool Conjugate>
void row_product(const Rows& given, const Byte* factors, const Byte* source, Byte* target,
                 std::int64_t count) {
  const Rows rows = given;
  for (; count > 0;
       --count, factors += C::complex_bytes, source += rows.source_pitch, target += rows.target_pitch) {
    for (Bytes column = 0; column < rows.width; column += C::bytes) {
      const C value = C::load_once(source + column);
      times_one(Conjugate ? conjugated(value) : value, factors).store(target + column);
    }
  }
}

template <class C>
void gather_rows(const Rows& given, const std::uint32_t* order, const Treatment* treatments,
                 const Byte* source, Byte* target, std::int64_t count) {
  const Rows rows = given;
  const auto zero = hn::Zero(typename C::Tag());
  for (std::int64_t i = 0; i < count; ++i, target += rows.target_pitch) {
    const Byte* const row = source + (order != nullptr ? order[i] : i) * rows.source_pitch;
    const auto move = [&](const auto& treated) ANYFFT_INLINE_LAMBDA {
      for (Bytes column = 0; column < rows.width; column += C::bytes)
        treated(C::load(row + column)).store(target + column);
    };
    if (treatments == nullptr || treatments[i] == Treatment::keep) {
      move([](C value) ANYFFT_INLINE_LAMBDA { return value; });
    } else if (treatments[i] == Treatment::conjugate) {
      move([](C value) ANYFFT_INLINE_LAMBDA { return conjugated(value); });
    } else {
      move([&](C value) ANYFFT_INLINE_LAMBDA { return C{hn::OddEven(zero, value.v)}; });
    }
  }
}

template <class T>
void add_family(Kernels& kernels) {
  using C = Pack<T>;
  kernels.reals_to_lanes = to_lanes<C, sizeof(T)>;
  kernels.reals_from_lanes = from_lanes<C, sizeof(T)>;
  kernels.complex_to_lanes = to_lanes<C, 2 * sizeof(T)>;
  kernels.complex_from_lanes = from_lanes<C, 2 * sizeof(T)>;
  kernels.interleave = change_format<C, true>;
  kernels.deinterleave = change_format<C, false>;
  kernels.row_product = row_product<C, false>;
  kernels.conjugate_row_product = row_product<C, true>;
  kernels.gather_rows = gather_rows<C>;
}

}  // namespace
}  // namespace anyfft::detail::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
void anyfft::detail::cpu::add_row_kernels(std::int64_t target, Kernels& kernels) {
  HWY_VISIT_TARGETS(ANYFFT_ADD_KERNELS)
}
#endif
