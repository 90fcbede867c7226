// Loops over the lines of a step, which move through several arrays at once.
#pragma once

#include <algorithm>
#include <array>
#include <vector>

#include "core/step.hpp"
#include "cpu/memory.hpp"
#include "cpu/threads.hpp"

namespace anyfft::detail::cpu {

// Where some lines are, in bytes from the start of each array.
struct Position {
  std::array<Bytes, 3> buffers{};  // In the order of Buffer.
  Bytes filter = 0;
  std::int64_t block = 0;

  Bytes& operator[](Buffer buffer) { return buffers.at(static_cast<std::size_t>(buffer)); }
  Bytes operator[](Buffer buffer) const { return buffers.at(static_cast<std::size_t>(buffer)); }

  [[nodiscard]] Position moved(const Position& by, std::int64_t times) const {
    return {{buffers[0] + by.buffers[0] * times, buffers[1] + by.buffers[1] * times,
             buffers[2] + by.buffers[2] * times},
            filter + by.filter * times,
            block + by.block * times};
  }
};

struct Loop {
  std::int64_t length = 1;
  Position stride{};
};

// Nested loops around pieces of work, which are shared among threads.
class Nest {
 public:
  Nest() = default;
  // The outermost is first.
  Nest(std::vector<Loop> loops, std::int64_t pieces, int threads);

  [[nodiscard]] int threads() const { return threads_; }

  // Calls body(position, piece, slot).
  template <class Body>
  void run(const Position& start, const Body& body) const {
    parallel_for(threads_, count_, [&](std::int64_t begin, std::int64_t end, int slot) {
      for (std::int64_t turn = begin / pieces_; begin < end; ++turn) {
        const Position position = at(start, turn);
        for (; begin < std::min(end, (turn + 1) * pieces_); ++begin)
          body(position, begin - turn * pieces_, slot);
      }
    });
  }

 private:
  [[nodiscard]] Position at(Position position, std::int64_t turn) const;

  std::vector<Loop> loops_;
  std::int64_t pieces_ = 1, count_ = 1;
  int threads_ = 1;
};

}  // namespace anyfft::detail::cpu
