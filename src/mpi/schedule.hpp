// One rank's passes, copies and messages, in order. A pure function of the ranks' boxes, with no tables, no
// memory for data and no MPI, so a rank of any number can be planned alone.
#pragma once

#include <optional>
#include <string>

#include "mpi/limits.hpp"
#include "mpi/route.hpp"
#include "mpi/view.hpp"

namespace anyfft::detail::distributed {

struct Pass {
  std::size_t problem;  // Of Schedule::problems.
  Place from, to;
};

struct Message {
  int peer;
  Place place;
  Bytes bytes;
};

// Outgoing: a pass, packing, the messages, and then copies of what stays on the rank.
// Incoming: the messages, and then copies that unpack them.
struct Batch {
  std::optional<Pass> pass;
  std::vector<Copy> before;
  std::vector<Message> messages;
  std::vector<Copy> after;

  [[nodiscard]] Bytes message_bytes() const {
    Bytes sum = 0;
    for (const Message& message : messages) sum += message.bytes;
    return sum;
  }
};

// All ranks order their messages by one key, so the least that is unfinished can always go: no deadlock.
struct Stage {
  std::vector<Batch> outgoing, incoming;
  std::array<Bytes, area_count> area_bytes{};  // For the outbox and the inbox, of one slot.

  [[nodiscard]] int slots_used() const;
  // Of the work arrays and the slots.
  [[nodiscard]] Bytes scratch_bytes() const;
  // Of its messages, rounded up to the alignment.
  [[nodiscard]] Bytes largest_batch_bytes() const;
};

struct Schedule {
  std::vector<problem> problems;
  std::vector<Stage> stages;
  std::string recipe;
};

// A lean schedule leaves most of the allowance to the engine, and gives it one axis and one tile at a time.
// There is none if the work arrays alone are beyond the bound.
std::optional<Schedule> make_schedule(const Task& task, const Limits& limits, bool lean);

}  // namespace anyfft::detail::distributed
