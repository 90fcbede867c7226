// Large and infinite values, as docs/native-api.md describes them under "Range".
#include <algorithm>
#include <cmath>
#include <limits>

#include "conformance/conformance.hpp"

namespace anyfft::verify {
namespace {

// Those of 25 and 27 have the largest values inside a butterfly.
constexpr std::array lengths{8, 25, 27, 32, 50, 54, 64, 75, 127, 729, 1000, 1009, 2062};

// Each row is 0 but for one real, which is `value` and has another place in each.
template <class Real>
std::vector<Real> outputs_of_impulses(problem problem, Real value) {
  constexpr std::int64_t rows = 64;
  const std::int64_t n = problem.axes[0].length, pitch = 2 * n;
  const std::int64_t reals = is_real(problem, false) ? n : 2 * side_axes(problem, false).back().length;
  problem.batch = {{rows, is_real(problem, false) ? pitch : n, is_real(problem, true) ? pitch : n}};
  std::vector<Real> data(2 * rows * pitch);
  for (std::int64_t row = 0; row < rows; ++row) data[row * pitch + row * (reals / rows + 1) % reals] = value;
  execute_on_target(problem, data, rows * pitch);
  return {data.begin() + rows * pitch, data.end()};
}

// One large real is the worst case for a given sum of magnitudes.
template <class Real>
void expect_finite(const problem& problem, int headroom) {
  if (!target().takes(problem.precision)) return;
  const std::vector<Real> outputs =
      outputs_of_impulses(problem, std::numeric_limits<Real>::max() / static_cast<Real>(headroom));
  EXPECT_TRUE(std::ranges::all_of(outputs, [](Real each) { return std::isfinite(each); }))
      << describe(problem);
}

TEST(Range, FiniteUpToTheLimit) {
  for (const std::int64_t n : lengths) {
    for (const kind kind : kinds) {
      expect_finite<float>({precision::f32, kind, {{n}}}, 64);
      expect_finite<double>({precision::f64, kind, {{n}}}, 64);
    }
    if (n > 127) continue;
    for (const r2r_kind each : r2r_kinds)
      expect_finite<float>(
          {.precision = precision::f32, .kind = kind::real_to_real, .axes = {{n}}, .r2r_kinds = {each}}, 128);
  }
}

TEST(Range, AnInfiniteSampleLeavesNoBinOfItsRowFinite) {
  for (const std::int64_t n : lengths) {
    const std::int64_t bins = n / 2 + 1;
    std::vector<float> reals(3 * 2 * bins, 1);
    reals[2 * bins] = std::numeric_limits<float>::infinity();
    execute_on_target(dense(precision::f32, kind::real_forward, {n}, 3, placement::in_place), reals, 0);
    for (std::int64_t k = 0; k < 3 * bins; ++k)
      ASSERT_EQ(std::isfinite(reals[2 * k]) && std::isfinite(reals[2 * k + 1]), k / bins != 1)
          << n << ", " << k;
  }
}

}  // namespace
}  // namespace anyfft::verify
