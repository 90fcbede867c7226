// The reference against the definition, and the checker against transforms with planted faults.
#include <algorithm>
#include <limits>
#include <numbers>
#include <set>

#include "support/expect.hpp"
#include "verify/problems.hpp"

namespace anyfft::verify {
namespace {

Values random_values(std::int64_t count, bool real) {
  Random random(count);
  Values values(count);
  for (Value& value : values) value = {random.real(), real ? 0 : random.real()};
  return values;
}

// One bin of a forward transform, by its definition.
Value direct_sum(const Values& input, const Lengths& lengths, std::int64_t bin) {
  const std::int64_t points = std::ssize(input);
  Value sum = 0, lost = 0;  // Kahan's summation.
  for (std::int64_t j = 0; j < points; ++j) {
    std::int64_t turn = 0, j_left = j, bin_left = bin;
    for (auto n = lengths.rbegin(); n != lengths.rend(); j_left /= *n, bin_left /= *n++) {
      turn += j_left % *n * (bin_left % *n) % *n * (points / *n);
    }
    const Value term = input[j] * root(turn, points) - lost, next = sum + term;
    lost = (next - sum) - term;
    sum = next;
  }
  return sum;
}

// Roots are made in long double, and results are two doubles.
constexpr double reference_error =
    std::max<double>(10 * std::numeric_limits<long double>::epsilon(), 0x1p-100);

TEST(Reference, MatchesTheDirectSumInEveryKind) {
  // 127 is the largest radix. The next four shapes have each sort of padded length.
  std::vector<Lengths> shapes{
      {127},  {131},       {191},   {223},  {251},  {2 * 257},   {1024},
      {2047}, {131 * 137}, {30030}, {3, 4}, {6, 1}, {5, 131, 3}, {2, 3, 2, 1, 2, 3, 4}};
  for (int n = 1; n <= 70; ++n) shapes.push_back({n});
  for (const Lengths& lengths : shapes) {
    std::int64_t points = 1;
    for (const std::int64_t n : lengths) points *= n;
    const std::int64_t n = lengths.back(), bins = n / 2 + 1;
    const Values complex = random_values(points, false), real = random_values(points, true);
    Values conjugate = complex;
    for (Value& value : conjugate) value = std::conj(value);

    const Values forward = reference(kind::forward, lengths, complex);
    const Values backward = reference(kind::backward, lengths, conjugate);
    const Values half = reference(kind::real_forward, lengths, real);
    const Values restored = reference(kind::real_backward, lengths, half);
    ASSERT_EQ(std::ssize(half), points / n * bins);
    ErrorSum sum;
    for (std::int64_t k = points - 1; k >= 0; k -= points <= 70 ? 1 : points / 7) {
      const Value bin = direct_sum(complex, lengths, k);
      sum.add(forward[k], bin);
      sum.add(backward[k], std::conj(bin));
      if (k % n < bins) sum.add(half[k / n * bins + k % n], direct_sum(real, lengths, k));
      sum.add(restored[k] / static_cast<long double>(points), real[k]);
    }
    EXPECT_LT(sum.relative(), reference_error) << testing::PrintToString(lengths);
  }
}

// The largest bin that there can be, at the ends of the range, and beside lines of other sizes.
TEST(Reference, ScalesEachLineByItself) {
  const Doubles points{{-0x1.fp1000, 0x1.fp1000}, {0, 0}, {1e-280, 0}, {0, -3}};
  for (const std::int64_t n : {1, 127, 128, 251}) {
    Values input;
    for (const Double point : points) input.insert(input.end(), n, point);
    input.insert(input.end(), n, 1);
    input.back() = std::numeric_limits<double>::infinity();
    const Values bins = reference(kind::forward, {n}, input);
    for (std::int64_t k = 0; k < std::ssize(points) * n; ++k) {
      const Value peak = input[k] * static_cast<long double>(n);
      EXPECT_LE(std::abs(bins[k] - (k % n == 0 ? peak : 0)), reference_error * std::abs(peak)) << n;
    }
    EXPECT_TRUE(std::all_of(bins.end() - n, bins.end(), [](Value bin) { return std::isnan(bin.real()); }));
  }
}

TEST(Reference, ForSinglePrecisionAgreesToDouble) {
  for (const Lengths& lengths : {Lengths{60}, {257}, {5, 67, 4}}) {
    for (const kind each : kinds) {
      std::int64_t points = each == kind::real_backward ? lengths.back() / 2 + 1 : lengths.back();
      for (std::size_t i = 0; i + 1 < lengths.size(); ++i) points *= lengths[i];
      const Values input = random_values(points, each == kind::real_forward);
      const Values exact = reference(each, lengths, input);
      const Doubles quick =
          reference_for_f32(dense(precision::f32, each, lengths), Doubles(input.begin(), input.end()));
      ASSERT_EQ(quick.size(), exact.size());
      ErrorSum sum;
      for (std::size_t k = 0; k < exact.size(); ++k) sum.add(quick[k], exact[k]);
      EXPECT_LT(sum.relative(), 0x1p-49) << testing::PrintToString(lengths);
    }
  }
}

// The weight of input j in output k, by the definition.
long double r2r_weight(r2r_kind kind, long double n, long double j, long double k) {
  constexpr long double pi = std::numbers::pi_v<long double>;
  const long double angle = 2 * pi * j * k / n, first = j == 0 ? 1 : 2, last = j == n - 1 ? 1 : 2;
  const std::array weights{2 * k <= n ? std::cos(angle) : std::sin(angle),
                           (2 * j == n ? 1 : first) * (2 * j <= n ? std::cos(angle) : std::sin(angle)),
                           std::cos(angle) + std::sin(angle),
                           std::min(first, last) * std::cos(pi * j * k / (n - 1)),
                           2 * std::cos(pi * (j + 0.5L) * k / n),
                           first * std::cos(pi * j * (k + 0.5L) / n),
                           2 * std::cos(pi * (j + 0.5L) * (k + 0.5L) / n),
                           2 * std::sin(pi * (j + 1) * (k + 1) / (n + 1)),
                           2 * std::sin(pi * (j + 0.5L) * (k + 1) / n),
                           last * std::sin(pi * (j + 1) * (k + 0.5L) / n),
                           2 * std::sin(pi * (j + 0.5L) * (k + 0.5L) / n)};
  return weights.at(static_cast<int>(kind));
}

TEST(Reference, RealToRealKindsAreTheirSums) {
  for (const r2r_kind kind : r2r_kinds) {
    for (const int n : {2, 3, 8, 13}) {
      const Values values = random_values(n, true);
      const Doubles input(values.begin(), values.end());
      const problem line{.kind = kind::real_to_real, .axes = {{n}}, .r2r_kinds = {kind}};
      const std::vector<Halves> output = reference_for_f64(line, input);
      for (int k = 0; k < n; ++k) {
        long double sum = 0;
        for (int j = 0; j < n; ++j) sum += input[j].real() * r2r_weight(kind, n, j, k);
        ASSERT_LT(std::abs(Value(output[k]) - sum), 3e-17L) << describe(line) << " " << k;
      }
    }
  }
}

TEST(Reference, RootsHaveTheirKnownValues) {
  EXPECT_LT(std::abs(root(1, 4) - Value(0, -1)), 1e-19L);
  EXPECT_LT(std::abs(root(11, 12) - Value(std::sqrt(0.75L), 0.5L)), 1e-19L);
}

TEST(Reference, BoundDependsOnPrecisionSizeAndFactors) {
  EXPECT_DOUBLE_EQ(error_bound(precision::f32, {256, 256}), 1.5 * 4 * 0x1p-24);
  EXPECT_DOUBLE_EQ(error_bound(precision::f64, {1}), 1.5 * std::sqrt(2) * 0x1p-53);
  EXPECT_DOUBLE_EQ(error_bound(precision::f64, {31}), 1.5 * std::sqrt(std::log2(31)) * 0x1p-53);
  EXPECT_DOUBLE_EQ(error_bound(precision::f64, {37, 2}), 3 * std::sqrt(std::log2(74)) * 0x1p-53);
}

// Checks a transform of length 2 with a gap in its output, followed by a fault.
std::string failure_with(const std::function<void(double* in, double* out, double* scratch)>& fault,
                         Position position = Position::aligned) {
  const auto run = [&](const Call& call) {
    const auto at = [&](std::ptrdiff_t offset) {
      return reinterpret_cast<double*>(call.block.data() + offset);
    };
    double *in = at(call.in), *out = at(call.out);
    for (const int part : {0, 1}) {
      out[part] = in[part] + in[2 + part];
      out[4 + part] = in[part] - in[2 + part];
    }
    fault(in, out, at(call.scratch));
  };
  return check(run, {precision::f64, kind::forward, {{2, 1, 2}}}, {position}, 16).failure;
}

TEST(Checker, FindsEachSortOfFault) {
  const auto finds = [](std::string_view start, auto fault) {
    return failure_with(fault).starts_with(start);
  };
  EXPECT_EQ(failure_with([](double*, double*, double* scratch) { scratch[0] = scratch[1] = 0; }), "");
  EXPECT_TRUE(finds("the error", [](double*, double* out, double*) { out[5] *= 1 + 1e-15; }));
  EXPECT_TRUE(finds("the error", [](double* in, double* out, double*) { out[0] += 0 * in[4]; }));
  EXPECT_TRUE(finds("the input", [](double* in, double*, double*) { in[3] = -in[3]; }));
  EXPECT_TRUE(finds("a guard", [](double*, double* out, double*) { out[2] = out[3]; }));
  EXPECT_TRUE(finds("a guard", [](double*, double* out, double*) { out[-1] = 0; }));
  EXPECT_TRUE(finds("a guard", [](double*, double*, double* scratch) { scratch[2] = 0; }));
}

TEST(Checker, ProtectsThePageNextToAnArray) {
  const auto read_input = [](int i, Position position) {
    return failure_with([=](volatile double* in, double*, double* scratch) { scratch[0] = in[i]; }, position);
  };
  EXPECT_EQ(read_input(0, Position::after_protected), "");
  EXPECT_EQ(read_input(3, Position::before_protected), "");
  EXPECT_DEATH(read_input(-1, Position::after_protected), "");
  EXPECT_DEATH(read_input(4, Position::before_protected), "");
}

TEST(RandomProblems, AreValidAndOfEveryRank) {
  Random random(1);
  std::set<std::size_t> ranks;
  for (int i = 0; i < 20000; ++i) {
    const problem problem =
        i % 2 == 0 ? random_regular_problem(random, 30000) : random_irregular_problem(random, 5000);
    ASSERT_NO_THROW(validate(problem)) << describe(problem);
    ranks.insert(problem.axes.size());
  }
  EXPECT_EQ(ranks.size(), max_rank);
}

}  // namespace
}  // namespace anyfft::verify
