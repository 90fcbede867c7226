#include "mpi/planner/schedule.hpp"

#include <bit>

#include "mpi/planner/exchange.hpp"

namespace anyfft::detail::distributed {
namespace {

// The slots may have the room of a second work array, if there is none.
std::vector<StageOutline> choose_outline(const Task& task, const Limits& limits, bool has_shared_array) {
  const std::vector<Stop> route = choose_route(task, limits.slack_bytes);
  Limits roomy = limits;
  roomy.slot_memory_bytes += task.share_bytes();
  std::vector<StageOutline> outline = outline_stages(task, roomy, route, has_shared_array);
  const auto fills_work1 = [](const StageOutline& stage) { return stage.target.area == area_work1; };
  if (std::ranges::any_of(outline, fills_work1))
    outline = outline_stages(task, limits, route, has_shared_array);
  return outline;
}

Stage local_stage(const Transform& transform, const StageOutline& outline) {
  Stage stage(outline);
  for (std::size_t part = 0; part < outline.source.views.size(); ++part) {
    const View &from = outline.source.views[part], &to = outline.target.views[part];
    Parcel& parcel = stage.outgoing.emplace_back();
    if (outline.axes != 0) {
      parcel.pass = stage.add_pass(transform, outline, to.box, from, to);
    } else {
      parcel.deliveries.push_back(make_copy(to.box, from, to));
    }
  }
  return stage;
}

// As the caller counts them: "axes 1 2".
std::string describe(const Transform& transform, AxisSet axes) {
  if (transform.is_folded) {
    const bool columns = has(axes, column_axis);
    return (columns ? "columns of " : "rows of ") +
           std::to_string(transform.lengths[columns ? column_axis : row_axis]);
  }
  std::string text = std::has_single_bit(axes) ? "axis" : "axes";
  for (int axis = 1; axis < axis_count; ++axis) {
    if (has(axes, axis)) text += " " + std::to_string(axis - axis_count + transform.dimensions);
  }
  return text;
}

std::string describe(const Transform& transform, const StageOutline& outline, const Stage& stage) {
  if (!outline.chunking) {
    return (outline.axes != 0 ? describe(transform, outline.axes) : "copy") +
           (outline.target.area == area_shared ? " into the shared array" : "");
  }
  std::size_t messages = 0;
  Bytes bytes = 0;
  for (const Parcel& parcel : stage.outgoing) {
    messages += parcel.messages.size();
    bytes += parcel.message_bytes();
  }
  return (outline.axes != 0 ? describe(transform, outline.axes) + " into " : "") + "exchange(" +
         std::to_string(messages) + " messages, " + std::to_string(bytes) + " bytes)";
}

}  // namespace

Schedule make_schedule(const Task& task, const Limits& limits, bool has_shared_array) {
  const Transform& transform = task.problem.transform;
  Schedule schedule;
  for (const StageOutline& outline : choose_outline(task, limits, has_shared_array)) {
    schedule.stages.push_back(outline.chunking ? exchange_stage(task, outline, *outline.chunking)
                                               : local_stage(transform, outline));
    schedule.recipe +=
        (schedule.recipe.empty() ? "" : ", ") + describe(transform, outline, schedule.stages.back());
  }
  return schedule;
}

}  // namespace anyfft::detail::distributed
