// Where boxes lie in a rank's memory, and the copies between them.
#pragma once

#include "mpi/copy_shape.hpp"
#include "mpi/planner/task.hpp"

namespace anyfft::detail::distributed {

// The outbox and the inbox mean the slots of the parcel in hand.
enum Area : std::uint8_t {
  area_in,
  area_out,
  area_work0,
  area_work1,
  area_shared,
  area_outbox,
  area_inbox,
  area_count
};

constexpr bool is_callers(Area area) { return area == area_in || area == area_out; }
constexpr bool has_slots(Area area) { return area == area_outbox || area == area_inbox; }

struct Place {
  Area area;
  Bytes offset;
};

// Where the elements of a box are.
struct View {
  Place start;
  Box box;
  Index strides;  // In elements.
  Bytes element_bytes;

  // Of the first element of a box within its own.
  [[nodiscard]] Place place_of(const Box& inner) const;
};

View dense_view(Place start, const Box& box, Bytes element_bytes, const Order& order);

// A dense view at `end`, which moves on past it.
View reserve(Place& end, const Box& box, Bytes element_bytes, const Order& order);

// The data between two stages: every rank's parts, and where this rank has its own.
struct Holding {
  Distribution parts;
  bool reals;
  Area area;
  std::vector<View> views;  // One for each of this rank's parts.
  Bytes scratch_bytes = 0;
};

// The input and the output have the caller's strides, and a work array is dense. The shared array has the
// room of the whole, and every element has one place in it.
Holding make_holding(const Task& task, Distribution parts, bool reals, Area area);

Bytes shared_array_bytes(const Task& task);

struct Copy {
  Place from, to;
  CopyShape shape;
};

// With as few loops as can be.
Copy make_copy(const Box& box, const View& from, const View& to);

}  // namespace anyfft::detail::distributed
