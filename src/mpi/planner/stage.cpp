#include "mpi/planner/stage.hpp"

#include <anyfft/detail/rounding.hpp>

namespace anyfft::detail::distributed {
namespace {

// Real rows are as long as the reals.
problem local_problem(const Transform& transform, AxisSet axes, const Box& box, const View& from,
                      const View& to) {
  const kind complex_kind = transform.is_backward() ? kind::backward : kind::forward;
  const bool in_place = from.start.area == to.start.area ||
                        (transform.in_place && is_callers(from.start.area) && is_callers(to.start.area));
  problem local{.precision = transform.precision,
                .kind = has(axes, row_axis) || !transform.is_real() ? transform.kind : complex_kind,
                .placement = in_place ? placement::in_place : placement::out_of_place};
  for (int axis = 0; axis < axis_count; ++axis) {
    if (has(axes, axis)) {
      local.axes.push_back({transform.lengths[axis], from.strides[axis], to.strides[axis]});
      if (local.kind == kind::real_to_real) local.r2r_kinds.push_back(transform.r2r_kinds[axis]);
    } else if (box.extent(axis) > 1) {
      local.batch.push_back({box.extent(axis), from.strides[axis], to.strides[axis]});
    }
  }
  return local;
}

}  // namespace

Bytes Parcel::message_bytes() const {
  Bytes sum = 0;
  for (const Message& message : messages) sum += message.bytes;
  return sum;
}

Stage::Stage(const StageOutline& outline) : awaits_all(outline.awaits_all) {
  for (const Holding* each : {&outline.source, &outline.target}) area_bytes[each->area] = each->scratch_bytes;
}

Pass Stage::add_pass(const Transform& transform, const StageOutline& outline, const Box& box,
                     const View& from, const View& to) {
  problem local = local_problem(transform, outline.axes, box, from, to);
  local.scale = outline.scale;
  const std::size_t index = std::ranges::find(problems, local) - problems.begin();
  if (index == problems.size()) problems.push_back(std::move(local));
  Pass pass{index, from.place_of(box), to.place_of(box), {}};
  if (transform.is_folded && has(outline.axes, column_axis)) pass.twiddles = Twiddles{box, to.strides};
  return pass;
}

int Stage::slots_used() const {
  return static_cast<int>(std::min<std::size_t>(std::max(outgoing.size(), incoming.size()), slots));
}

Bytes Stage::scratch_bytes() const {
  return area_bytes[area_work0] + area_bytes[area_work1] +
         slots_used() * (area_bytes[area_outbox] + area_bytes[area_inbox]);
}

Bytes Stage::largest_parcel_bytes() const {
  Bytes most = 0;
  for (const auto* parcels : {&outgoing, &incoming}) {
    for (const Parcel& parcel : *parcels) most = std::max(most, parcel.message_bytes());
  }
  return round_up(most, area_alignment);
}

}  // namespace anyfft::detail::distributed
