#include "mpi/planner/view.hpp"

#include <anyfft/detail/rounding.hpp>

#include "mpi/planner/limits.hpp"

namespace anyfft::detail::distributed {

namespace {

// Planes of the shared array are an odd number of cache lines apart, so that a column spreads over the cache.
constexpr Bytes cache_line_bytes = 64, least_padded_bytes = 4096;

View callers_view(const Task& task, Area area, Bytes element_bytes) {
  const Side& side = task.problem.side(area == area_out);
  return {{area, side.offset * element_bytes}, side.box, side.strides, element_bytes};
}

// A row of reals lies in the room of its own bins, so a real transform's batch cannot come between those.
View shared_view(const Task& task, bool reals) {
  const Transform& transform = task.problem.transform;
  const Box bins = transform.array(false);
  const int first = transform.first_axis();
  const Order& order = transform.is_real() ? row_major : task.order;
  View view = dense_view({area_shared, 0}, bins, transform.bin_bytes(), order);
  if (const Bytes plane_bytes = view.strides[first] * view.element_bytes; plane_bytes >= least_padded_bytes) {
    view.strides[first] =
        (round_up(plane_bytes, 2 * cache_line_bytes) + cache_line_bytes) / view.element_bytes;
    if (order == row_major) view.strides[batch_axis] = view.strides[first] * bins.extent(first);
  }
  if (!reals || !transform.is_real()) return view;
  for (int axis = 0; axis < row_axis; ++axis) view.strides[axis] *= 2;
  view.element_bytes /= 2;
  return view;
}

}  // namespace

Place View::place_of(const Box& inner) const {
  Place place = start;
  for (int axis = 0; axis < axis_count; ++axis)
    place.offset += (inner.lower[axis] - box.lower[axis]) * strides[axis] * element_bytes;
  return place;
}

View dense_view(Place start, const Box& box, Bytes element_bytes, const Order& order) {
  return {start, box, dense_strides(box, order), element_bytes};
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
    if (area == area_work0 || area == area_work1) {
      result.views.push_back(reserve(end, part.box, element_bytes, task.order));
    } else {
      const View whole =
          area == area_shared ? shared_view(task, reals) : callers_view(task, area, element_bytes);
      result.views.push_back({whole.place_of(part.box), part.box, whole.strides, element_bytes});
    }
  }
  result.scratch_bytes = round_up(end.offset, area_alignment);
  return result;
}

// With room for any padding of its planes, so that it holds for a folded line too.
Bytes shared_array_bytes(const Task& task) {
  const Transform& transform = task.problem.transform;
  const Bytes bytes = transform.array(false).size() * transform.bin_bytes();
  return bytes + bytes / (least_padded_bytes / (3 * cache_line_bytes));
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
