// What a load or a store is given to work with: a point of a line.
#pragma once

#include <anyfft/device/tile.hpp>

#include "gpu/kernel/shape.hpp"
#include "gpu/kernel/transfer.hpp"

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
  Unsigned block;                 // If the step cuts a signal into blocks: which of them this is.
  const Real* filter;             // This line's factor for bin 0.
  long long start;  // From the array's element whose indices are all 0 to the tile's first line.
  void* user_data;

  // A point's entry in the table that starts at `table`.
  [[nodiscard]] ANYFFT_DEVICE Complex entry(long long table, Point at) const {
    return device::read(tables + table + at.start + at.rest);
  }
  [[nodiscard]] ANYFFT_DEVICE Real real_entry(long long table, Point at) const {
    return *(&tables[table].re + at.start + at.rest);
  }

  [[nodiscard]] ANYFFT_DEVICE Complex read_filter(long long index, bool is_real) const {
    return is_real ? Complex{filter[index], 0} : device::read(reinterpret_cast<const Pair*>(filter + index));
  }

  // The element whose position is the point's index.
  [[nodiscard]] ANYFFT_DEVICE Complex read(Point at) const {
    const long long index = offset_of(at);
    if (layout.format == Format::interleaved) return coded<LoadCode>(pair_at(index), index);
    return coded<LoadCode>(
        {part_at(real_parts, index), layout.format == Format::split ? part_at(imag_parts, index) : 0}, index);
  }

  ANYFFT_DEVICE void write(Point at, Complex x) const {
    if (!layout.is_collected) {
      write_at_offset(offset_of(at), x);
    } else if (Real* const to = &collected->re + static_cast<int>(offset_of(at));
               layout.format == Format::real) {
      *to = x.re;
    } else {
      device::write(reinterpret_cast<Pair*>(to), x);
    }
  }

  ANYFFT_DEVICE void write_at_offset(long long index, Complex x) const {
    x = coded<StoreCode>(x, index);
    if (layout.format == Format::interleaved) {
      set_pair(index, x);
    } else {
      set_part(real_parts, index, x.re);
      if (layout.format == Format::split) set_part(imag_parts, index, x.im);
    }
  }

  // So many reals further on, in whatever type they are stored.
  [[nodiscard]] ANYFFT_DEVICE Real* address(Real* parts, long long index) const {
    return advanced(parts, index, layout.type);
  }

  [[nodiscard]] ANYFFT_DEVICE long long offset_of(Point at) const {
    return offset + at.rest * layout.stride + at.start * layout.stride;
  }

  template <class Code>
  [[nodiscard]] ANYFFT_DEVICE Complex coded(Complex x, long long index) const {
    using Offset = typename Code::Offset;
    const long long element =
        (static_cast<Offset>(start) + static_cast<Offset>(index)) >> (Code::element_reals - 1);
    if constexpr (Code::is_real) {
      Code::run(x.re, element, user_data);
    } else {
      Code::run(x, element, user_data);
    }
    return x;
  }

  [[nodiscard]] ANYFFT_DEVICE Complex pair_at(long long index) const {
    if ANYFFT_FIXED (Side::layout.type == Stored::native) {
      return device::read(reinterpret_cast<const Pair*>(real_parts + index));
    } else {
      const auto x = unpacked(layout.type, read_bits(address(real_parts, index), layout.type, 2));
      return {x.re, x.im};
    }
  }
  [[nodiscard]] ANYFFT_DEVICE Real part_at(Real* parts, long long index) const {
    if ANYFFT_FIXED (Side::layout.type == Stored::native) {
      return parts[index];
    } else {
      return unpacked(layout.type, read_bits(address(parts, index), layout.type, 1)).re;
    }
  }

  ANYFFT_DEVICE void set_pair(long long index, Complex x) const {
    if ANYFFT_FIXED (Side::layout.type == Stored::native) {
      device::write(reinterpret_cast<Pair*>(real_parts + index), x);
    } else {
      *reinterpret_cast<unsigned*>(address(real_parts, index)) =
          packed(layout.type, static_cast<float>(x.re), static_cast<float>(x.im));
    }
  }
  ANYFFT_DEVICE void set_part(Real* parts, long long index, Real x) const {
    if ANYFFT_FIXED (Side::layout.type == Stored::native) {
      parts[index] = x;
    } else {
      *reinterpret_cast<unsigned short*>(address(parts, index)) =
          static_cast<unsigned short>(packed(layout.type, static_cast<float>(x), 0));
    }
  }
};

}  // namespace anyfft::detail::gpu
