// Boxes in a rank's memory, and copies between them.
#pragma once

#include "mpi/backend.hpp"
#include "mpi/box.hpp"

namespace anyfft::detail::distributed {

// The outbox and the inbox are the slots of the batch in hand.
enum Area : std::uint8_t { area_in, area_out, area_work0, area_work1, area_outbox, area_inbox, area_count };

struct Place {
  Area area;
  Bytes offset;
};

struct Copy {
  Place from, to;
  Strided shape;
};

// Slowest first.
using Order = std::array<int, axis_count>;
inline constexpr Order row_major{0, 1, 2, 3};

// Where the elements of a box are.
struct View {
  Place start;
  Box box;
  Index strides;  // In elements.
  Bytes element;

  [[nodiscard]] Place at(const Box& inner) const {
    Place place = start;
    for (int axis = 0; axis < axis_count; ++axis)
      place.offset += (inner.lower[axis] - box.lower[axis]) * strides[axis] * element;
    return place;
  }
};

inline View dense_view(Place start, const Box& box, Bytes element, const Order& order) {
  View view{start, box, {}, element};
  std::int64_t stride = 1;
  for (auto axis = order.rbegin(); axis != order.rend(); stride *= box.extent(*axis++))
    view.strides[*axis] = stride;
  return view;
}

// With as few loops as can be.
inline Copy copy_of(const Box& box, const View& from, const View& to) {
  Order order = row_major;
  std::ranges::sort(order, {}, [&](int axis) { return to.strides[axis]; });
  Copy copy{from.at(box), to.at(box), {to.element}};
  std::size_t used = 0;
  for (const int each : order) {
    const axis loop{box.extent(each), from.strides[each] * from.element, to.strides[each] * to.element};
    if (loop.length == 1) continue;
    axis* const last = used > 0 ? &copy.shape.loops[used - 1] : nullptr;
    if (last == nullptr && loop.in_stride == copy.shape.run_bytes &&
        loop.out_stride == copy.shape.run_bytes) {
      copy.shape.run_bytes *= loop.length;
    } else if (last != nullptr && loop.in_stride == last->length * last->in_stride &&
               loop.out_stride == last->length * last->out_stride) {
      last->length *= loop.length;
    } else {
      copy.shape.loops[used++] = loop;
    }
  }
  return copy;
}

}  // namespace anyfft::detail::distributed
