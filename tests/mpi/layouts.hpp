// The boxes of any number of ranks, for planning without MPI.
#pragma once

#include "mpi/planner/schedule.hpp"
#include "mpi/runner/device.hpp"

namespace anyfft::verify {

inline detail::distributed::Limits host_limits() {
  return {.chunk_bytes = detail::distributed::make_host_device(1, 1)->chunk_bytes()};
}

// Each side is cut by a grid, as by mpi::block.
class GridLayout {
 public:
  GridLayout(mpi::problem problem, std::vector<int> in_grid, std::vector<int> out_grid, int ranks)
      : problem_(std::move(problem)), grids_{std::move(in_grid), std::move(out_grid)} {
    for (int rank = 0; rank < ranks; ++rank) {
      boxes_.push_back(boxes_of(rank_problem(rank)));
    }
  }

  [[nodiscard]] detail::distributed::RankProblem rank_problem(int rank) const {
    const auto transform = detail::distributed::validated_transform(problem_);
    mpi::problem own = problem_;
    for (const bool output : {false, true}) {
      const auto shape = transform.array(transform.has_reals(output)).upper;
      (output ? own.out : own.in) =
          mpi::block({shape.end() - transform.dimensions, shape.end()}, grids_[output ? 1 : 0], rank);
    }
    return detail::distributed::validated(own);
  }

  [[nodiscard]] detail::distributed::Task task(int rank) const {
    return make_task(rank_problem(rank), boxes_, rank);
  }

  // All that a rank of the CPU engine does between learning the boxes and making its local plans.
  [[nodiscard]] detail::distributed::Schedule schedule(int rank) const {
    return make_schedule(task(rank), host_limits());
  }

 private:
  mpi::problem problem_;
  std::array<std::vector<int>, 2> grids_;
  std::vector<detail::distributed::RankBoxes> boxes_;
};

struct Traffic {
  std::int64_t exchanges = 0, messages = 0, bytes = 0;
};

// What the rank sends.
inline Traffic traffic(const detail::distributed::Schedule& schedule) {
  Traffic total;
  for (const auto& stage : schedule.stages) {
    const std::int64_t before = total.messages;
    for (const auto& parcel : stage.outgoing) {
      total.messages += std::ssize(parcel.messages);
      total.bytes += parcel.message_bytes();
    }
    total.exchanges += total.messages != before ? 1 : 0;
  }
  return total;
}

}  // namespace anyfft::verify
