// The steps that problems are lowered to. The conformance tests check the values that they give.
#include "core/lowering.hpp"

#include <gtest/gtest.h>

#include "verify/problems.hpp"

namespace anyfft::verify {
namespace {

using namespace detail;
using Dimensions = std::vector<std::size_t>;

Dimensions order_of(const Lowered& lowered) {
  Dimensions order;
  for (const Step& step : lowered.steps) {
    if (step.transform) order.push_back(step.transform->dimension);
  }
  return order;
}

TEST(Lowering, GoesFromTheNarrowestAxisWithNoScratch) {
  const Lowered rows = lower(validated(dense(precision::f32, kind::forward, {4, 5, 6})));
  EXPECT_EQ(order_of(rows), (Dimensions{2, 1, 0}));
  EXPECT_EQ(rows.scratch_reals, 0);
  EXPECT_EQ(order_of(lower(validated({.axes = {{4, 5, 1}, {5, 1, 4}}}))), (Dimensions{0, 1}));
  EXPECT_EQ(order_of(lower(validated({.kind = kind::real_forward, .axes = {{4, 6, 1}, {6, 1, 4}}}))),
            (Dimensions{1, 0}));
}

TEST(Lowering, BuffersTheBinsOfARealBackwardTransformOnlyOutOfPlace) {
  const Lowered apart = lower(validated(dense(precision::f32, kind::real_backward, {4, 5, 6})));
  EXPECT_EQ(order_of(apart).back(), 2U);
  EXPECT_EQ(apart.scratch_reals, 4 * 5 * 4 * 2);
  for (const Step& step : apart.steps) EXPECT_NE(step.to.buffer, Buffer::in);
  const problem shared = dense(precision::f32, kind::real_backward, {4, 5, 6}, 1, placement::in_place);
  EXPECT_EQ(lower(validated(shared)).scratch_reals, 0);
}

TEST(Lowering, CopiesAnInputThatTheOutputWouldCross) {
  const Lowered lowered =
      lower(validated({.axes = {{4, 5, 1}, {5, 1, 4}}, .placement = placement::in_place}));
  EXPECT_FALSE(lowered.steps.front().transform);
  EXPECT_EQ(lowered.steps.front().to.buffer, Buffer::scratch);
}

// Engines rely on this.
TEST(Lowering, SegmentsStayInsideTheLineAndWriteEachPositionOnce) {
  for (const r2r_kind kind : r2r_kinds) {
    for (std::int64_t n = kind == r2r_kind::dct1 ? 2 : 1; n <= 20; ++n) {
      for (const bool orthonormal : {false, true}) {
        const problem line{
            .kind = kind::real_to_real, .axes = {{n}}, .r2r_kinds = {kind}, .orthonormal = orthonormal};
        SCOPED_TRACE(describe(line));
        const Step step = lower(validated(line)).steps.at(0);
        std::vector<int> filled(2 * step.transform->in_points()), written(n);
        for (const Segment& each : std::get<Gather>(step.loads.front()).segments) {
          for (std::int64_t i = 0; i < each.count; ++i) {
            EXPECT_EQ(++filled.at(2 * (each.first_point + i) + (each.part == Part::imag ? 1 : 0)), 1);
            EXPECT_LT(static_cast<std::size_t>(each.first_position + i * each.position_step), written.size());
          }
        }
        for (const Segment& each : std::get<Scatter>(step.stores.back()).segments) {
          EXPECT_LE(each.first_point + each.count, step.transform->out_points());
          for (std::int64_t i = 0; i < each.count; ++i)
            ++written.at(each.first_position + i * each.position_step);
        }
        EXPECT_EQ(written, std::vector<int>(n, 1));
      }
    }
  }
}

}  // namespace
}  // namespace anyfft::verify
