// The bound on scratch, by planning alone: with the CPU engine's plans, and with the GPU planner's schedules.
#include <gtest/gtest.h>

#include <numeric>
#include <random>

#include "gpu/plan/schedule.hpp"
#include "mpi/commit.hpp"
#include "mpi/layouts.hpp"

namespace anyfft::verify {
namespace {

using namespace detail::distributed;
using Grid = std::vector<int>;

// A GPU that only plans.
class PaperGpu final : public Backend {
 public:
  PaperGpu(const detail::gpu::Limits& limits, bool staged) : limits_(limits), staged_(staged) {}

  [[nodiscard]] std::int64_t chunk_bytes() const override { return gpu_chunk_bytes; }
  [[nodiscard]] bool needs_staging() const override { return staged_; }
  LocalPlan prepare(const problem& problem) override {
    return {detail::gpu::plan(detail::validated(problem), limits_).scratch_bytes, nullptr};
  }
  Memory allocate(std::size_t /*bytes*/, bool /*staging*/) override { return nullptr; }
  void copy(const Strided& /*shape*/, const std::byte* /*from*/, std::byte* /*to*/) override {}
  bool is_idle() override { return true; }

 private:
  detail::gpu::Limits limits_;
  bool staged_;
};

constexpr int engine_count = 4;

std::shared_ptr<Backend> engine_number(int number) {
  if (number == 0) return make_backend({}, 1);
  if (number == 1) return std::make_shared<PaperGpu>(detail::gpu::Limits{.max_cluster = 16}, true);
  if (number == 2) return std::make_shared<PaperGpu>(detail::gpu::Limits{}, false);
  return std::make_shared<PaperGpu>(
      detail::gpu::Limits{.max_threads = 256, .shared_bytes = 32 << 10, .specialised = false}, true);
}

// Chooses as a commit does, if the first and the last rank were all. Returns the approach.
Approach expect_bounded(const mpi::problem& problem, const Grid& in, const Grid& out, int ranks, int engine) {
  SCOPED_TRACE(testing::Message() << testing::PrintToString(problem.lengths) << " times " << problem.count
                                  << ", " << "kind " << static_cast<int>(problem.kind)
                                  << (problem.precision == precision::f32 ? " f32" : " f64")
                                  << (problem.placement == placement::in_place ? " in place" : "") << " from "
                                  << testing::PrintToString(in) << " to " << testing::PrintToString(out)
                                  << " of " << ranks << " on engine " << engine);
  const GridLayout layout(problem, in, out, ranks);
  const auto backend = engine_number(engine);
  const auto fits = [&](Approach approach, int rank) {
    const Task task = layout.task(rank);
    const Runners runners =
        make_runners(approach, {&task, 1}, *backend, {.chunk_bytes = backend->chunk_bytes()});
    if (runners.empty()) return false;
    const Transform& transform = task.request.transform;
    const Bytes data =
        std::max({task.request.in.box.size() * transform.element_bytes(transform.has_reals(false)),
                  task.request.out.box.size() * transform.element_bytes(transform.has_reals(true)),
                  transform.array(false).size() * transform.element_bytes(false) / ranks});
    const auto [scratch, staging] = footprint_of(runners);
    EXPECT_LE(scratch + staging, 64'000'000 + 2 * data) << "rank " << rank << ": " << runners[0]->recipe();
    return true;
  };
  // Whatever the others do, the last resort must hold.
  EXPECT_TRUE(fits(Approach::relay, 0));
  for (const Approach approach : {Approach::pipeline, Approach::lean_pipeline}) {
    if (fits(approach, 0) && fits(approach, ranks - 1)) return approach;
  }
  EXPECT_GT(std::ranges::max(problem.lengths), 1 << 18) << "a relay is slow, and only for long lines";
  return Approach::relay;
}

TEST(Planner, BoundsTheScratchOfLongLines) {
  for (int engine = 0; engine < 2; ++engine) {
    for (int form = 0; form < 8; ++form) {
      mpi::problem problem{.kind = static_cast<kind>(form / 2),
                           .placement = static_cast<placement>(form % 2)};
      for (const std::int64_t length : {1 << 23, 4194301}) {
        problem.lengths = {4, length};
        const bool backward = form / 2 % 2 != 0;
        expect_bounded(problem, backward ? Grid{1, 4} : Grid{4, 1}, backward ? Grid{4, 1} : Grid{1, 4}, 4,
                       engine);
      }
    }
    expect_bounded({.lengths = {1, std::int64_t{1} << 36}}, {1, 4096}, {1, 4096}, 4096, engine);
    expect_bounded({.kind = kind::real_backward, .lengths = {2, 2147483647}}, {1, 64}, {2, 1}, 64, engine);
  }
}

// No rank has room for a row and a column of one matrix. The lengths are 31 to the 7th, and a prime.
TEST(Planner, BoundsTheScratchOfHugeLines) {
  constexpr int ranks = 1 << 17;
  for (const std::int64_t length : {27'512'614'111, 200'000'000'041}) {
    for (const placement placement : {placement::in_place, placement::out_of_place}) {
      const mpi::problem problem{.precision = precision::f64, .lengths = {1, length}, .placement = placement};
      EXPECT_EQ(expect_bounded(problem, {1, ranks}, {1, ranks}, ranks, 0), Approach::relay);
    }
  }
}

TEST(Planner, KeepsLargeGridsInPipelines) {
  const mpi::problem cube{.kind = kind::real_forward, .lengths = {18432, 18432, 18432}};
  EXPECT_EQ(expect_bounded(cube, {16, 16, 16}, {16, 16, 16}, 4096, 0), Approach::pipeline);
  for (int engine = 0; engine < engine_count; ++engine) {
    const mpi::problem planes{.kind = kind::real_backward, .lengths = {4, 4096, 4096}};
    EXPECT_EQ(expect_bounded(planes, {4, 1, 1}, {4, 1, 1}, 4, engine), Approach::pipeline);
  }
  // The bins of rows this short take a third more room than the reals.
  const mpi::problem thin{
      .kind = kind::real_backward, .lengths = {14336, 7843, 3}, .placement = placement::in_place};
  EXPECT_EQ(expect_bounded(thin, {1, 5, 1}, {1, 4, 1}, 5, 1), Approach::lean_pipeline);
}

class Shapes {
 public:
  explicit Shapes(int seed) : random_(seed + 1000 * GTEST_FLAG_GET(random_seed)) {}

  // Shares out the bits of the size, up to `longest_bits` for an axis.
  void try_one(int size_bits, int longest_bits, int engine) {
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
    expect_bounded(problem, grids[0], grids[1], ranks, engine);
  }

  int below(std::int64_t end) { return static_cast<int>(random_() % end); }

 private:
  std::mt19937_64 random_;
};

TEST(Planner, BoundsTheScratchOfAnyShape) {
  Shapes shapes(1);
  for (int trial = 0; trial < 48; ++trial) {
    // The CPU engine's plans have tables, which take time to make.
    const int engine = trial % engine_count;
    shapes.try_one(20 + shapes.below(engine == 0 ? 4 : 10), 30, engine);
  }
}

TEST(Planner, BoundsTheScratchOfShortLines) {
  Shapes shapes(2);
  for (int trial = 0; trial < 48; ++trial) {
    const int size_bits = 22 + shapes.below(8);
    shapes.try_one(size_bits, 10 + shapes.below(8), trial % engine_count);
  }
}

}  // namespace
}  // namespace anyfft::verify
