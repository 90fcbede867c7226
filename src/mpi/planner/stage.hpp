// One rank's passes, copies and messages in one stage.
#pragma once

#include <optional>

#include "mpi/planner/folding.hpp"
#include "mpi/planner/outline.hpp"

namespace anyfft::detail::distributed {

// One call of a local plan.
struct Pass {
  std::size_t problem;  // Of Stage::problems.
  Place from, to;
  std::optional<Twiddles> twiddles;  // Of the result.
};

struct Message {
  int peer;
  Place place;
  Bytes bytes;
};

// What goes through one slot at a time, in the order of these fields.
struct Parcel {
  std::optional<Pass> pass;  // Only if it is outgoing.
  std::vector<Copy> packing;
  std::vector<Message> messages;
  std::vector<Copy> deliveries;  // Into the stage's target: what has arrived, or what stays on the rank.

  [[nodiscard]] Bytes message_bytes() const;
};

// A local stage has only outgoing parcels, with no messages.
struct Stage {
  explicit Stage(const StageOutline& outline);

  // The outline's transforms of one box.
  Pass add_pass(const Transform& transform, const StageOutline& outline, const Box& box, const View& from,
                const View& to);

  [[nodiscard]] int slots_used() const;
  // Of the work arrays and the slots.
  [[nodiscard]] Bytes scratch_bytes() const;
  // The most that the messages of one parcel take, rounded up to the alignment.
  [[nodiscard]] Bytes largest_parcel_bytes() const;

  bool awaits_all;
  std::vector<problem> problems;  // Each differs from the others.
  std::vector<Parcel> outgoing, incoming;
  std::array<Bytes, area_count> area_bytes{};  // For the outbox and the inbox, of one slot.
};

}  // namespace anyfft::detail::distributed
