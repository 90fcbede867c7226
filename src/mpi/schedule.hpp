// One rank's passes, copies and messages, in order. A pure function of the ranks' boxes, with no tables, no
// memory for data and no MPI, so a rank of any number can be planned alone.
#pragma once

#include <optional>
#include <string>

#include "mpi/route.hpp"
#include "mpi/view.hpp"

namespace anyfft::detail::distributed {

// The batches that may be on their way at once, in each direction.
inline constexpr int slots = 3;

// The same on every rank. Tests lower them.
struct Limits {
  Bytes chunk_bytes = 0;  // The backend's.
  // With this much in a message, its start-up is a small part of its time. Chunks grow to reach it.
  Bytes good_message_bytes = Bytes{64} << 10;
  // Chunks that would need shorter messages, or more of them, are not worth their overlap.
  Bytes least_message_bytes = Bytes{8} << 10;
  std::int64_t most_messages = 1 << 15;
  // Scratch is at most 64 MB and two work arrays: the batches, the slack of both, and the engine's own.
  Bytes batch_memory = Bytes{45} << 20;
  Bytes slack = Bytes{4} << 20;
  Bytes engine_copy = Bytes{8} << 20;  // Of the bins of one transform to reals, which it preserves.
  // MPI counts in int, so a longer message goes in pieces.
  Bytes piece_bytes = Bytes{1} << 30;
};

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
};

// All ranks order their messages by one key, so the least that is unfinished can always go: no deadlock.
struct Stage {
  std::vector<Batch> outgoing, incoming;
};

struct Schedule {
  std::vector<problem> problems;
  std::vector<Stage> stages;
  std::array<Bytes, area_count> area_bytes{};  // For the outbox and the inbox, of one slot.
  std::string recipe;

  // Of the work arrays and the slots.
  [[nodiscard]] Bytes scratch_bytes() const;
  // Of one slot on the host, if messages go through it. There are as many as in the outbox and the inbox.
  [[nodiscard]] Bytes staging_slot_bytes() const;
  [[nodiscard]] int slots_used() const;
};

// `request` is that of `rank`.
Schedule make_schedule(const Geometry& geometry, const Request& request, int rank, const Limits& limits);

}  // namespace anyfft::detail::distributed
