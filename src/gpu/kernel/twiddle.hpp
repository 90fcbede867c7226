// The operation between two passes of one long transform.
#pragma once

#include "gpu/kernel/operations.hpp"

namespace anyfft::detail::gpu {

inline constexpr int least_coarse_roots = 256;  // Which leaves angles below 0.025.

// Multiplies point p by a root of unity to the power origin * p. For a butterfly that is one root times a set
// that depends only on the line, so the group makes the sets once, and keeps them after its tile.
struct Twiddle : Operation {
  static constexpr const char* name = "Twiddle";
  static constexpr bool takes_butterflies = true;

  // Power e of the root of this order is entry e >> fine_bits of the table, turned by the other bits' angle.
  long long order, fine_bits, table;
  long long radix, point_stride;  // Of the stage on its side.
  long long sets, first_slot;     // There is one set if the tile's lines have one origin.

  // One thread's share of making the sets. A barrier must follow.
  template <class Group>
  ANYFFT_DEVICE void prepare(const Group& group, int thread, int threads) const {
    const auto count = static_cast<int>(sets);
    ANYFFT_ROLLED
    for (int i = thread; i < static_cast<int>(radix) * count; i += threads) {
      const auto line = group.input(i % count, 0);
      device::write(&line.slots[static_cast<int>(first_slot) + i],
                    root(line, line.origin * (i / count * static_cast<int>(point_stride))));
    }
  }

  // For the butterfly that starts at `point`.
  template <int MaxRadix, class Line>
  ANYFFT_DEVICE void apply(const Line& line, int point, typename Line::Complex* x) const {
    const auto count = static_cast<int>(sets);
    const auto* const set = line.slots + static_cast<int>(first_slot) + (count > 1 ? line.in_tile : 0);
    const bool whole_line = point_stride == 1 && radix > 1;  // Then point is 0.
    const auto first = root(line, line.origin * point);
    if (!whole_line) x[0] = x[0] * first;
    ANYFFT_UNROLLED
    for (int r = 1; r < MaxRadix; ++r) {
      if (r >= static_cast<int>(radix)) continue;
      const auto relative = device::read(&set[r * count]);
      x[r] = x[r] * (whole_line ? relative : first * relative);
    }
  }

  // The small angle's series is exact to the last bit. A table of such angles would be read in 32 places by a
  // warp.
  template <class Line>
  [[nodiscard]] ANYFFT_DEVICE typename Line::Complex root(const Line& line,
                                                          typename Line::Unsigned power) const {
    using Real = typename Line::Real;
    constexpr auto turn = static_cast<Real>(-6.283185307179586);
    const auto bits = static_cast<int>(fine_bits);
    const auto coarse = device::read(line.tables + table + (power >> bits));
    const Real angle = static_cast<Real>(power & ((typename Line::Unsigned{1} << bits) - 1)) *
                       (turn / static_cast<Real>(order));
    const Real square = angle * angle;
    Real cosine = 1, sine = 1;  // Horner's rule, from the last term that counts.
    ANYFFT_UNROLLED
    for (int n = sizeof(Real) == sizeof(float) ? 2 : 6; n > 0; n -= 2) {
      cosine = 1 - cosine * (square * (1 / static_cast<Real>((n + 1) * (n + 2))));
      sine = 1 - sine * (square * (1 / static_cast<Real>(n * (n + 1))));
    }
    return coarse + coarse * typename Line::Complex{-square / 2 * cosine, angle * sine};
  }
};

}  // namespace anyfft::detail::gpu
