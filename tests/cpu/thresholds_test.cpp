// Both sides of every size at which the CPU engine changes its method.
#include "cpu/thresholds.hpp"

#include <gtest/gtest.h>

#include <anyfft/anyfft.hpp>

#include "core/factors.hpp"
#include "cpu/engine.hpp"
#include "cpu/kernels/available.hpp"
#include "cpu/planner.hpp"
#include "support/expect.hpp"
#include "verify/problems.hpp"

namespace anyfft::verify {
namespace {

using namespace detail::cpu;

Recipe recipe_of(const problem& request, int threads = 1) {
  return choose_recipe(detail::validated(request), available_kernels(request.precision), threads);
}

// The nearest even length with small factors, going by `step`.
std::int64_t smooth_from(std::int64_t length, int step) {
  while (length % 2 != 0 || !detail::is_smooth(length, 7)) length += step;
  return length;
}

// `beyond` tells the two methods apart.
template <class Beyond>
void expect_threshold(const problem& below, const problem& above, const Beyond& beyond, int threads = 1) {
  EXPECT_FALSE(beyond(recipe_of(below, threads))) << describe(below);
  EXPECT_TRUE(beyond(recipe_of(above, threads))) << describe(above);
  for (const problem& each : {below, above}) EXPECT_TRUE(passes(check(Target({.threads = threads}), each)));
}

problem line(kind kind, std::int64_t length) { return dense(precision::f64, kind, {length}); }

auto uses(Method method) {
  return [method](const Recipe& recipe) { return recipe.line.method == method; };
}

TEST(Threshold, OneButterfly) {
  expect_threshold(line(kind::forward, 31), line(kind::forward, 33), uses(Method::mixed_radix));
  expect_threshold(line(kind::forward, 31 * 64), line(kind::forward, 37 * 64),
                   [](const Recipe& recipe) { return !recipe.line.parts.empty(); });
}

TEST(Squares, AreOneKernelIfTheyAreContiguous) {
  if (available_kernels(precision::f64)[0].lanes == 1) GTEST_SKIP() << "the vectors hold one number";
  for (const std::int64_t side : {4, 8, 12, 16}) {
    const problem one = dense(precision::f64, kind::forward, {side, side});
    problem padded = one;
    padded.axes[0].in_stride += 1;
    expect_threshold(padded, one, uses(Method::square));
    for (const precision each : precisions) {
      for (const placement where : placements) {
        problem many = dense(each, kind::backward, {3, side, side}, 5, where);
        many.scale = -0.3;
        EXPECT_TRUE(passes(check(Target({.threads = 1}), many))) << describe(many);
      }
    }
  }
}

TEST(TinyPlanes, TakeVectorsThatDivideTheirRows) {
  for (const kind each : kinds) {
    const bool real = each == kind::real_forward || each == kind::real_backward;
    const problem plane = dense(precision::f64, each, {4, real ? 4 : 3}, 1, placement::in_place);
    const Recipe recipe = recipe_of(plane);
    const auto columns = std::ranges::find(recipe.parts, Action::columns, &Recipe::action);
    ASSERT_NE(columns, recipe.parts.end()) << describe(recipe);
    EXPECT_EQ(columns->columns.kernels->lanes, 1);
    EXPECT_TRUE(passes(check(Target({.threads = 1}), plane)));
  }
}

TEST(SharedLines, OutliveThePlanThatMadeThem) {
  const problem first = line(kind::forward, 1019), second = line(kind::backward, 1019);
  ASSERT_TRUE(uses(Method::bluestein)(recipe_of(first)));
  auto maker = build(detail::validated(first), {.threads = 1});
  const std::size_t bytes = maker->held_bytes();
  const auto user = build(detail::validated(second), {.threads = 1});
  maker.reset();
  EXPECT_EQ(user->held_bytes(), bytes);
  const auto run = [&](const Call& call) {
    auto* const block = reinterpret_cast<Byte*>(call.block.data());
    user->run({block + call.in, block + call.in + 8, block + call.out, block + call.out + 8}, {});
  };
  EXPECT_TRUE(passes(check(run, second, {Position::before_protected})));
}

TEST(Threshold, OneSweep) {
  const std::int64_t length = max_one_sweep_bytes() / 16;
  expect_threshold(line(kind::backward, smooth_from(length, -1)),
                   line(kind::backward, smooth_from(length + 1, 1)), uses(Method::four_step));
}

// Kernels.FourStepOfEveryShape has every form of the third sweep; a reference of this length takes seconds.
TEST(Threshold, TwoSweeps) {
  const std::int64_t length = max_two_sweep_bytes / 16;
  const auto layers = [](const problem& each) { return recipe_of(each).line.middle_columns.length(); };
  const problem above = line(kind::forward, smooth_from(length + 1, 1));
  EXPECT_EQ(layers(line(kind::forward, smooth_from(length, -1))), 1);
  EXPECT_GT(layers(above), 1);
  EXPECT_GT(layers(line(kind::real_backward, 43046721)), 1);  // 3^16
  EXPECT_TRUE(passes(check(Target({.threads = 2}), above)));
}

TEST(Threshold, TabledRoots) {
  const auto table_bytes = [](const problem& each) {
    return build(detail::validated(each), {.threads = 1, .external_scratch = true})->held_bytes();
  };
  for (const kind each : {kind::forward, kind::real_forward, kind::real_backward}) {
    const std::int64_t length = max_tabled_bytes() / (each == kind::forward ? 16 : 8);
    const problem below = line(each, smooth_from(length, -1)), above = line(each, smooth_from(length + 1, 1));
    EXPECT_LT(table_bytes(above), table_bytes(below) / 2);
    for (const problem& side : {below, above}) EXPECT_TRUE(passes(check(Target({.threads = 2}), side)));
  }
}

TEST(Memory, LongLinesTakeLittleMoreThanTheirData) {
  // A line that is short beside the caches keeps its roots in a table.
  const int factor = 2 * static_cast<int>(detail::ceil_div(max_tabled_bytes(), 2 << 20)) - 1;
  for (const precision precision : precisions) {
    for (const auto& [each, length] : {std::pair{kind::forward, factor * 1000000},
                                       {kind::forward, factor << 20},
                                       {kind::forward, 1 << 23},
                                       {kind::real_backward, 25000000}}) {
      const detail::Problem problem =
          detail::validated(dense(precision, each, {length}, 1, placement::in_place));
      const std::size_t data = length * problem.real_bytes() * (problem.is_real() ? 1 : 2);
      EXPECT_LE(build(problem, {.threads = 1})->held_bytes(), data + data / 10) << length;
    }
  }
}

TEST(Threshold, FarMatrix) {
  constexpr std::int64_t length = 200;  // No first-level cache holds wide strips of so many rows.
  const std::int64_t count = detail::ceil_div(far_matrix_bytes(), 16 * length);
  expect_threshold(interleaved(precision::f64, kind::backward, length, count - 1),
                   interleaved(precision::f64, kind::backward, length, count),
                   [](const Recipe& recipe) { return recipe.columns.strip_width > 256; });
}

// The planes are too large to have one in each lane.
TEST(Threshold, Block) {
  for (const kind each : kinds) {
    const bool real = each == kind::real_forward || each == kind::real_backward;
    const std::int64_t count = std::max<std::int64_t>(1, block_bytes() / (16 * 42 * (real ? 49 : 96)));
    expect_threshold(dense(precision::f64, each, {42, 96}, count),
                     dense(precision::f64, each, {42, 96}, count + 1),
                     [](const Recipe& recipe) { return recipe.action == Action::repeat; });
  }
}

TEST(Threshold, ThroughOutput) {
  const std::int64_t rows = smooth_from(detail::ceil_div(min_through_output_bytes(), 16 * 17), 1);
  const auto plane = [](std::int64_t height, std::int64_t width) {
    return dense(precision::f64, kind::real_backward, {height, width});
  };
  const auto in_output = [](const Recipe& recipe) { return recipe.action == Action::through_output; };
  expect_threshold(plane(rows / 2, min_through_output_length), plane(rows, min_through_output_length),
                   in_output);
  expect_threshold(plane(2 * rows, min_through_output_length - 1), plane(rows, min_through_output_length + 1),
                   in_output);
}

TEST(Threshold, ColumnLengthAndWidth) {
  const auto gathers = [](const Recipe& recipe) { return recipe.action == Action::lines; };
  expect_threshold(interleaved(precision::f32, kind::forward, max_column_length, 16),
                   interleaved(precision::f32, kind::forward, smooth_from(max_column_length + 1, 1), 16),
                   gathers);
  expect_threshold(interleaved(precision::f32, kind::forward, 60, 2),
                   interleaved(precision::f32, kind::forward, 60, 1), gathers);
}

// The last bunch has three lines, which are too few to be transposed.
TEST(Threshold, WovenLinesTakeLargerBunchesThatThreadsStillShare) {
  const std::int64_t length = smooth_from(max_bunch_bytes() / 8 * 3 / 4, -1);
  for (const kind each : {kind::real_forward, kind::real_backward}) {
    const problem request = interleaved(precision::f64, each, length, 7);
    const auto scratch = [&](int threads) {
      return static_cast<Bytes>(build(detail::validated(request), {.threads = threads})->scratch_bytes());
    };
    EXPECT_GT(scratch(1), 4 * 8 * length);
    EXPECT_GT(scratch(7), 7 * 8 * length);
    for (const int threads : {1, 3}) EXPECT_TRUE(passes(check(Target({.threads = threads}), request)));
  }
}

TEST(Threshold, SharedLine) {
  for (const int threads : {2, 4}) {
    const std::int64_t length = detail::ceil_div(min_shared_line_bytes(threads), 16);
    expect_threshold(
        line(kind::forward, smooth_from(length - 1, -1)), line(kind::forward, smooth_from(length, 1)),
        [](const Recipe& recipe) { return recipe.line_threads > 1; }, threads);
  }
}

TEST(Threshold, CrossingLayoutsAreCopiedABlockAtATime) {
  const auto transposing = [](kind kind, std::int64_t count, std::int64_t distance,
                              std::int64_t out_offset = 0) {
    return problem{.kind = kind,
                   .axes = {{8, 8, 1}, {8, 1, 8}},
                   .batch = {{count, distance, distance}},
                   .out_offset = out_offset,
                   .placement = placement::in_place};
  };
  const auto in_blocks = [](const Recipe& recipe) { return recipe.action == Action::repeat; };
  const std::int64_t count = 3 * block_bytes() / (64 * 16) + 1;
  for (const std::int64_t sign : {1, -1}) {
    expect_threshold(transposing(kind::forward, count, sign * 66, 3),
                     transposing(kind::forward, count, sign * 67, 3), in_blocks);
  }
  EXPECT_LE(plan(transposing(kind::backward, 100000, 64), {.threads = 1}).scratch_bytes(), 2 * block_bytes());
}

TEST(Threshold, StackScratch) {
  std::int64_t below = 0, length = 512;
  for (; plan(line(kind::forward, length)).scratch_bytes() <= max_stack_scratch + 64;
       length = smooth_from(length + 1, 1)) {
    below = length;
  }
  ASSERT_NE(below, 0);
  for (const std::int64_t each : {below, length})
    EXPECT_TRUE(passes(check(Target(), line(kind::forward, each))));
}

}  // namespace
}  // namespace anyfft::verify
