// Where one side of a problem lies in memory, for the library and its fronts. Not for programs.
#pragma once

#include <anyfft/problem.hpp>
#include <cstddef>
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

// Of one real in memory.
constexpr std::int64_t stored_bytes(precision precision, data_type type) {
  if (type != data_type::native) return type == data_type::i8 ? 1 : 2;
  return precision == precision::f32 ? 4 : 8;
}

// The numbers that the transform takes or gives along one of the problem's axes.
inline std::int64_t side_points(const problem& problem, bool output, std::size_t i) {
  const std::int64_t length = problem.axes[i].length;
  return holds_half(problem.kind, output) && i + 1 == problem.axes.size() ? length / 2 + 1 : length;
}

// The elements that one side has along it.
inline std::int64_t side_length(const problem& problem, bool output, std::size_t i) {
  const auto& lengths = output ? problem.out_lengths : problem.in_lengths;
  return lengths.empty() ? side_points(problem, output, i) : lengths[i];
}

// In bytes from the side's pointer.
struct Footprint {
  std::int64_t offset = 0;  // Of the element whose indices are all 0.
  std::int64_t begin = 0, end = 0;
  bool dense = false;  // It has as many elements as fit between `begin` and `end`.
};

// Adds up how far the dimensions of an array reach.
class Reach {
 public:
  explicit Reach(std::int64_t offset) : offset_(offset), first_(offset), last_(offset) {}

  void add(std::int64_t length, std::int64_t stride) {
    (stride < 0 ? first_ : last_) += (length - 1) * stride;
    count_ *= length;
  }

  [[nodiscard]] Footprint footprint(std::int64_t element_bytes) const {
    return {offset_ * element_bytes, first_ * element_bytes, (last_ + 1) * element_bytes,
            last_ - first_ + 1 == count_};
  }

 private:
  std::int64_t offset_, first_, last_, count_ = 1;
};

// Of a valid problem.
inline Footprint footprint(const problem& problem, bool output) {
  const auto stride = output ? &axis::out_stride : &axis::in_stride;
  Reach reach(output ? problem.out_offset : problem.in_offset);
  for (std::size_t i = 0; i < problem.axes.size(); ++i)
    reach.add(side_length(problem, output, i), problem.axes[i].*stride);
  for (const axis& each : problem.batch) reach.add(each.length, each.*stride);
  const bool pairs = !holds_reals(problem.kind, output) && problem.storage != storage::split;
  return reach.footprint(stored_bytes(problem.precision, (output ? problem.store : problem.load).type) *
                         (pairs ? 2 : 1));
}

// How many bytes one array's pointer may be after another's: from `first` up to `last`, around the address
// space.
struct Gaps {
  [[nodiscard]] bool contains(std::int64_t gap) const {
    return static_cast<std::uint64_t>(gap) - first <= static_cast<std::uint64_t>(last) - first;
  }
  [[nodiscard]] Gaps others() const { return {last + 1, first - 1}; }

  std::int64_t first, last;
};

// Those at which two arrays certainly share memory, unless one is empty. Strided arrays may weave through
// each other, so for them only a common first element counts.
inline Gaps colliding_gaps(const Footprint& a, const Footprint& b) {
  return a.dense && b.dense ? Gaps{b.begin - a.end + 1, b.end - a.begin - 1}
                            : Gaps{b.offset - a.offset, b.offset - a.offset};
}

inline bool collide(const Footprint& a, const Footprint& b, std::int64_t gap) {
  const Gaps gaps = colliding_gaps(a, b);
  return gap >= gaps.first && gap <= gaps.last;
}

}  // namespace anyfft::detail
