// Boxes in a rank's memory, and the copies and transforms between them.
#pragma once

#include "mpi/backend.hpp"
#include "mpi/limits.hpp"
#include "mpi/request.hpp"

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

// Takes room for a box at `end`, and moves that on.
inline View reserve(Place& end, const Box& box, Bytes element, const Order& order) {
  const View view = dense_view(end, box, element, order);
  end.offset += round_up(box.size() * element, element * 4);
  return view;
}

// Every rank's parts of an array, and where this rank has its own.
struct Holding {
  Distribution parts;
  bool reals;
  Area area;
  std::vector<View> views;
  Bytes bytes = 0;  // Of scratch.
};

// The input and the output have the strides that were asked for, and a work array is packed from `offset` on.
inline Holding holding(const Task& task, Distribution parts, bool reals, Area area, Bytes offset = 0) {
  Holding result{std::move(parts), reals, area, {}};
  const Bytes element = task.request.transform.element_bytes(reals);
  const Index& given = (area == area_in ? task.request.in : task.request.out).strides;
  Place end{area, offset};
  for (const Part& part : parts_of(result.parts, task.rank)) {
    result.views.push_back(area <= area_out ? View{end, part.box, given, element}
                                            : reserve(end, part.box, element, row_major));
  }
  result.bytes = round_up(end.offset - offset, alignment);
  return result;
}

// The transforms of a box along `axes`, with a scale of 1. Real rows are as long as the reals.
inline problem local_problem(const Transform& transform, const Box& box, AxisSet axes, const View& from,
                             const View& to) {
  problem local{.precision = transform.precision,
                .kind = has(axes, row_axis) ? transform.kind : transform.complex_kind()};
  for (int each = 0; each < axis_count; ++each) {
    const axis line{has(axes, each) ? transform.lengths[each] : box.extent(each), from.strides[each],
                    to.strides[each]};
    if (has(axes, each) || line.length > 1) (has(axes, each) ? local.axes : local.batch).push_back(line);
  }
  return local;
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
