// The sizes that planning keeps to.
#pragma once

#include "mpi/request.hpp"

namespace anyfft::detail::distributed {

// The batches that may be on their way at once, in each direction.
inline constexpr int slots = 3;

// Of each array in scratch.
inline constexpr Bytes alignment = 256;

// The same on every rank. Tests lower them.
struct Limits {
  Bytes chunk_bytes = 0;  // The backend's.
  // With this much in a message, its start-up is a small part of its time. Chunks grow to reach it.
  Bytes good_message_bytes = Bytes{64} << 10;
  // Chunks that would need shorter messages, or more of them, are not worth their overlap.
  Bytes least_message_bytes = Bytes{8} << 10;
  std::int64_t most_messages = 1 << 15;
  // MPI counts in int, so a longer message goes in pieces.
  Bytes piece_bytes = Bytes{1} << 30;

  // A rank's scratch is at most this much, and twice the larger of its data and an even share.
  Bytes allowance = 64'000'000;
  // A pipeline spends it on its batches, on the slack of both work arrays, and on the engine.
  Bytes batch_memory = Bytes{45} << 20;
  Bytes slack = Bytes{4} << 20;
  Bytes engine_copy = Bytes{8} << 20;  // Of the bins of one transform to reals, which it preserves.
  // What a lean pipeline or a relay transforms at a time. Engines need up to eight times as much.
  Bytes tile_bytes = Bytes{4} << 20;
};

// Gaps between a rank's elements are not data.
inline Bytes scratch_bound(const Task& task, const Limits& limits) {
  const auto& [transform, in, out] = task.request;
  return limits.allowance + 2 * std::max({in.box.size() * transform.element_bytes(transform.has_reals(false)),
                                          out.box.size() * transform.element_bytes(transform.has_reals(true)),
                                          task.share_bytes()});
}

}  // namespace anyfft::detail::distributed
