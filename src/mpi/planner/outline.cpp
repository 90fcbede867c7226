#include "mpi/planner/outline.hpp"

#include <utility>

namespace anyfft::detail::distributed {
namespace {

class Outliner {
 public:
  Outliner(const Task& task, const Limits& limits)
      : task_(task),
        transform_(task.problem.transform),
        limits_(limits),
        data_(make_holding(task, task.in, transform_.has_reals(false), area_in)),
        untransformed_(transform_.axes()) {}

  // Transforms `axes`, and takes the data to the next stop.
  void go_to(const Stop& next, AxisSet axes, bool is_last) {
    const bool reals = reals_after(axes);
    Distribution target = with_rows_counted(transform_, next.parts, next.axes, reals);
    const Chunking chunking = choose_chunking(
        task_, limits_, with_rows_counted(transform_, data_.parts, axes, reals), target, axes, reals);
    if (const AxisSet beforehand = axes & ~chunking.axes; beforehand != 0)
      transform_locally(beforehand, nearest_area(beforehand));
    // The output can receive unless it is still the input, or has no room for bins.
    const bool to_output =
        is_last && reals == transform_.has_reals(true) && !(transform_.in_place && data_.area == area_in);
    add_stage(chunking.axes, std::move(target), to_output ? area_out : free_work_array(), chunking);
  }

  // The same with no exchange: the parts of the next stop are where the ranks have left them.
  void go_through_shared_array(const Stop& next, AxisSet axes) {
    transform_locally(axes, area_shared);
    data_ = make_holding(task_, with_rows_counted(transform_, next.parts, next.axes, data_.reals),
                         data_.reals, area_shared);
    awaits_all_ = true;
  }

  // Transforms the last stop's axes into the output.
  std::vector<StageOutline> finish(AxisSet axes) {
    if (axes == 0 && data_.area == area_in && transform_.in_place) transform_locally(0, area_work0);
    if (axes != 0 || data_.area != area_out) transform_locally(axes, area_out);
    return std::move(stages_);
  }

 private:
  [[nodiscard]] bool reals_after(AxisSet axes) const {
    return has(axes, row_axis) ? transform_.has_reals(true) : data_.reals;
  }

  [[nodiscard]] Area free_work_array() const { return data_.area == area_work0 ? area_work1 : area_work0; }

  // The data stays where it is, unless it changes type or must be preserved.
  [[nodiscard]] Area nearest_area(AxisSet axes) const {
    const bool stays = reals_after(axes) == data_.reals && (data_.area != area_in || transform_.in_place);
    return stays ? data_.area : free_work_array();
  }

  void transform_locally(AxisSet axes, Area area) {
    // A work array need not be preserved, so its other axes can go before the real rows, and in place.
    const AxisSet columns = axes & ~only(row_axis);
    const Bytes bins_bytes = transform_.array(false).size(axes) * transform_.element_bytes(false);
    if (transform_.kind == kind::real_backward && has(axes, row_axis) && columns != 0 &&
        !is_callers(data_.area) && bins_bytes > limits_.engine_copy_bytes) {
      add_stage(columns, data_.parts, data_.area);
      axes = only(row_axis);
    }
    add_stage(axes, with_rows_counted(transform_, data_.parts, axes, reals_after(axes)), area);
  }

  void add_stage(AxisSet axes, Distribution parts, Area area, const std::optional<Chunking>& chunking = {}) {
    Holding target = make_holding(task_, std::move(parts), reals_after(axes), area);
    untransformed_ &= ~axes;
    const double scale = axes != 0 && untransformed_ == 0 ? transform_.scale : 1;
    stages_.push_back({std::move(data_), target, axes, scale, chunking, std::exchange(awaits_all_, false)});
    data_ = std::move(target);
  }

  const Task& task_;
  const Transform& transform_;
  const Limits& limits_;
  Holding data_;  // After the stages so far.
  AxisSet untransformed_;
  bool awaits_all_ = false;  // Of the next stage.
  std::vector<StageOutline> stages_;
};

}  // namespace

std::vector<StageOutline> outline_stages(const Task& task, const Limits& limits,
                                         const std::vector<Stop>& route, bool has_shared_array) {
  Outliner outliner(task, limits);
  for (std::size_t next = 1; next < route.size(); ++next) {
    if (has_shared_array) {
      outliner.go_through_shared_array(route[next], route[next - 1].axes);
    } else {
      outliner.go_to(route[next], route[next - 1].axes, next + 1 == route.size());
    }
  }
  return outliner.finish(route.back().axes);
}

Distribution with_rows_counted(const Transform& transform, Distribution parts, AxisSet axes, bool reals) {
  if (!has(axes, row_axis)) return parts;
  for (Part& part : parts) part.box.upper[row_axis] = transform.array(reals).upper[row_axis];
  return parts;
}

}  // namespace anyfft::detail::distributed
