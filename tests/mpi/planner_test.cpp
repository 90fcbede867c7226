// Schedules for more ranks and larger arrays than a test can run.
#include <gtest/gtest.h>

#include <numeric>
#include <random>

#include "mpi/layouts.hpp"

namespace anyfft::test {
namespace {

using namespace detail::distributed;

mpi::problem cube(std::int64_t side, kind kind = kind::forward) {
  return {.kind = kind, .lengths = {side, side, side}};
}

// The elements that the rank transforms along one axis, summed over the axes.
std::int64_t work(const Schedule& schedule) {
  std::int64_t sum = 0;
  for (const Stage& stage : schedule.stages) {
    for (const Batch& batch : stage.outgoing) {
      if (!batch.pass) continue;
      const problem& local = schedule.problems[batch.pass->problem];
      std::int64_t size = std::ssize(local.axes);
      for (const axis& each : local.axes) size *= each.length;
      for (const axis& each : local.batch) size *= each.length;
      sum += size;
    }
  }
  return sum;
}

TEST(Planner, TakesTheKnownRoutes) {
  const Traffic slabs = traffic(GridLayout(cube(256), {16, 1, 1}, {1, 16, 1}, 16).schedule(3));
  EXPECT_EQ(slabs.exchanges, 1);
  EXPECT_EQ(slabs.bytes, 15 << 20);
  const Traffic pencils = traffic(GridLayout(cube(64), {8, 8, 1}, {1, 8, 8}, 64).schedule(9));
  EXPECT_EQ(pencils.exchanges, 2);
  EXPECT_EQ(pencils.messages, 7 + 7);
  EXPECT_LE(traffic(GridLayout(cube(1024), {8, 8, 8}, {8, 8, 8}, 512).schedule(9)).exchanges, 4);
}

TEST(Planner, StreamsSlabsWithoutPacking) {
  for (const kind kind : {kind::forward, kind::real_forward}) {
    const Schedule schedule = GridLayout(cube(120, kind), {4, 1, 1}, {1, 4, 1}, 4).schedule(1);
    EXPECT_GT(schedule.stages[0].outgoing.size(), 4);
    EXPECT_EQ(schedule.area_bytes[area_work0], 0);
    for (const Batch& batch : schedule.stages[0].outgoing) EXPECT_TRUE(batch.pass && batch.before.empty());
  }
}

TEST(Planner, SpreadsTheWorkWhenRanksOutnumberPlanes) {
  for (const int ranks : {7, 13}) {
    const GridLayout layout({.lengths = {6, 5, 4}}, {ranks, 1, 1}, {1, ranks, 1}, ranks);
    for (int rank = 0; rank < ranks; ++rank)
      EXPECT_NEAR(work(layout.schedule(rank)), 360.0 / ranks, 6 + 5 + 4);
  }
  EXPECT_EQ(work(GridLayout(cube(64), {256, 1, 1}, {1, 256, 1}, 256).schedule(255)), 3 * 64 * 64 * 64 / 256);
}

void expect_bounded_scratch(const GridLayout& layout, int rank, int ranks) {
  const Request request = layout.request(rank);
  const Schedule schedule = layout.schedule(rank);
  const Transform& transform = request.transform;
  std::size_t engine_bytes = 0;
  for (const problem& local : schedule.problems)
    engine_bytes =
        std::max(engine_bytes, plan(local, {.threads = 1, .external_scratch = true}).scratch_bytes());
  const Bytes share = transform.array(false).size() / ranks * transform.element_bytes(false);
  EXPECT_LE(
      schedule.scratch_bytes() + 2 * slots * schedule.staging_slot_bytes() + static_cast<Bytes>(engine_bytes),
      64'000'000 + 2 * std::max({request.array_bytes(false), request.array_bytes(true), share}))
      << "rank " << rank << " of " << ranks << ": " << schedule.recipe;
}

TEST(Planner, BoundsTheScratch) {
  expect_bounded_scratch({cube(18432, kind::real_forward), {16, 16, 16}, {16, 16, 16}, 4096}, 0, 4096);
  for (const placement placement : {placement::out_of_place, placement::in_place}) {
    const mpi::problem planes{.precision = precision::f64,
                              .kind = kind::real_backward,
                              .lengths = {4, 4096, 4096},
                              .placement = placement};
    expect_bounded_scratch({planes, {4, 1, 1}, {4, 1, 1}, 4}, 0, 4);
  }
  std::mt19937 random(1);
  for (int trial = 0; trial < 60; ++trial) {
    SCOPED_TRACE(trial);
    mpi::problem problem{.kind = static_cast<kind>(random() % 4),
                         .placement = static_cast<placement>(random() % 2)};
    std::array<std::vector<int>, 2> grids;
    for (int axis = trial % 4 == 0 ? 1 : 0; axis < 3; ++axis) {
      problem.lengths.push_back((std::int64_t{3} << random() % 11) + random() % 2 * 3);
      for (std::vector<int>& grid : grids)
        grid.push_back(random() % 2 == 0 ? 1 : static_cast<int>(1 + random() % 5));
    }
    int ranks = 1;
    for (const std::vector<int>& grid : grids)
      ranks = std::max(ranks, std::accumulate(grid.begin(), grid.end(), 1, std::multiplies{}));
    const GridLayout layout(problem, grids[0], grids[1], ranks);
    for (const int rank : {0, ranks - 1}) expect_bounded_scratch(layout, rank, ranks);
  }
}

}  // namespace
}  // namespace anyfft::test
