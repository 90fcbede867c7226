// All that the planner knows: one rank's problem, and the boxes of every rank.
#pragma once

#include "mpi/planner/distribution.hpp"
#include "mpi/problem.hpp"

namespace anyfft::detail::distributed {

struct Task {
  RankProblem problem;
  int rank, ranks;
  Distribution in, out;
  Order order = row_major;  // Of work arrays and messages.

  // An even share of the complex side.
  [[nodiscard]] Bytes share_bytes() const {
    return problem.transform.array(false).size() / ranks * problem.transform.bin_bytes();
  }
};

struct RankBoxes {
  Box in, out;
  bool interleaves_batch;
};

RankBoxes boxes_of(const RankProblem& problem);

// Throws if the ranks' boxes do not fill the arrays, or if one of `rank` meets another.
Task make_task(const RankProblem& problem, std::span<const RankBoxes> boxes, int rank);

}  // namespace anyfft::detail::distributed
