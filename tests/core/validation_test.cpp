// Bad input names its parameter and leaves the data alone.
#include <anyfft/anyfft.hpp>
#include <bit>
#include <limits>

#include "core/factors.hpp"
#include "os/os.hpp"
#include "support/expect.hpp"
#include "verify/problems.hpp"

namespace anyfft::verify {
namespace {

constexpr std::int64_t two_to(int power) { return std::int64_t{1} << power; }

// validate() and every engine must agree, with or without a GPU.
void expect_refused(std::string_view parameter, const problem& problem) {
  SCOPED_TRACE(parameter);
  EXPECT_TRUE(refuses(parameter, [&] { validate(problem); }));
  for (const engine engine : {engine::cpu, engine::cuda}) {
    EXPECT_TRUE(refuses(parameter, [&] { return plan(problem, {engine}); }));
  }
}

TEST(BadProblem, RankAndLengths) {
  expect_refused("axes", {});
  expect_refused("axes", {.axes = std::vector<axis>(max_rank + 1, {1})});
  for (const std::int64_t length : {std::int64_t{0}, std::int64_t{-1}, INT64_MIN, INT64_MAX}) {
    expect_refused("axes[0].length", {.axes = {{length}}});
    expect_refused("axes[1].length", {.axes = {{4}, {length}}});
    expect_refused("batch[1].length", {.axes = {{4}}, .batch = {{2}, {length}}});
    EXPECT_TRUE(refuses("axes[1].length", [&] { dense(precision::f32, kind::forward, {4, length}); }));
    EXPECT_TRUE(refuses("count", [&] { dense(precision::f32, kind::forward, {4}, length); }));
  }
  expect_refused("axes[1].length", {.axes = {{two_to(32)}, {two_to(32)}}});
  expect_refused("batch[0].length", {.axes = {{two_to(20)}, {two_to(20)}}, .batch = {{two_to(24)}}});
}

TEST(BadProblem, IndicesThatOverflow) {
  for (const std::int64_t huge : {two_to(60), -two_to(60), INT64_MAX, INT64_MIN}) {
    expect_refused("axes[0].in_stride", {.axes = {{2, huge, 1}}});
    expect_refused("batch[0].out_stride", {.axes = {{2}}, .batch = {{3, 2, huge}}});
    expect_refused("in_offset", {.axes = {{2}}, .in_offset = huge});
    expect_refused("out_offset", {.axes = {{2}}, .out_offset = huge});
  }
  expect_refused("axes[0].out_stride", {.axes = {{two_to(30), 1, two_to(34)}}});
  expect_refused("axes[1].in_stride", {.axes = {{2, two_to(58), 2}, {2, -two_to(58), 1}}});
}

TEST(BadProblem, OutputThatOverlapsItself) {
  expect_refused("axes[0].out_stride", {.axes = {{2, 1, 0}}});
  expect_refused("axes[1].out_stride", {.axes = {{4}, {4}}});
  expect_refused("batch[0].out_stride", {.axes = {{8}}, .batch = {{2, 8, 7}}});
  expect_refused("batch[0].out_stride", {.axes = {{8}}, .batch = {{2, 8, -7}}});
  expect_refused("batch[0].out_stride", {.kind = kind::real_forward, .axes = {{8}}, .batch = {{2, 8, 4}}});
  expect_refused("batch[0].out_stride",
                 {.kind = kind::real_backward, .axes = {{400}}, .batch = {{2, 201, 160}}});
  EXPECT_NO_THROW(validate({.kind = kind::real_forward, .axes = {{8}}, .batch = {{2, 0, 5}}}));
}

TEST(BadProblem, EnumsScaleAndStorage) {
  expect_refused("precision", {.precision = precision{2}, .axes = {{4}}});
  expect_refused("kind", {.kind = kind{-1}, .axes = {{4}}});
  expect_refused("placement", {.axes = {{4}}, .placement = placement{2}});
  expect_refused("storage", {.axes = {{4}}, .storage = storage{7}});
  expect_refused("storage", {.kind = kind::real_forward,
                             .axes = {{4}},
                             .placement = placement::in_place,
                             .storage = storage::split});
  expect_refused("scale", {.axes = {{4}}, .scale = std::numeric_limits<double>::quiet_NaN()});
  expect_refused("scale", {.axes = {{4}}, .scale = -std::numeric_limits<double>::infinity()});
  expect_refused("scale", {.precision = precision::f32, .axes = {{4}}, .scale = 1e39});
}

TEST(BadProblem, RealToRealKinds) {
  const auto with_kinds = [](std::vector<r2r_kind> kinds) {
    return problem{.kind = kind::real_to_real, .axes = {{4}, {1}}, .r2r_kinds = std::move(kinds)};
  };
  EXPECT_NO_THROW(validate(with_kinds({r2r_kind::dct1, r2r_kind::dst1})));
  expect_refused("axes[1].length", with_kinds({r2r_kind::dct1}));
  expect_refused("r2r_kinds[1]", with_kinds({r2r_kind::dht, r2r_kind{11}}));
  expect_refused("r2r_kinds[0]", with_kinds({r2r_kind{-1}}));
  expect_refused("r2r_kinds", with_kinds({}));
  expect_refused("r2r_kinds", with_kinds(std::vector(3, r2r_kind::dct2)));
  expect_refused("r2r_kinds", {.axes = {{4}}, .r2r_kinds = {r2r_kind::dct2}});
  problem parts = with_kinds({r2r_kind::dct2});
  parts.storage = storage::split;
  expect_refused("storage", parts);
}

TEST(BadProblem, TooLittleMemory) {
  // A power of two, a prime, twice a prime, and a product of two primes.
  for (const std::int64_t n :
       {two_to(50), two_to(50) - 27, 2 * (two_to(40) - 87), (two_to(25) - 39) * (two_to(25) - 49)}) {
    for (const kind kind : kinds) {
      EXPECT_TRUE(refuses(
          "axes", [&] { return plan(dense(precision::f64, kind, {n})); }, errc::out_of_memory))
          << n;
    }
  }
}

TEST(BadProblem, ScratchThatLeavesNoRoomForTheData) {
  // In place, the scratch is as large as the data, which takes over half of the memory.
  const auto n = static_cast<std::int64_t>(std::bit_floor(detail::os::memory_bytes() / 16));
  const problem request = dense(precision::f64, kind::forward, {n}, 1, placement::in_place);
  EXPECT_TRUE(refuses("axes", [&] { return plan(request); }, errc::out_of_memory));
}

TEST(BadProblem, ConvolutionWhosePiecesFitOnlyOneByOne) {
  // Bluestein's method takes seven times the data, in blocks of up to five times.
  auto n = static_cast<std::int64_t>(detail::os::memory_bytes() / 16 / 6);
  while (detail::prime_factors(n).size() != 1 || detail::is_smooth(n - 1)) ++n;
  for (const bool external : {false, true}) {
    const auto make = [&] { return plan({.axes = {{n}}}, {.external_scratch = external}); };
    EXPECT_TRUE(refuses("axes", make, errc::out_of_memory));
  }
}

TEST(BadProblem, ArraysBeyondAnyAddressSpace) {
  const auto is_refused = [](std::string_view parameter, const problem& request) {
    return refuses(parameter, [&] { return plan(request); }, errc::out_of_memory);
  };
  EXPECT_TRUE(is_refused("axes", {.axes = {{2, two_to(58), 1}}}));
  EXPECT_TRUE(is_refused("axes", dense(precision::f64, kind::real_backward, {1 << 19, 1 << 19, 1 << 20})));
  EXPECT_TRUE(is_refused("batch", interleaved(precision::f64, kind::forward, 1, two_to(59) - 1)));
  EXPECT_TRUE(is_refused(
      "batch", {.axes = {{1}}, .batch = {{two_to(59) - 1, -1, 1}}, .placement = placement::in_place}));
  EXPECT_NO_THROW(plan(dense(precision::f64, kind::forward, {64}, two_to(46))));
}

template <class Plan>
constexpr bool takes_a_bare_pair =
    requires(Plan plan, float* re, float* im) { plan.execute(split{re, im}, {re, im}); };
static_assert(!takes_a_bare_pair<plan>);

TEST(BadOptions, AreNamed) {
  const problem good{.axes = {{4}}};
  EXPECT_TRUE(refuses("threads", [&] { return plan(good, {.threads = -1}); }));
  EXPECT_TRUE(refuses("device", [&] { return plan(good, {.device = -2}); }));
  EXPECT_TRUE(refuses("engine", [&] { return plan(good, {engine{9}}); }));
}

TEST(Error, SplitsItsMessage) {
  const error refusal(errc::unsupported, "axes[1].length", "is odd: 3");
  EXPECT_STREQ(refusal.what(), "anyfft: axes[1].length: is odd: 3");
  EXPECT_EQ(refusal.parameter(), "axes[1].length");
  EXPECT_EQ(refusal.reason(), "is odd: 3");
  EXPECT_EQ(refusal.code(), errc::unsupported);
}

class BadCall : public testing::Test {
 protected:
  using Complex = std::complex<double>;
  static constexpr int n = 1009;

  template <class... Arguments>
  void expect_refused(std::string_view parameter, const plan& plan, const Arguments&... arguments) {
    EXPECT_TRUE(refuses(parameter, [&] { plan.execute(arguments...); }));
    EXPECT_TRUE(data == std::vector<Complex>(2 * n, {1, 2})) << parameter;
  }

  std::vector<Complex> data = std::vector<Complex>(2 * n, {1, 2});
  Complex *in = data.data(), *out = in + n;
  double* reals = reinterpret_cast<double*>(in);
  plan apart{problem{.axes = {{n}}}};
};

TEST_F(BadCall, NullAndMisalignedPointers) {
  Complex* const null = nullptr;
  expect_refused("in", apart, null, out);
  expect_refused("out", apart, in, null);
  expect_refused("in", apart, static_cast<void*>(reinterpret_cast<char*>(in) + 4), out);
  expect_refused("out", apart, in, static_cast<void*>(reinterpret_cast<char*>(out) + 1));
}

TEST_F(BadCall, WrongElementTypes) {
  expect_refused("in", apart, reals, out);
  expect_refused("out", apart, in, reinterpret_cast<std::complex<float>*>(out));
  expect_refused("in", apart, split{reals, reals + n}, out);
  expect_refused("in", plan({.kind = kind::real_forward, .axes = {{n}}}), in, out);
  expect_refused("in", plan({.axes = {{n}}, .storage = storage::split}), in, out);
}

TEST_F(BadCall, WrongPlacement) {
  expect_refused("placement", apart, in);
  expect_refused("placement", apart, in, in);
  expect_refused("placement", apart, in, out - 1);
  expect_refused("placement", apart, out - 1, in);
  expect_refused("placement", plan({.axes = {{n}}, .placement = placement::in_place}), in, out);
}

TEST_F(BadCall, SplitArraysThatAreMissingOrShared) {
  const plan parts({.axes = {{n}}, .storage = storage::split});
  const split source{reals, reals + n};
  expect_refused("out", parts, source, split<double>{reals + 2 * n, nullptr});
  expect_refused("out", parts, source, split{reals + 2 * n, reals + 2 * n});
  expect_refused("placement", parts, source, split{reals + 2 * n, reals + n});
}

TEST_F(BadCall, MissingScratch) {
  const plan hungry({.axes = {{100003}}}, {.external_scratch = true});
  ASSERT_GT(hungry.scratch_bytes(), 0);
  std::vector<Complex> source(100003, 1), result(100003, 2);
  EXPECT_TRUE(refuses("scratch", [&] { hungry.execute(source.data(), result.data()); }));
  EXPECT_TRUE(result == std::vector<Complex>(100003, 2));
}

}  // namespace
}  // namespace anyfft::verify
