// The conformance tests on the CPU engine, and those that need host memory. ANYFFT_ISA caps the instruction
// set.
#include <cmath>
#include <cstdlib>
#include <future>
#include <iostream>
#include <limits>

#include "conformance/conformance.hpp"

namespace anyfft::verify {

const Target& target() {
  static const Target host;
  return host;
}

namespace {

constexpr std::array fences{Position::after_protected, Position::before_protected};

TEST(ProtectedPages, AroundPackedRealRows) {
  EXPECT_TRUE(
      is_right(dense(precision::f32, kind::real_forward, {16384}, 488), {Position::before_protected}));
}

TEST(ProtectedPages, AroundEachSortOfLength) {
  for_each_transform([](precision precision, kind kind) {
    for (const std::int64_t n :
         {7, 8, 15, 17, 30, 37, 48, 50, 75, 127, 250, 360, 1009, 1024, 3125, 4106, 39366}) {
      for (const Position position : fences) {
        ASSERT_TRUE(is_right(dense(precision, kind, {n}), {position, true}));
        if (n > 360) continue;
        ASSERT_TRUE(is_right(dense(precision, kind, {n}, 19), {position, true}));
        ASSERT_TRUE(is_right(interleaved(precision, kind, n, 19), {position, true}));
      }
    }
  });
}

TEST(ProtectedPages, AroundRandomLayouts) {
  Random random(4096 + GTEST_FLAG_GET(random_seed));
  for (int i = 0; i < 400; ++i) {
    const problem problem =
        i % 4 < 2 ? random_regular_problem(random, 10000) : random_irregular_problem(random, 5000);
    ASSERT_TRUE(is_right(problem, {fences.at(i % 2), true}));
  }
}

TEST(ProtectedPages, AroundRealToRealLayouts) {
  Random random(512 + GTEST_FLAG_GET(random_seed));
  for (int i = 0; i < 200; ++i)
    ASSERT_TRUE(is_right(random_r2r_problem(random, 2000), {fences.at(i % 2), true}));
}

// Beyond the range that the manual promises. The differences of two bins must not overflow.
TEST(Range, OneRealAboveHalfTheLargestNumber) {
  const auto expect_finite = []<class Real>(precision precision, Real large) {
    for (int place = 0; place < 8; ++place) {
      std::vector<Real> reals(10);
      reals[place] = large;
      execute_on_target(dense(precision, kind::real_forward, {8}, 1, placement::in_place), reals, 0);
      for (int k = 0; k < 5; ++k)
        EXPECT_NEAR(std::hypot(reals[2 * k] / large, reals[2 * k + 1] / large), 1, 1e-6) << place;
    }
  };
  expect_finite(precision::f32, 0.6F * std::numeric_limits<float>::max());
  expect_finite(precision::f64, 0.6 * std::numeric_limits<double>::max());
}

void on_four_threads(const std::function<void(int)>& work) {
  std::array<std::future<void>, 4> threads;
  for (int i = 0; i < 4; ++i) threads.at(i) = std::async(std::launch::async, work, i);
  for (auto& thread : threads) thread.get();
}

TEST(Concurrency, ThreadsMakeAndRunTheirOwnPlans) {
  on_four_threads([](int thread) {
    Random random(thread);
    for (int i = 0; i < 40; ++i) {
      ASSERT_TRUE(is_right(dense(precisions.at(i % 2), kind::real_forward, {random.between(1000, 2000)})));
    }
  });
}

TEST(Concurrency, ThreadsShareOnePlan) {
  for (const problem& problem : {dense(precision::f64, kind::real_backward, {1009}),
                                 dense(precision::f32, kind::forward, {300, 400})}) {
    const plan shared(problem);
    // Repeated, so that the threads spend their time in the plan and not in the reference.
    const auto run = [&](const Call& call) {
      for (int i = 0; i < 50; ++i) execute(shared, call, call.block.data());
    };
    on_four_threads([&](int thread) { EXPECT_TRUE(passes(check(run, problem, {.seed = 10U + thread}))); });
  }
}

bool machine_has(std::string_view isa) {
#if defined(__x86_64__)
  if (isa == "avx512") return __builtin_cpu_supports("x86-64-v4");
  if (isa == "avx2") return __builtin_cpu_supports("x86-64-v3");
#elif defined(__aarch64__)
  if (isa == "neon") return true;
#endif
  return isa == "baseline";
}

}  // namespace
}  // namespace anyfft::verify

int main(int argc, char** argv) try {
  testing::InitGoogleTest(&argc, argv);
  if (const char* isa = std::getenv("ANYFFT_ISA")) {
    constexpr int skipped = 77;
    if (!anyfft::verify::machine_has(isa)) {
      std::cout << "This machine does not have " << isa << ".\n";
      return skipped;
    }
    const anyfft::plan plan(anyfft::dense(anyfft::precision::f64, anyfft::kind::forward, {64}));
    if (!plan.recipe().starts_with(isa)) {
      std::cout << "ANYFFT_ISA is " << isa << ", but the recipe is " << plan.recipe() << ".\n";
      return EXIT_FAILURE;
    }
  }
  return RUN_ALL_TESTS();
} catch (const std::exception& failure) {
  std::cout << failure.what() << '\n';
  return EXIT_FAILURE;
}
