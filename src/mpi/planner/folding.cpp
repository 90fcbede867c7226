#include "mpi/planner/folding.hpp"

#include <cmath>

namespace anyfft::detail::distributed {
namespace {

// Index i of the line is (i / period) on the slow axis and (i % period) on the fast one.
struct Fold {
  int slow, fast;
  std::int64_t period;

  // A range becomes the end of one period, some whole ones, and the start of another.
  [[nodiscard]] Distribution of(const Distribution& ranges) const {
    Distribution parts;
    for (const auto& [rank, range] : ranges) {
      for (std::int64_t at = range.lower[row_axis], end = range.upper[row_axis]; at < end;) {
        const std::int64_t periods = at % period == 0 ? (end - at) / period : 0;
        Box box = range;
        box.lower[slow] = at / period;
        box.upper[slow] = at / period + std::max<std::int64_t>(periods, 1);
        box.lower[fast] = at % period;
        box.upper[fast] = std::min(at % period + end - at, period);
        parts.push_back({rank, box});
        at += box.size(only(slow) | only(fast));
      }
    }
    return parts;
  }

  // Its box then starts where the line does.
  [[nodiscard]] Side of(Side side) const {
    const std::int64_t stride = side.strides[row_axis];
    side.offset = -side.box.lower[row_axis] * stride;
    side.box.lower[row_axis] = 0;
    side.strides[slow] = period * stride;
    side.strides[fast] = stride;
    return side;
  }
};

}  // namespace

std::int64_t middle_factor(std::int64_t length) {
  auto factor = static_cast<std::int64_t>(std::sqrt(static_cast<double>(length)));
  while (length % factor != 0) --factor;
  return factor;
}

Task folded(const Task& task) {
  const Transform& line = task.problem.transform;
  const bool is_complex = line.kind == kind::forward || line.kind == kind::backward;
  const bool stays = task.in == task.out && has(whole_axes(task.in, line.array(false)), row_axis);
  if (line.dimensions != 1 || !is_complex || line.only_moves || line.lengths[batch_axis] >= task.ranks ||
      stays)
    return task;
  const std::int64_t n1 = middle_factor(line.lengths[row_axis]), n2 = line.lengths[row_axis] / n1;
  if (n1 == 1) return task;

  Transform matrix = line;
  matrix.is_folded = true;
  matrix.dimensions = 2;
  matrix.lengths[column_axis] = n1;
  matrix.lengths[row_axis] = n2;
  const Fold in{column_axis, row_axis, n2}, out{row_axis, column_axis, n1};
  return {{matrix, in.of(task.problem.in), out.of(task.problem.out)},
          task.rank,
          task.ranks,
          in.of(task.in),
          out.of(task.out),
          task.order};
}

}  // namespace anyfft::detail::distributed
