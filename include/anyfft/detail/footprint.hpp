// Where one side of a problem lies in memory, for the library and its fronts. Not for programs.
#pragma once

#include <anyfft/problem.hpp>
#include <cstdint>

namespace anyfft::detail {

// Whether one side holds reals, as opposed to complex numbers.
constexpr bool holds_reals(kind kind, bool output) {
  return kind == kind::real_to_real || kind == (output ? kind::real_backward : kind::real_forward);
}

// Whether it holds only the first n/2 + 1 bins along the last axis.
constexpr bool holds_half(kind kind, bool output) {
  return kind == (output ? kind::real_forward : kind::real_backward);
}

// In bytes from the side's pointer.
struct Footprint {
  std::int64_t offset = 0;  // Of the element whose indices are all 0.
  std::int64_t begin = 0, end = 0;
  bool dense = false;  // It has as many elements as fit between `begin` and `end`.
};

// Of a valid problem.
inline Footprint footprint(const problem& problem, bool output) {
  const bool real = holds_reals(problem.kind, output), halved = holds_half(problem.kind, output);
  const std::int64_t offset = output ? problem.out_offset : problem.in_offset;
  std::int64_t first = offset, last = offset, count = 1;
  for (const auto* axes : {&problem.axes, &problem.batch}) {
    for (const axis& each : *axes) {
      const std::int64_t length = halved && &each == &problem.axes.back() ? each.length / 2 + 1 : each.length;
      const std::int64_t reach = (length - 1) * (output ? each.out_stride : each.in_stride);
      (reach < 0 ? first : last) += reach;
      count *= length;
    }
  }
  const std::int64_t real_bytes = problem.precision == precision::f32 ? 4 : 8;
  const std::int64_t bytes = real || problem.storage == storage::split ? real_bytes : 2 * real_bytes;
  return {offset * bytes, first * bytes, (last + 1) * bytes, last - first + 1 == count};
}

// Whether two arrays certainly share memory, if the first one's pointer is `gap` bytes after the second's.
// Strided arrays may weave through each other, so for them only a common first element counts.
inline bool collide(const Footprint& a, const Footprint& b, std::int64_t gap) {
  return a.dense && b.dense ? gap < b.end - a.begin && gap > b.begin - a.end : gap == b.offset - a.offset;
}

}  // namespace anyfft::detail
