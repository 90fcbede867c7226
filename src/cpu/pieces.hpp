// Shares a pointwise loop among threads, so that no result depends on where it was cut.
#pragma once

#include <cstdint>

#include "cpu/threads.hpp"

namespace anyfft::detail::cpu {

// Calls body(begin, end) on ranges that cover 0 to `count`. Each starts at a whole number of vectors, and the
// remainder comes with whole ones before it. So a kernel treats the same elements as its tail as when it is
// given all of them at once.
template <class Body>
void in_pieces(int threads, std::int64_t count, const Body& body) {
  constexpr std::int64_t piece = 64;
  if (threads == 1 || count < 2 * piece) return body(std::int64_t{0}, count);
  const std::int64_t pieces = count / piece;
  parallel_for(threads, pieces, [&](std::int64_t begin, std::int64_t end, int /*slot*/) {
    body(begin * piece, end == pieces ? count : end * piece);
  });
}

}  // namespace anyfft::detail::cpu
