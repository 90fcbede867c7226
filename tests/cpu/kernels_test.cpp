// Every kernel of every instruction set that this CPU has, whether or not the cost model favours it.
#include <gtest/gtest.h>

#include <anyfft/anyfft.hpp>

#include "cpu/choices.hpp"
#include "cpu/kernels/available.hpp"
#include "cpu/line_planner.hpp"
#include "cpu/lines/line.hpp"
#include "support/expect.hpp"
#include "verify/problems.hpp"

namespace anyfft::verify {
namespace {

using namespace detail::cpu;

// Scaled, in both directions, in and out of place.
void expect_right(const LineRecipe& recipe, bool real = false, std::int64_t count = 1) {
  const Bytes real_bytes = recipe.kernels->real_bytes();
  for (const bool backward : {false, true}) {
    for (const placement where : placements) {
      problem request = dense(real_bytes == 4 ? precision::f32 : precision::f64,
                              kinds[(real ? 2 : 0) + (backward ? 1 : 0)], {recipe.length}, count, where);
      request.scale = -0.3;
      const detail::Problem problem = detail::validated(request);
      const axis batch = count > 1 ? problem.batch[0] : axis{};
      Tables tables(2 * real_bytes);
      const auto line = make_line(
          recipe,
          {.backward = backward, .scale = request.scale, .in_place = problem.in_place, .cold = count > 1},
          tables);
      const Block scratch = allocate_block(line->scratch_bytes());
      const auto run = [&](const Call& call) {
        auto* const block = reinterpret_cast<Byte*>(call.block.data());
        line->run_many(block + call.in, block + call.out, scratch.get(), count, batch.in_stride * real_bytes,
                       batch.out_stride * real_bytes);
      };
      EXPECT_TRUE(passes(check(run, request, {Position::before_protected})))
          << recipe.kernels->name << ' ' << detail::cpu::describe(recipe);
    }
  }
}

template <class Visit>
void for_each_table(const Visit& visit) {
  for (const precision each : precisions) {
    for (const Kernels& kernels : available_kernels(each)) visit(kernels);
  }
}

LineRecipe mixed_radix(const Kernels& kernels, int first, const std::vector<int>& rest) {
  const ColumnRecipe columns{&kernels, rest};
  return {Method::mixed_radix, first * columns.length(), &kernels, first, columns};
}

TEST(Kernels, EveryWholeOneInARealLine) {
  for_each_table([](const Kernels& kernels) {
    for (const WholeKernel& each : kernels.whole) {
      LineRecipe half = mixed_radix(kernels, each.first_radix, {each.second_radix});
      half.method = Method::whole;
      expect_right(
          {.method = Method::real_half, .length = 2 * half.length, .kernels = &kernels, .parts = {half}},
          true, 3);
    }
  });
}

TEST(Kernels, EveryRadixInEveryRole) {
  for_each_table([](const Kernels& kernels) {
    for (int radix = 2; radix <= max_radix; ++radix) {
      if (radix >= kernels.lanes) expect_right(mixed_radix(kernels, radix, {9}));
      expect_right(mixed_radix(kernels, 9, {radix, radix < 4 ? 4 * radix : radix}));
    }
  });
}

TEST(Kernels, EveryDirectLength) {
  for_each_table([](const Kernels& kernels) {
    for (int length = 1; length <= max_radix; ++length) {
      expect_right({Method::direct, length, &kernels}, false, 2);
      if (kernels.single_real_forward[length] != nullptr)
        expect_right({Method::real_direct, length, &kernels}, true, 2);
      if (kernels.direct[length] != nullptr) {
        expect_right({.method = Method::direct, .length = length, .kernels = &kernels, .in_lanes = true},
                     false, 2 * kernels.lanes + 1);
      }
    }
  });
}

TEST(Kernels, EveryWholeLength) {
  for_each_table([](const Kernels& kernels) {
    ASSERT_FALSE(kernels.whole.empty());
    for (const WholeKernel& whole : kernels.whole) {
      LineRecipe recipe = mixed_radix(kernels, whole.first_radix, {whole.second_radix});
      recipe.method = Method::whole;
      for (const int count : {1, 3}) expect_right(recipe, false, count);
    }
  });
}

// Odd and even sides, a last block of the turn narrower than a vector, ragged strips, and a middle sweep of
// no, one and two passes.
TEST(Kernels, FourStepOfEveryShape) {
  for_each_table([](const Kernels& kernels) {
    using Sides = std::vector<std::vector<int>>;
    const Sides heights{{4, 4}, {3, 7}, {5, 13}, {10, 13}, {5, 27}};
    const Sides widths{{4, 4}, {3, 7}, {2, 3, 3}, {19}}, middles{{}, {3}, {2, 2}, {3, 3}};
    for (const std::vector<int>& first : heights) {
      for (const std::vector<int>& second : widths) {
        for (const std::vector<int>& middle : middles) {
          const ColumnRecipe down{&kernels, first, cache_line}, across{&kernels, second, 2 * cache_line};
          const ColumnRecipe layers{&kernels, middle, cache_line};
          const std::int64_t length = down.length() * layers.length() * across.length();
          const bool odd = length % 2 != 0;
          if (!odd && !middle.empty() && down.length() > 65) continue;  // The slowest, and nothing new.
          LineRecipe recipe{Method::four_step, length, &kernels, 0, down, across, {}, 0, layers};
          expect_right(recipe);
          recipe.method = Method::real_four_step;
          if (odd) expect_right(recipe, true);
        }
      }
    }
  });
}

TEST(Kernels, EveryMethodForLargePrimes) {
  for_each_table([](const Kernels& kernels) {
    const LineRecipe rader{Method::rader, 109, &kernels, 0, {}, {}, {mixed_radix(kernels, 12, {9})}};
    const LineRecipe tight{Method::bluestein, 41, &kernels, 0, {}, {}, {mixed_radix(kernels, 9, {9})}};
    expect_right(rader);
    expect_right(tight);
    expect_right({Method::factored, 109 * 21, &kernels, 0, {&kernels, {21}, cache_line}, {}, {rader}});
    expect_right({Method::factored, 41 * 6, &kernels, 0, {&kernels, {2, 3}, cache_line}, {}, {tight}});
  });
}

// Or else a plan, and its bits, would depend on the plans before it.
TEST(Planner, RemembersEachChoiceUnderItsOwnKeyAlone) {
  Choices choices;
  int made = 0;
  const auto expect_its_own = [&](std::uint64_t key) {
    const Choice own{static_cast<float>(key), static_cast<int>(key % max_radix) + 1};
    const Choice found = choices.find_or_make(key, [&] {
      ++made;
      return own;
    });
    EXPECT_EQ(found.cycles, own.cycles);
    EXPECT_EQ(found.radix, own.radix);
  };
  expect_its_own(31);
  expect_its_own(31);
  EXPECT_EQ(made, 1);
  for (std::uint64_t key = 1; key < 10000; ++key) {
    for (const int bit : {0, 26, 32, 40}) expect_its_own(key + (std::uint64_t{1} << bit));
  }
}

// No length falls back on a quadratic method: the modelled work per N log N stays within a small factor.
TEST(Planner, WorkGrowsAsNLogN) {
  Random random(7);
  for (int trial = 0; trial < 300; ++trial) {
    const std::int64_t length = random.log_uniform(64, std::int64_t{1} << 34);
    const std::vector<Kernels>& available = available_kernels(precision::f64);
    const LineRecipe recipe = LinePlanner(available).complex_line(length, 1);
    const auto n = static_cast<double>(length);
    EXPECT_LT(recipe.cycles, 20 * n * std::log2(n)) << detail::cpu::describe(recipe);
  }
}

}  // namespace
}  // namespace anyfft::verify
