// What a load or a store is given to work with: a point of a line.
#pragma once

#include <anyfft/device/tile.hpp>

#include "gpu/kernel/shape.hpp"

namespace anyfft::detail::gpu {

// Which point of its line a number is: start + rest, where 0 <= rest < span. In a kernel that is compiled for
// its shape only `rest` is not a constant, so the compiler settles most comparisons.
struct Point {
  long long start, rest, span;

  // For an index that has no constant part.
  [[nodiscard]] ANYFFT_DEVICE static Point among(long long count, long long index) {
    return {0, index, count};
  }

  [[nodiscard]] ANYFFT_DEVICE long long index() const { return start + rest; }

  // Whether 32 bits hold `rest`, and so are enough to work on it.
  [[nodiscard]] ANYFFT_DEVICE bool is_narrow() const { return span < 1LL << 32; }

  [[nodiscard]] ANYFFT_DEVICE bool is_below(long long limit) const {
    const long long room = limit - start;
    return span <= room ||
           (room > 0 &&
            (is_narrow() ? static_cast<unsigned>(rest) < static_cast<unsigned>(room) : rest < room));
  }

  [[nodiscard]] ANYFFT_DEVICE bool is(long long other) const {
    const long long room = other - start;
    return room >= 0 && room < span &&
           (is_narrow() ? static_cast<unsigned>(rest) == static_cast<unsigned>(room) : rest == room);
  }

  // The point whose index is `sum` minus this one's.
  [[nodiscard]] ANYFFT_DEVICE Point mirrored(long long sum) const {
    return {sum - start - (span - 1), span - 1 - rest, span};
  }
};

// One line of a pass's input or output. `Unsigned` holds the index of any point, and `Side` has the `layout`.
// That is static if it can be, or NVRTC would merge the formats' accesses and lose their alignment.
template <class R, class U, class Side>
struct Line : Side {
  using Side::layout;
  using Real = R;
  using Unsigned = U;
  using Complex = device::Complex<Real>;
  using Pair = device::Pair<Real>;

  Real *real_parts, *imag_parts;  // Of the tile's first line.
  long long offset;               // From there to this line.
  int in_tile;                    // Which of the tile's lines this is.
  Unsigned origin;                // If it is one of many lines that make up a longer transform: which.
  Complex factors;                // For Scale.
  const Pair* tables;             // Those of the whole pass.
  Pair* collected;                // Where a side that is collected goes first.
  Pair* slots;                    // The group's memory.

  // A point's entry in the table that starts at `table`.
  [[nodiscard]] ANYFFT_DEVICE Complex entry(long long table, Point at) const {
    return device::read(tables + table + at.start + at.rest);
  }

  // The element whose position is the point's index.
  [[nodiscard]] ANYFFT_DEVICE Complex read(Point at) const {
    const long long index = offset_of(at);
    if (layout.format == Format::interleaved)
      return device::read(reinterpret_cast<const Pair*>(real_parts + index));
    return {real_parts[index], layout.format == Format::split ? imag_parts[index] : 0};
  }

  ANYFFT_DEVICE void write(Point at, Complex x) const {
    if (layout.is_collected) {
      device::write(reinterpret_cast<Pair*>(&collected->re + static_cast<int>(offset_of(at))), x);
    } else {
      write_at_offset(offset_of(at), x);
    }
  }

  ANYFFT_DEVICE void write_at_offset(long long index, Complex x) const {
    if (layout.format == Format::interleaved) {
      device::write(reinterpret_cast<Pair*>(real_parts + index), x);
    } else {
      real_parts[index] = x.re;
      if (layout.format == Format::split) imag_parts[index] = x.im;
    }
  }

  // In a line of reals.
  [[nodiscard]] ANYFFT_DEVICE Real& real_at(long long position) const {
    return real_parts[offset + position * layout.stride];
  }

  [[nodiscard]] ANYFFT_DEVICE long long offset_of(Point at) const {
    return offset + at.rest * layout.stride + at.start * layout.stride;
  }
};

}  // namespace anyfft::detail::gpu
