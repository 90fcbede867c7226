// The sizes that the planner keeps to.
#pragma once

#include "mpi/box.hpp"

namespace anyfft::detail::distributed {

// The parcels that may be on their way at once, in each direction.
inline constexpr int slots = 3;

// Of each area in scratch.
inline constexpr Bytes area_alignment = 256;

// The same on every rank. Tests lower them, so that small arrays take the paths of large ones.
struct Limits {
  // What the devices like to transform at a time. With 0, the plan asks them.
  Bytes chunk_bytes = 0;
  // With this much in a message, its start-up is a small part of its time. Chunks grow to reach it.
  Bytes good_message_bytes = Bytes{64} << 10;
  // Chunks that would need shorter messages, or more of them, are not worth streaming.
  Bytes least_message_bytes = Bytes{8} << 10;
  std::int64_t most_messages = 1 << 15;
  // MPI counts in int, so a longer message goes in pieces.
  Bytes piece_bytes = Bytes{1} << 30;

  // For all slots together, host buffers included. A plan that needs no second work array adds an even share.
  Bytes slot_memory_bytes = Bytes{45} << 20;
  // Ranks on one host share one work array, and send no messages, if it takes no more than this for each.
  Bytes shared_bytes = Bytes{45} << 20;
  // How much more than its own data a rank may hold at a stop.
  Bytes slack_bytes = Bytes{4} << 20;
  // An engine copies the bins of a transform to reals, to preserve them. Above this size, that is avoided.
  Bytes engine_copy_bytes = Bytes{8} << 20;
};

}  // namespace anyfft::detail::distributed
