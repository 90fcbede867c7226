#include "mpi/planner/task.hpp"

#include <string>

namespace anyfft::detail::distributed {
namespace {

using std::to_string;

// Each rank looks only for overlaps with its own box, so that the time grows with the number of ranks and
// not with its square.
Distribution checked_distribution(const Transform& transform, bool output, std::span<const RankBoxes> boxes,
                                  int rank) {
  const auto box_of = [&](int each) { return output ? boxes[each].out : boxes[each].in; };
  const std::int64_t total = transform.array(transform.has_reals(output)).size();
  Distribution distribution;
  std::int64_t covered = 0;
  for (int other = 0; other < std::ssize(boxes); ++other) {
    const Box box = box_of(other);
    if (box.size() == 0) continue;
    if (other != rank && intersection(box, box_of(rank)).size() != 0)
      refuse(side_name(output),
             "the boxes of ranks " + to_string(rank) + " and " + to_string(other) + " overlap");
    covered = std::min(covered + box.size(), total + 1);
    distribution.push_back({other, box});
  }
  if (covered > total) refuse(side_name(output), "the boxes overlap: they have more elements than the array");
  if (covered < total) {
    refuse(side_name(output), "the boxes leave a hole: they have " + to_string(covered) + " of the array's " +
                                  to_string(total) + " elements");
  }
  return distribution;
}

}  // namespace

RankBoxes boxes_of(const RankProblem& problem) {
  const Side& in = problem.in;
  return {in.box, problem.out.box,
          in.box.size() != 0 && in.box.extent(batch_axis) > 1 && in.strides[batch_axis] == 1};
}

Task make_task(const RankProblem& problem, std::span<const RankBoxes> boxes, int rank) {
  Task task{problem, rank, static_cast<int>(boxes.size()), {}, {}};
  task.in = checked_distribution(problem.transform, false, boxes, rank);
  task.out = checked_distribution(problem.transform, true, boxes, rank);
  if (std::ranges::any_of(boxes, &RankBoxes::interleaves_batch)) task.order = batch_last;
  return task;
}

}  // namespace anyfft::detail::distributed
