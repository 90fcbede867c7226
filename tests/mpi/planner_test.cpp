// Schedules for more ranks and larger arrays than a test can run.
#include <gtest/gtest.h>

#include "mpi/layouts.hpp"

namespace anyfft::verify {
namespace {

using namespace detail::distributed;

mpi::problem cube(std::int64_t side, kind kind = kind::forward) {
  return {.kind = kind, .lengths = {side, side, side}};
}

// The elements that the rank transforms along one axis, summed over the axes.
std::int64_t work(const Schedule& schedule) {
  std::int64_t sum = 0;
  for (const Stage& stage : schedule.stages) {
    for (const Parcel& parcel : stage.outgoing) {
      if (!parcel.pass) continue;
      const problem& local = stage.problems[parcel.pass->problem];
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
    for (const Stage& stage : schedule.stages) EXPECT_EQ(stage.area_bytes[area_work0], 0);
    for (const Parcel& parcel : schedule.stages[0].outgoing)
      EXPECT_TRUE(parcel.pass && parcel.packing.empty());
  }
}

TEST(Planner, ReceivesPlanesWithoutUnpacking) {
  for (const precision precision : {precision::f32, precision::f64}) {
    mpi::problem problem = cube(256, kind::real_forward);
    problem.precision = precision;
    const Schedule schedule = GridLayout(problem, {16, 1, 1}, {1, 16, 1}, 16).schedule(3);
    EXPECT_EQ(schedule.stages[0].incoming.size(), 16);
    EXPECT_EQ(schedule.stages[0].area_bytes[area_inbox], 0);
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

}  // namespace
}  // namespace anyfft::verify
