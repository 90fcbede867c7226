// The loops of a stage over its lines, strips or blocks.
#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "cpu/stages.hpp"
#include "cpu/threads.hpp"

namespace anyfft::detail::cpu {

inline Axis in_bytes(const Axis& axis, Bytes real_bytes) {
  return {axis.length, axis.in_stride * real_bytes, axis.out_stride * real_bytes};
}

// Nested loops, whose iterations are shared among threads. The innermost is left to the body.
class Loops {
 public:
  Loops(std::span<const Axis> loops, Bytes real_bytes) {
    for (const Axis& loop : loops) outer_.push_back(in_bytes(loop, real_bytes));
    if (outer_.empty()) return;
    inner_ = outer_.back();
    outer_.pop_back();
    outer_count_ = element_count(outer_);
  }

  [[nodiscard]] const Axis& inner() const { return inner_; }

  [[nodiscard]] bool has_outer() const { return !outer_.empty(); }

  // With the innermost loop cut into `pieces`, calls body(arrays at the start of that loop, first piece,
  // end piece, slot) until all are done.
  template <class Body>
  void run(const Arrays& arrays, std::int64_t pieces, int threads, const Body& body) const {
    parallel_for(threads, outer_count_ * pieces, [&](std::int64_t begin, std::int64_t end, int slot) {
      if (outer_.empty()) return body(arrays, begin, end, slot);
      for (std::int64_t index = begin / pieces; index * pieces < end; ++index) {
        body(at(arrays, index), std::max<std::int64_t>(begin - index * pieces, 0),
             std::min(end - index * pieces, pieces), slot);
      }
    });
  }

  [[nodiscard]] int useful_threads(std::int64_t pieces, int threads) const {
    return static_cast<int>(std::min<std::int64_t>(threads, outer_count_ * pieces));
  }

 private:
  [[nodiscard]] Arrays at(Arrays arrays, std::int64_t index) const {
    for (auto loop = outer_.rbegin(); loop != outer_.rend(); index /= loop->length, ++loop) {
      arrays =
          arrays.shifted(index % loop->length * loop->in_stride, index % loop->length * loop->out_stride);
    }
    return arrays;
  }

  std::vector<Axis> outer_;
  Axis inner_{1, 0, 0};
  std::int64_t outer_count_ = 1;
};

}  // namespace anyfft::detail::cpu
