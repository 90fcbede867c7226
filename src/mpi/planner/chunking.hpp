// How an exchange is cut into chunks. It goes in one of two ways.
//  - Streamed: a chunk is transformed into the outbox, in an order that makes what each peer gets contiguous
//    if there is one, and travels while the next chunk is transformed.
//  - By peer, if that would make messages too short or too many: an earlier stage has transformed everything,
//    and rank r sends to r + 1, r + 2 and so on.
#pragma once

#include "mpi/planner/limits.hpp"
#include "mpi/planner/task.hpp"
#include "mpi/planner/view.hpp"

namespace anyfft::detail::distributed {

struct Chunking {
  AxisSet axes;           // Those that are transformed on the way.
  std::int64_t elements;  // Of a chunk.
  Order order;            // Of a message's elements.

  [[nodiscard]] bool is_streamed() const { return axes != 0; }
};

// For an exchange that may transform some of `axes`, after which the data is `reals` or complex. Both
// distributions count it that way. Every rank finds the same.
Chunking choose_chunking(const Task& task, const Limits& limits, const Distribution& source,
                         const Distribution& target, AxisSet axes, bool reals);

// Cuts a box into chunks. They have all of the `whole` axes, and as much of the others, innermost first, as
// makes at most `elements`.
class Chunks {
 public:
  Chunks(const Box& box, AxisSet whole, std::int64_t elements, const Order& order);

  [[nodiscard]] std::int64_t count() const { return Box{{}, counts_}.size(); }
  [[nodiscard]] Box operator[](std::int64_t number) const;

 private:
  Box box_;
  Index shape_{}, counts_{};
};

}  // namespace anyfft::detail::distributed
