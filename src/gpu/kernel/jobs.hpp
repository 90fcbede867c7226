// The operations that make whole jobs of transforms: padding and cropping, windows, and products with a
// filter. operations.hpp says what an operation is.
#pragma once

#include "gpu/kernel/operations.hpp"

namespace anyfft::detail::gpu {

// Pairs some neighbouring points with positions, as a step's Pad or Crop does. The line of a block starts
// `hop` positions after that of the block before it, so only the ends of the whole signal need the block.
struct Range : Operation {
  static constexpr const char* name = "Range";
  long long first_point, end_point;
  long long shift;  // From a point to its position.
  // Unless `extent` is 0, some block reaches beyond the signal.
  long long hop, extent, mirrored;

  // Counted from the first mirror image. What comes before that wraps around, and so is beyond the last.
  template <class Line>
  [[nodiscard]] ANYFFT_DEVICE typename Line::Unsigned in_signal(const Line& line, Point at) const {
    using Unsigned = typename Line::Unsigned;
    return line.block * static_cast<Unsigned>(hop) + static_cast<Unsigned>(at.rest) +
           static_cast<Unsigned>(at.start + shift + mirrored);
  }

  template <class Line>
  [[nodiscard]] ANYFFT_DEVICE bool reads(const Line& line, Point at) const {
    return !at.is_below(first_point) && at.is_below(end_point) &&
           (extent == 0 || in_signal(line, at) < static_cast<typename Line::Unsigned>(extent + 2 * mirrored));
  }
  template <class Line>
  [[nodiscard]] ANYFFT_DEVICE bool writes(const Line& line, Point at) const {
    return reads(line, at);
  }

  template <class Line>
  [[nodiscard]] ANYFFT_DEVICE Point toward_memory(const Line& line, Point at) const {
    if (mirrored == 0) return {at.start + shift, at.rest, at.span};
    const long long position = static_cast<long long>(in_signal(line, at)) - mirrored, last = extent - 1;
    const long long beyond = position < 0 ? position : position > last ? position - last : 0;
    return {at.start + shift, at.rest - 2 * beyond, at.span};  // Only memory comes after this.
  }
};

// Point p of `count` is at position p + by, modulo their number.
struct Rotate : Operation {
  static constexpr const char* name = "Rotate";
  long long by, count;

  template <class Line>
  [[nodiscard]] ANYFFT_DEVICE Point toward_memory(const Line& /*line*/, Point at) const {
    if (at.start + at.span <= count - by) return {at.start + by, at.rest, at.span};
    if (at.start >= count - by) return {at.start + by - count, at.rest, at.span};
    return Point::among(count, at.index() + (at.is_below(count - by) ? by : by - count));
  }
};

// Multiplies each point by its entry in a table of reals.
struct Window : Operation {
  static constexpr const char* name = "Window";
  long long table;

  template <class Line, class Complex>
  [[nodiscard]] ANYFFT_DEVICE Complex load(const Line& line, Point at, Complex x) const {
    return x * line.real_entry(table, at);
  }
};

// Makes a real of each point.
struct Magnitude : Operation {
  static constexpr const char* name = "Magnitude";
  long long squared;

  template <class Line, class Complex>
  [[nodiscard]] ANYFFT_DEVICE Complex store(const Line& /*line*/, Point /*at*/, Complex x) const {
    const auto power = x.re * x.re + x.im * x.im;
    return {squared != 0 ? power : root(power), 0};
  }

  template <class Real>
  [[nodiscard]] ANYFFT_DEVICE static Real root(Real x) {
#if defined(__CUDACC_RTC__)
    return sqrt(x);
#else
    if constexpr (sizeof(Real) == sizeof(float)) {
      return __builtin_sqrtf(x);
    } else {
      return __builtin_sqrt(x);
    }
#endif
  }
};

// Multiplies each bin by its factor in the call's filter.
struct Product : Operation {
  static constexpr const char* name = "Product";
  Filter filter;

  template <class Line>
  [[nodiscard]] ANYFFT_DEVICE typename Line::Complex factor(const Line& line, Point at) const {
    const auto value =
        line.read_filter(at.rest * filter.stride + at.start * filter.stride, filter.is_real != 0);
    return filter.conjugates != 0 ? device::conjugate(value) : value;
  }
  template <class Complex>
  [[nodiscard]] ANYFFT_DEVICE Complex times(Complex x, Complex factor) const {
    return filter.is_real != 0 ? x * factor.re : x * factor;
  }

  template <class Line, class Complex>
  [[nodiscard]] ANYFFT_DEVICE Complex store(const Line& line, Point at, Complex x) const {
    return times(x, factor(line, at));
  }
};

// A step's OverlapAdd. Each line is one element of the output, and its origin says which.
struct OverlapAdd : Operation {
  static constexpr const char* name = "OverlapAdd";
  static constexpr bool reaches_memory = true;
  long long table, window_length, first_position, hop;
  long long blocks, block_stride;

  template <class Line>
  [[nodiscard]] ANYFFT_DEVICE typename Line::Complex fetch(const Line& line, Point /*at*/) const {
    using Unsigned = typename Line::Unsigned;
    const Unsigned position = line.origin - static_cast<Unsigned>(first_position);
    const auto step = static_cast<Unsigned>(hop), last = static_cast<Unsigned>(blocks - 1);
    const Unsigned latest = position / step < last ? position / step : last;
    typename Line::Complex sum{};
    typename Line::Real weight = 0;
    Line block = line;
    block.offset += static_cast<long long>(latest) * block_stride;
    ANYFFT_ROLLED
    for (Unsigned j = position - latest * step; j <= position && j < static_cast<Unsigned>(window_length);
         j += step, block.offset -= block_stride) {
      const Point at = Point::among(window_length, static_cast<long long>(j));
      const auto factor = line.real_entry(table, at);
      sum = sum + block.read(at) * factor;
      weight += factor * factor;
    }
    return {sum.re / weight, sum.im / weight};
  }
  template <class Line, class Complex>
  ANYFFT_DEVICE void put(const Line& /*line*/, Point /*at*/, Complex /*x*/) const {}  // It is never a store.
};

// The butterfly of Butterfly::matrix.
template <int MaxRadix, class Real>
ANYFFT_DEVICE void multiply_by_matrix(const Scalar* entries, int radix, device::Complex<Real>* x) {
  Real sums[MaxRadix];
  ANYFFT_UNROLLED
  for (int k = 0; k < radix; ++k) {
    sums[k] = entries[k * radix].as<Real>() * x[0].re;
    ANYFFT_UNROLLED
    for (int j = 1; j < radix; ++j) sums[k] += entries[k * radix + j].as<Real>() * x[j].re;
  }
  ANYFFT_UNROLLED
  for (int k = 0; k < radix; ++k) x[k] = {sums[k], 0};
}

}  // namespace anyfft::detail::gpu
