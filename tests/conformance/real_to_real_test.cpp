// The cosine, sine, halfcomplex and Hartley transforms.
#include <numeric>

#include "conformance/conformance.hpp"

namespace anyfft::verify {
namespace {

problem r2r_problem(precision precision, r2r_kind kind, const Lengths& lengths, std::int64_t count = 1,
                    placement placement = placement::out_of_place) {
  problem result = dense(precision, kind::real_to_real, lengths, count, placement);
  result.r2r_kinds = {kind};
  return result;
}

// In single precision, which every device has.
std::vector<float> transformed(r2r_kind kind, const Lengths& lengths, std::vector<float> reals,
                               bool orthonormal = false) {
  const std::int64_t size = std::reduce(lengths.begin(), lengths.end(), std::int64_t{1}, std::multiplies{});
  problem problem = r2r_problem(precision::f32, kind, lengths, std::ssize(reals) / size, placement::in_place);
  problem.orthonormal = orthonormal;
  execute_on_target(problem, reals, 0);
  return reals;
}

testing::AssertionResult is_near(const std::vector<float>& actual, const std::vector<float>& expected,
                                 float tolerance) {
  for (std::size_t i = 0; i < expected.size(); ++i) {
    if (!(std::abs(actual[i] - expected[i]) <= tolerance))
      return testing::AssertionFailure() << "element " << i << " is " << actual[i] << " for " << expected[i];
  }
  return testing::AssertionSuccess();
}

std::string kind_name(const testing::TestParamInfo<r2r_kind>& info) {
  return r2r_names.at(static_cast<int>(info.param));
}

class RealToRealLengths : public testing::TestWithParam<r2r_kind> {};

TEST_P(RealToRealLengths, EveryOneTo512) {
  for (std::int64_t n = GetParam() == r2r_kind::dct1 ? 2 : 1; n <= 512; ++n) {
    for (const precision precision : precisions) {
      ASSERT_TRUE(is_right(r2r_problem(precision, GetParam(), {n}, (pooled_points + n - 1) / n)));
    }
  }
}

INSTANTIATE_TEST_SUITE_P(Kind, RealToRealLengths, testing::ValuesIn(r2r_kinds), kind_name);

class RealToReal : public testing::TestWithParam<r2r_kind> {};

TEST_P(RealToReal, LongLines) {
  for (const std::int64_t n : {4096, 10007, 30375, 65537}) {
    const placement placement = n % 3 == 0 ? placement::in_place : placement::out_of_place;
    ASSERT_TRUE(
        is_right(r2r_problem(precision::f32, GetParam(), {n}, 2, placement), {Position::misaligned, true}));
  }
  ASSERT_TRUE(is_right(r2r_problem(precision::f64, GetParam(), {1 << 15})));
}

// A round trip would hide a weight that is on the wrong index.
TEST_P(RealToReal, OrthonormalMatrixIsOrthogonal) {
  for (const std::int64_t n : {1, 2, 3, 4, 7, 12}) {
    if (n == 1 && GetParam() == r2r_kind::dct1) continue;
    std::vector<float> identity(n * n), products(n * n);
    for (std::int64_t j = 0; j < n; ++j) identity[j * n + j] = 1;
    const std::vector<float> matrix = transformed(GetParam(), {n}, identity, true);
    for (std::int64_t i = 0; i < n * n; ++i) {
      const auto row = matrix.begin() + i / n * n;
      products[i] = std::inner_product(row, row + n, matrix.begin() + i % n * n, 0.0F);
    }
    EXPECT_TRUE(is_near(products, identity, 1e-6F)) << n;
  }
}

TEST_P(RealToReal, InverseMultipliesByTheLogicalLength) {
  const r2r_kind kind = GetParam();
  r2r_kind inverse = kind;
  for (const auto& [a, b] :
       {std::pair{r2r_kind::r2hc, r2r_kind::hc2r}, std::pair{r2r_kind::dct2, r2r_kind::dct3},
        std::pair{r2r_kind::dst2, r2r_kind::dst3}}) {
    if (kind == a || kind == b) inverse = kind == a ? b : a;
  }
  const float period = kind == r2r_kind::dct1   ? 2 * 399
                       : kind == r2r_kind::dst1 ? 2 * 401
                       : kind >= r2r_kind::dct2 ? 2 * 400
                                                : 400;
  Random random(1);
  std::vector<float> input(400 * 400);
  for (float& value : input) value = static_cast<float>(random.real());
  std::vector<float> back = transformed(inverse, {400, 400}, transformed(kind, {400, 400}, input));
  for (float& value : back) value /= period * period;
  EXPECT_TRUE(is_near(back, input, 1e-5F));
}

TEST_P(RealToReal, ScratchStopsGrowingWithTheBatch) {
  options options = target().options();
  options.external_scratch = true;
  for (const Lengths& lengths : std::vector<Lengths>{{1152}, {4099}, {64, 48}}) {
    const auto scratch_bytes = [&](std::int64_t count) {
      return plan(r2r_problem(precision::f32, GetParam(), lengths, count), options).scratch_bytes();
    };
    EXPECT_LE(scratch_bytes(800000), scratch_bytes(200000)) << lengths[0];
  }
}

INSTANTIATE_TEST_SUITE_P(Kind, RealToReal, testing::ValuesIn(r2r_kinds), kind_name);

TEST(RealToRealValues, OfOneTwoThreeFour) {
  const std::vector<float> input{1, 2, 3, 4};
  EXPECT_TRUE(is_near(transformed(r2r_kind::dst2, {4}, input, true), {4.6194F, -2, 1.9134F, -1}, 1e-4F));
  EXPECT_TRUE(
      is_near(transformed(r2r_kind::dst3, {4}, input, true), {5.2304F, -1.1585F, 0.8415F, -0.7696F}, 1e-4F));
  EXPECT_TRUE(is_near(transformed(r2r_kind::dct1, {4}, input), {15, -4, 0, -1}, 1e-5F));
  EXPECT_TRUE(is_near(transformed(r2r_kind::r2hc, {4}, input), {10, -2, -2, 2}, 1e-5F));
  EXPECT_TRUE(is_near(transformed(r2r_kind::dht, {4}, input), {10, -4, -2, 0}, 1e-5F));
}

// The parameter is the seed. --gtest_random_seed=N moves them all, to explore further.
class RealToRealLayouts : public testing::TestWithParam<int> {};

TEST_P(RealToRealLayouts, Random) {
  Random random(GetParam() + 1000 * GTEST_FLAG_GET(random_seed));
  for (int i = 0; i < 100; ++i) {
    const problem problem = random_r2r_problem(random, i < 3 ? 200000 : 5000);
    ASSERT_TRUE(
        is_right(problem, {random.pick({Position::aligned, Position::misaligned}), random.one_in(2)}));
  }
}

INSTANTIATE_TEST_SUITE_P(Seed, RealToRealLayouts, testing::Range(0, 4));

TEST(Orthonormal, ScalesTheOtherKindsToo) {
  for_each_transform([](precision precision, kind kind) {
    problem problem = dense(precision, kind, {6, 20}, 3);
    problem.orthonormal = true;
    problem.scale = 3;
    ASSERT_TRUE(is_right(problem));
  });
}

}  // namespace
}  // namespace anyfft::verify
