// The one-line API, dense layouts and the plan cache.
#include <anyfft/anyfft.hpp>
#include <cfenv>

#include "support/expect.hpp"
#include "verify/problems.hpp"

namespace anyfft::verify {
namespace {

using Axes = std::vector<axis>;

TEST(MaxScratchBytes, CoversTheCpuPlan) {
  for (const std::int64_t length : {16, 1000, 4099, 1 << 20}) {
    const problem request = dense(precision::f32, kind::forward, {length}, 1, placement::in_place);
    EXPECT_GE(detail::max_scratch_bytes(request, 0), plan(request).scratch_bytes());
  }
}

TEST(Dense, IsRowMajorAndPadsRealRowsInPlace) {
  const problem apart = dense(precision::f32, kind::real_forward, {3, 6}, 2);
  EXPECT_EQ(apart.axes, (Axes{{3, 6, 4}, {6, 1, 1}}));
  EXPECT_EQ(apart.batch, (Axes{{2, 18, 12}}));
  const problem shared = dense(precision::f32, kind::real_backward, {3, 5}, 2, placement::in_place);
  EXPECT_EQ(shared.axes, (Axes{{3, 3, 6}, {5, 1, 1}}));
  EXPECT_EQ(shared.batch, (Axes{{2, 9, 18}}));
}

template <class Real>
void expect_one_liners_right(precision precision) {
  using Complex = std::complex<Real>;
  for (const kind kind : kinds) {
    for (const placement placement : placements) {
      problem problem = dense(precision, kind, {6, 10}, 1, placement);
      problem.scale = 0.5;
      const auto run = [&](const Call& call) {
        void *in = call.block.data() + call.in, *out = call.block.data() + call.out;
        switch (kind) {
          case kind::forward:
            return forward(static_cast<Complex*>(in), static_cast<Complex*>(out), {6, 10}, 0.5);
          case kind::backward:
            return backward(static_cast<Complex*>(in), static_cast<Complex*>(out), {6, 10}, 0.5);
          case kind::real_forward:
            return forward(static_cast<Real*>(in), static_cast<Complex*>(out), {6, 10}, 0.5);
          case kind::real_backward:
            return backward(static_cast<Complex*>(in), static_cast<Real*>(out), {6, 10}, 0.5);
          case kind::real_to_real:
            FAIL();
        }
      };
      EXPECT_TRUE(passes(check(run, problem)));
    }
  }
}

TEST(OneLine, TakesItsKindFromThePointers) {
  expect_one_liners_right<float>(precision::f32);
  expect_one_liners_right<double>(precision::f64);
}

TEST(Plan, InPlaceTakesOneArrayOfEitherType) {
  const plan plan(dense(precision::f64, kind::real_forward, {2}, 1, placement::in_place));
  std::vector<double> data{3, 1, 0, 0};
  plan.execute(data.data());
  EXPECT_EQ(data, (std::vector<double>{4, 0, 2, 0}));
  plan.execute(reinterpret_cast<std::complex<double>*>(data.data()));
  EXPECT_EQ(data, (std::vector<double>{4, 0, 4, 0}));
}

TEST(Plan, DescribesItself) {
  const problem problem = dense(precision::f32, kind::backward, {48}, 3);
  const plan plan(problem);
  EXPECT_EQ(plan.problem(), problem);
  EXPECT_EQ(name(plan.engine()), "cpu");
  EXPECT_NE(plan.recipe(), "");
}

// Handles of one plan share its texts.
bool is_same(const plan& a, const plan& b) {
  return anyfft_plan_recipe(a.handle()) == anyfft_plan_recipe(b.handle());
}
bool is_cached(const plan& kept) { return is_same(plan(kept.problem()), kept); }

TEST(PlanCache, ReturnsTheSamePlanUntilCleared) {
  const plan kept(dense(precision::f64, kind::forward, {2}, 1, placement::in_place));
  EXPECT_TRUE(is_cached(kept));
  EXPECT_FALSE(is_same(plan(kept.problem(), {.external_scratch = true}), kept));
  clear_plan_cache();
  EXPECT_FALSE(is_cached(kept));

  std::vector<std::complex<double>> data{3, 1};
  kept.execute(data.data());
  EXPECT_EQ(data, (std::vector<std::complex<double>>{4, 2}));
}

TEST(PlanCache, TablesDoNotFollowTheRoundingMode) {
  const auto bins_of_plan_made_in = [](int mode) {
    clear_plan_cache();
    std::fesetround(mode);
    const plan made(dense(precision::f64, kind::forward, {1009}, 1, placement::in_place));
    EXPECT_EQ(std::fegetround(), mode);
    std::fesetround(FE_TONEAREST);
    std::vector<std::complex<double>> data(1009);
    data[5] = 1;
    made.execute(data.data());
    return data;
  };
  EXPECT_TRUE(bins_of_plan_made_in(FE_TOWARDZERO) == bins_of_plan_made_in(FE_TONEAREST));
}

TEST(PlanCache, IsBoundedInNumber) {
  const plan first(dense(precision::f32, kind::real_forward, {7999}, 768));
  Random random(1);
  for (int i = 0; i < 100; ++i)
    (void)plan(dense(precision::f32, kind::real_forward, {random.between(8000, 15000)}, 768));
  EXPECT_FALSE(is_cached(first));
}

TEST(PlanCache, SharesALargePlanWhileItIsInUse) {
  const plan large(dense(precision::f64, kind::forward, {300007}));
  EXPECT_TRUE(is_cached(large));
  clear_plan_cache();
  EXPECT_FALSE(is_cached(large));
}

}  // namespace
}  // namespace anyfft::verify
