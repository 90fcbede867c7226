#include "mpi/planner/view.hpp"

#include <anyfft/detail/rounding.hpp>

#include "mpi/planner/limits.hpp"

namespace anyfft::detail::distributed {

Place View::place_of(const Box& inner) const {
  Place place = start;
  for (int axis = 0; axis < axis_count; ++axis)
    place.offset += (inner.lower[axis] - box.lower[axis]) * strides[axis] * element_bytes;
  return place;
}

View dense_view(Place start, const Box& box, Bytes element_bytes, const Order& order) {
  View view{start, box, {}, element_bytes};
  std::int64_t stride = 1;
  for (auto axis = order.rbegin(); axis != order.rend(); ++axis) {
    view.strides[*axis] = stride;
    stride *= box.extent(*axis);
  }
  return view;
}

View reserve(Place& end, const Box& box, Bytes element_bytes, const Order& order) {
  constexpr std::int64_t aligned_elements = 4;
  const View view = dense_view(end, box, element_bytes, order);
  end.offset += round_up(box.size(), aligned_elements) * element_bytes;
  return view;
}

Holding make_holding(const Task& task, Distribution parts, bool reals, Area area) {
  Holding result{std::move(parts), reals, area, {}};
  const Bytes element_bytes = task.problem.transform.element_bytes(reals);
  Place end{area, 0};
  for (const Part& part : parts_of(result.parts, task.rank)) {
    result.views.push_back(
        is_callers(area) ? View{end, part.box, task.problem.side(area == area_out).strides, element_bytes}
                         : reserve(end, part.box, element_bytes, row_major));
  }
  result.scratch_bytes = round_up(end.offset, area_alignment);
  return result;
}

Copy make_copy(const Box& box, const View& from, const View& to) {
  Order fastest_first = row_major;
  std::ranges::sort(fastest_first, {}, [&](int axis) { return to.strides[axis]; });
  CopyShape shape{to.element_bytes};
  std::size_t loop_count = 0;
  for (const int each : fastest_first) {
    const axis loop{box.extent(each), from.strides[each] * from.element_bytes,
                    to.strides[each] * to.element_bytes};
    if (loop.length == 1) continue;
    axis* const inner = loop_count > 0 ? &shape.loops[loop_count - 1] : nullptr;
    if (inner == nullptr && loop.in_stride == shape.span_bytes && loop.out_stride == shape.span_bytes) {
      shape.span_bytes *= loop.length;
    } else if (inner != nullptr && loop.in_stride == inner->length * inner->in_stride &&
               loop.out_stride == inner->length * inner->out_stride) {
      inner->length *= loop.length;
    } else {
      shape.loops[loop_count++] = loop;
    }
  }
  return {from.place_of(box), to.place_of(box), shape};
}

}  // namespace anyfft::detail::distributed
