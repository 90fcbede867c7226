// The loads and stores: all that can happen to a point between memory and the transform. Each is a type, and
// chain.hpp composes them. docs/gpu-internals.md says how to add one.
#pragma once

#include "gpu/kernel/line.hpp"

namespace anyfft::detail::gpu {

// Does nothing. An operation derives from this, and hides the members in which it differs. It also has a
// `name`, which is that of its type. Its fields are the constants that it is compiled with, and each must be
// a `long long`, a Scalar, or a struct or array of those. One called `table` is set to where its table
// starts.
//
// `at` counts points on the transform's side of the operation.
struct Operation {
  // A point that is not read is 0, and one that is not written is dropped. Nothing else is asked of it.
  template <class Line>
  [[nodiscard]] ANYFFT_DEVICE bool reads(const Line& /*line*/, Point /*at*/) const {
    return true;
  }
  template <class Line>
  [[nodiscard]] ANYFFT_DEVICE bool writes(const Line& /*line*/, Point /*at*/) const {
    return true;
  }

  // The same point, as it is counted on memory's side of the operation.
  template <class Line>
  [[nodiscard]] ANYFFT_DEVICE Point toward_memory(const Line& /*line*/, Point at) const {
    return at;
  }

  // What becomes of a number on its way from memory, and on its way to memory.
  template <class Line, class Complex>
  [[nodiscard]] ANYFFT_DEVICE Complex load(const Line& /*line*/, Point /*at*/, Complex x) const {
    return x;
  }
  template <class Line, class Complex>
  [[nodiscard]] ANYFFT_DEVICE Complex store(const Line& /*line*/, Point /*at*/, Complex x) const {
    return x;
  }

  // If so, it comes last in its chain, and has fetch(line, at) and put(line, at, x) to take the place of
  // line.read(at) and line.write(at, x).
  static constexpr bool reaches_memory = false;

  // If so, it comes first in its chain, and has the two functions of Twiddle.
  static constexpr bool takes_butterflies = false;
};

// Multiplies each part by a factor from the kernel's arguments. That applies the problem's scale, and the
// conjugations that turn a forward transform into a backward one, so one kernel serves them all.
struct Scale : Operation {
  static constexpr const char* name = "Scale";

  template <class Line, class Complex>
  [[nodiscard]] ANYFFT_DEVICE Complex load(const Line& line, Point /*at*/, Complex x) const {
    return {x.re, x.im * line.factors.im};
  }
  template <class Line, class Complex>
  [[nodiscard]] ANYFFT_DEVICE Complex store(const Line& line, Point /*at*/, Complex x) const {
    return {x.re * line.factors.re, x.im * line.factors.im};
  }
};

// Multiplies each point by its entry in a table.
struct Multiply : Operation {
  static constexpr const char* name = "Multiply";
  long long table;

  template <class Line, class Complex>
  [[nodiscard]] ANYFFT_DEVICE Complex load(const Line& line, Point at, Complex x) const {
    return x * line.entry(table, at);
  }
  template <class Line, class Complex>
  [[nodiscard]] ANYFFT_DEVICE Complex store(const Line& line, Point at, Complex x) const {
    return load(line, at, x);
  }
};

// Pairs the parts of points with a line of reals, as a step's Gather or Scatter does.
struct Segments : Operation {
  static constexpr const char* name = "Segments";
  static constexpr bool reaches_memory = true;
  static constexpr int most = 6;

  struct Segment {
    long long is_imag, first_point, count, first_position, position_step;
    Scalar factor;

    [[nodiscard]] ANYFFT_DEVICE bool has(Point at) const {
      return count != 0 && !at.is_below(first_point) && at.is_below(first_point + count);
    }
    // Only memory comes after this, which takes any `rest`.
    [[nodiscard]] ANYFFT_DEVICE Point position(Point at) const {
      return {first_position + (at.start - first_point) * position_step, at.rest * position_step, 0};
    }
  };
  Segment segments[most];

  // Each of these does segment I and then the rest. A loop would take NVRTC ten times as long.
  template <int I = 0, class Line>
  [[nodiscard]] ANYFFT_DEVICE typename Line::Complex fetch(const Line& line, Point at) const {
    typename Line::Complex x{};
    if constexpr (I + 1 < most) x = fetch<I + 1>(line, at);
    const Segment& each = segments[I];
    if (!each.has(at)) return x;
    const auto part = line.read(each.position(at)).re;
    return {each.is_imag != 0 ? x.re : part, each.is_imag != 0 ? part : x.im};
  }
  template <int I = 0, class Line, class Complex>
  [[nodiscard]] ANYFFT_DEVICE Complex load(const Line& line, Point at, Complex x) const {
    if constexpr (I + 1 < most) x = load<I + 1>(line, at, x);
    const Segment& each = segments[I];
    const auto factor = each.has(at) ? each.factor.as<typename Line::Real>() : 1;
    return each.is_imag != 0 ? Complex{x.re, x.im * factor} : Complex{x.re * factor, x.im};
  }
  template <int I = 0, class Line, class Complex>
  ANYFFT_DEVICE void put(const Line& line, Point at, Complex x) const {
    if constexpr (I + 1 < most) put<I + 1>(line, at, x);
    const Segment& each = segments[I];
    if (!each.has(at)) return;
    line.write(each.position(at),
               {(each.is_imag != 0 ? x.im : x.re) * each.factor.as<typename Line::Real>(), 0});
  }
};

// Whether a bin of so many reals is its own mirror image.
ANYFFT_DEVICE bool is_real_bin(Point at, long long length) {
  return at.is(0) || (length % 2 == 0 && at.is(length / 2));
}

// Memory holds the first half of the bins of `length` reals. Each of the others is the conjugate of its
// mirror image.
struct HalfSpectrum : Operation {
  static constexpr const char* name = "HalfSpectrum";
  long long length;
  // The transform makes only the bins whose index modulo this is at most half of it. So a butterfly whose
  // bins are at 0 or a half there makes their mirror images too, and no other does.
  long long period;
  long long is_folded = 0;  // A stage conjugates the mirror images, so this only moves them.

  [[nodiscard]] ANYFFT_DEVICE bool is_stored(Point at) const { return at.is_below(length / 2 + 1); }

  template <class Line>
  [[nodiscard]] ANYFFT_DEVICE bool writes(const Line& /*line*/, Point at) const {
    const long long phase =
        at.is_narrow() ? static_cast<unsigned>(at.rest) % static_cast<unsigned>(period) : at.rest % period;
    return is_stored(at) || (phase != 0 && 2 * phase != period);
  }
  template <class Line>
  [[nodiscard]] ANYFFT_DEVICE Point toward_memory(const Line& /*line*/, Point at) const {
    if (at.start + at.span <= length / 2 + 1) return at;
    if (at.start > length / 2) return at.mirrored(length);
    return Point::among(length / 2 + 1, is_stored(at) ? at.index() : length - at.index());
  }
  template <class Line, class Complex>
  [[nodiscard]] ANYFFT_DEVICE Complex load(const Line& /*line*/, Point at, Complex x) const {
    if (is_folded != 0) return x;
    return {x.re, is_real_bin(at, length) ? 0 : is_stored(at) ? x.im : -x.im};
  }
  template <class Line, class Complex>
  [[nodiscard]] ANYFFT_DEVICE Complex store(const Line& line, Point at, Complex x) const {
    return load(line, at, x);
  }
};

// Bluestein's algorithm takes `count` points times the chirp, padded with zeros, and gives the conjugates of
// as many, divided by the chirp.
struct Chirp : Operation {
  static constexpr const char* name = "Chirp";
  long long count, table;

  template <class Line>
  [[nodiscard]] ANYFFT_DEVICE bool reads(const Line& /*line*/, Point at) const {
    return at.is_below(count);
  }
  template <class Line>
  [[nodiscard]] ANYFFT_DEVICE bool writes(const Line& /*line*/, Point at) const {
    return at.is_below(count);
  }

  template <class Line, class Complex>
  [[nodiscard]] ANYFFT_DEVICE Complex load(const Line& line, Point at, Complex x) const {
    return line.layout.real_points ? line.entry(table, at) * x.re : line.entry(table, at) * x;
  }
  template <class Line, class Complex>
  [[nodiscard]] ANYFFT_DEVICE Complex store(const Line& line, Point at, Complex x) const {
    return device::conjugate(x) * line.entry(table, at);
  }
};

// Given half the bins of `length` reals, Bluestein's filter counts each twice, for its mirror image. This
// load makes up for that where a bin is its own.
struct HalveRealBins : Operation {
  static constexpr const char* name = "HalveRealBins";
  long long length;

  template <class Line, class Complex>
  [[nodiscard]] ANYFFT_DEVICE Complex load(const Line& /*line*/, Point at, Complex x) const {
    return {is_real_bin(at, length) ? x.re * typename Line::Real{0.5} : x.re, x.im};
  }
};

// The line is one of `spacing` lines of `count` points that interleave to make a longer one. Its point p is
// that one's origin + p * spacing.
struct Interleave : Operation {
  static constexpr const char* name = "Interleave";
  long long count, spacing;

  template <class Line>
  [[nodiscard]] ANYFFT_DEVICE Point toward_memory(const Line& line, Point at) const {
    using Unsigned = typename Line::Unsigned;
    const Unsigned rest = line.origin + static_cast<Unsigned>(at.rest) * static_cast<Unsigned>(spacing);
    return {at.start * spacing, static_cast<long long>(rest), (at.span < count ? at.span : count) * spacing};
  }
};

}  // namespace anyfft::detail::gpu
