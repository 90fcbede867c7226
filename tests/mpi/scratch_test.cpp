// What the manual says of a plan's scratch, checked by planning alone.
#include <gtest/gtest.h>

#include <numeric>
#include <random>

#include "mpi/layouts.hpp"
#include "mpi/runner/runner.hpp"

namespace anyfft::verify {
namespace {

using namespace detail::distributed;
using Grid = std::vector<int>;

constexpr Bytes engine_scratch_bytes = 1 << 30;

// A device that only plans. Each of its local plans asks for `engine_scratch_bytes`.
class PaperDevice final : public Device {
 public:
  explicit PaperDevice(bool is_gpu) : is_gpu_(is_gpu) {}

  [[nodiscard]] std::int64_t chunk_bytes() const override {
    return is_gpu_ ? gpu_chunk_bytes : host_limits().chunk_bytes;
  }
  [[nodiscard]] Reach reach_of_mpi() const override { return is_gpu_ ? Reach::unlikely : Reach::certain; }
  LocalPlan make_plan(const problem& /*problem*/) override { return {engine_scratch_bytes, nullptr}; }
  Memory allocate_scratch(std::size_t /*bytes*/) override { return nullptr; }
  Memory allocate_host_buffers(std::size_t /*bytes*/) override { return nullptr; }
  void copy(const CopyShape& /*shape*/, const std::byte* /*from*/, std::byte* /*to*/) override {}
  bool is_idle() override { return true; }

 private:
  bool is_gpu_;
};

// Of work arrays, slots and host buffers.
Bytes own_bytes(const Task& task, bool on_gpu) {
  PaperDevice device(on_gpu);
  const auto [scratch, host_buffers] =
      Runner(task, {.chunk_bytes = device.chunk_bytes()}, device).workspace_bytes();
  return (scratch >= engine_scratch_bytes ? scratch - engine_scratch_bytes : scratch) + host_buffers;
}

// The largest of the input, the output and an even share. A row of n reals counts as n/2 + 1 bins.
Bytes data_bytes(const Task& task) {
  const Transform& transform = task.problem.transform;
  Bytes most = task.share_bytes();
  for (const bool output : {false, true}) {
    const Box& box = task.problem.side(output).box;
    const std::int64_t row = box.extent(row_axis);
    const std::int64_t bins = transform.has_reals(output) && row != 0 ? row / 2 + 1 : row;
    most = std::max(most, box.size(~only(row_axis)) * bins * transform.element_bytes(false));
  }
  return most;
}

void expect_as_documented(const mpi::problem& problem, const Grid& in, const Grid& out, int ranks) {
  SCOPED_TRACE(testing::Message() << testing::PrintToString(problem.lengths) << " times " << problem.count
                                  << ", " << "kind " << static_cast<int>(problem.kind)
                                  << (problem.precision == precision::f32 ? " f32" : " f64")
                                  << (problem.placement == placement::in_place ? " in place" : "") << " from "
                                  << testing::PrintToString(in) << " to " << testing::PrintToString(out)
                                  << " of " << ranks);
  const GridLayout layout(problem, in, out, ranks);
  for (const int rank : {0, ranks - 1}) {
    const Task task = layout.task(rank);
    const Bytes line_bytes = std::ranges::max(problem.lengths) * task.problem.transform.element_bytes(false);
    for (const bool on_gpu : {false, true}) {
      EXPECT_LE(own_bytes(task, on_gpu), 64'000'000 + 2 * (data_bytes(task) + line_bytes))
          << "rank " << rank << (on_gpu ? " on a GPU" : "");
    }
  }
}

TEST(Planner, ScratchOfLongLines) {
  for (int form = 0; form < 8; ++form) {
    const bool backward = form / 2 % 2 != 0;
    const mpi::problem problem{.kind = static_cast<kind>(form / 2),
                               .lengths = {4, 4194301},
                               .placement = static_cast<placement>(form % 2)};
    expect_as_documented(problem, backward ? Grid{1, 4} : Grid{4, 1}, backward ? Grid{4, 1} : Grid{1, 4}, 4);
  }
  expect_as_documented({.lengths = {1, std::int64_t{1} << 32}}, {1, 4096}, {1, 4096}, 4096);
  expect_as_documented({.kind = kind::real_backward, .lengths = {2, 2147483647}}, {1, 64}, {2, 1}, 64);
}

TEST(Planner, ScratchOfLargeGrids) {
  expect_as_documented({.kind = kind::real_forward, .lengths = {4096, 4096, 4096}}, {8, 8, 8}, {8, 8, 8},
                       512);
  expect_as_documented({.kind = kind::real_backward, .lengths = {4, 4096, 4096}}, {4, 1, 1}, {4, 1, 1}, 4);
  // The bins of rows this short take a third more room than the reals.
  expect_as_documented(
      {.kind = kind::real_backward, .lengths = {14336, 7843, 3}, .placement = placement::in_place}, {1, 5, 1},
      {1, 4, 1}, 5);
}

// The manual's table, in hundredths of a rank's data.
TEST(Planner, ScratchOfUsualLayouts) {
  const auto percent = [](kind kind, placement placement, const Grid& in, const Grid& out) {
    const mpi::problem cube{.kind = kind, .lengths = {1024, 1024, 1024}, .placement = placement};
    const Task task = GridLayout(cube, in, out, 8).task(0);
    return 100 * own_bytes(task, false) / data_bytes(task);
  };
  constexpr placement apart = placement::out_of_place, in_place = placement::in_place;
  const Grid planes{8, 1, 1}, rows{1, 8, 1};
  EXPECT_LT(percent(kind::forward, apart, planes, rows), 5);
  EXPECT_LT(percent(kind::backward, apart, rows, planes), 5);
  EXPECT_LT(percent(kind::real_forward, apart, planes, rows), 5);
  EXPECT_LT(percent(kind::real_backward, apart, rows, planes), 105);
  EXPECT_LT(percent(kind::forward, in_place, planes, rows), 105);
  EXPECT_LT(percent(kind::real_forward, in_place, planes, rows), 105);
  EXPECT_LT(percent(kind::forward, apart, {2, 4, 1}, {1, 2, 4}), 105);
  EXPECT_LT(percent(kind::forward, in_place, {2, 4, 1}, {1, 2, 4}), 105);
  EXPECT_LT(percent(kind::forward, apart, {2, 2, 2}, {2, 2, 2}), 205);
}

class Shapes {
 public:
  explicit Shapes(int seed) : random_(seed + 1000 * GTEST_FLAG_GET(random_seed)) {}

  // Shares out the bits of the size, up to `longest_bits` for an axis.
  void try_one(int size_bits, int longest_bits) {
    mpi::problem problem{.precision = static_cast<precision>(below(2)),
                         .kind = static_cast<kind>(below(4)),
                         .lengths = std::vector<std::int64_t>(2 + below(2)),
                         .count = below(4) == 0 ? 2 + below(6) : 1,
                         .placement = static_cast<placement>(below(2))};
    for (std::int64_t& length : problem.lengths) {
      const int bits = std::min(std::max(size_bits - below(2) * below(8), 0), longest_bits);
      size_bits -= bits;
      length = below(2) == 0 ? std::max<std::int64_t>((std::int64_t{4 + below(4)} << bits) / 4, 1)
                             : (std::int64_t{1} << bits) + below(std::int64_t{1} << bits);
    }
    std::ranges::shuffle(problem.lengths, random_);
    std::array<Grid, 2> grids;
    int ranks = 1 + below(3);
    for (Grid& grid : grids) {
      for (std::size_t axis = 0; axis < problem.lengths.size(); ++axis)
        grid.push_back(1 + below(2) * below(7));
      ranks = std::max(ranks, std::accumulate(grid.begin(), grid.end(), 1, std::multiplies{}));
    }
    expect_as_documented(problem, grids[0], grids[1], ranks);
  }

  int below(std::int64_t end) { return static_cast<int>(random_() % end); }

 private:
  std::mt19937_64 random_;
};

TEST(Planner, ScratchOfAnyShape) {
  Shapes shapes(1);
  for (int trial = 0; trial < 24; ++trial) {
    shapes.try_one(20 + shapes.below(10), 30);
    const int size_bits = 22 + shapes.below(8);
    shapes.try_one(size_bits, 10 + shapes.below(8));
  }
}

}  // namespace
}  // namespace anyfft::verify
