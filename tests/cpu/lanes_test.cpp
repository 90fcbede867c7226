// Steps with a line or a tile in each lane, by the kernels of every instruction set that this CPU has,
// whether or not the cost model favours them.
#include <gtest/gtest.h>

#include <anyfft/anyfft.hpp>

#include "core/lowering.hpp"
#include "cpu/arithmetic.hpp"
#include "cpu/kernels/available.hpp"
#include "cpu/stages.hpp"
#include "support/expect.hpp"
#include "verify/problems.hpp"

namespace anyfft::verify {
namespace {

using namespace detail::cpu;

void expect_right_in_lanes(const Kernels& kernels, problem request) {
  request.scale = -0.3;
  const detail::Problem problem = detail::validated(request);
  const Bytes real = kernels.real_bytes();
  const Recipe recipe = arithmetic_in_lanes(detail::lower(problem).steps, problem.scale, kernels);
  Tables tables(2 * real);
  const auto stage = make_stage(recipe, real, tables);
  const Block scratch = allocate_block(stage->scratch_bytes());
  const auto run = [&](const Call& call) {
    auto* const block = reinterpret_cast<Byte*>(call.block.data());
    stage->run({block + call.in, block + call.out, problem.split ? call.in_imag - call.in : real,
                problem.split ? call.out_imag - call.out : real},
               scratch.get());
  };
  EXPECT_TRUE(passes(check(run, request, {Position::before_protected})))
      << kernels.name << ' ' << detail::cpu::describe(recipe);
}

template <class Visit>
void for_each_table_and_kind(const Visit& visit) {
  for (const precision precision : precisions) {
    for (const Kernels& kernels : available_kernels(precision)) {
      for (const kind each : kinds) visit(kernels, precision, each);
    }
  }
}

// Every butterfly of reals, and then each method for large primes, alone and as a part of the others.
TEST(Lanes, EveryMethod) {
  std::vector<std::int64_t> lengths{37, 45, 47, 74, 75, 94, 111, 128, 141, 148, 625, 37 * 41};
  for (int length = 2; length <= max_radix + 2; ++length) lengths.push_back(length);
  Random random(3);
  for_each_table_and_kind([&](const Kernels& kernels, precision precision, kind kind) {
    for (const std::int64_t length : lengths) {
      const std::int64_t count = random.between(2, length < 100 ? 5 * kernels.lanes : 5);
      expect_right_in_lanes(kernels, random.one_in(2) ? interleaved(precision, kind, length, count)
                                                      : dense(precision, kind, {length}, count,
                                                              placements.at(random.between(0, 1))));
    }
  });
}

// Out of place, the last bundle overlaps the one before. In place it is partly empty.
TEST(Lanes, WholeBundlesAndARemainder) {
  for_each_table_and_kind([](const Kernels& kernels, precision precision, kind kind) {
    for (const std::int64_t count : {256, 301}) {
      expect_right_in_lanes(kernels, interleaved(precision, kind, 36, count));
      for (const placement where : placements)
        expect_right_in_lanes(kernels, dense(precision, kind, {15}, count, where));
    }
  });
}

TEST(Lanes, WovenOnOneSideAndContiguousOnTheOther) {
  for_each_table_and_kind([](const Kernels& kernels, precision precision, kind kind) {
    for (const std::int64_t length : {2, 5, 12}) {
      const problem woven = interleaved(precision, kind, length, 3),
                    rows = dense(precision, kind, {length}, 3);
      for (const auto& [in, out] : {std::pair{woven, rows}, {rows, woven}}) {
        problem request = in;
        request.axes[0].out_stride = out.axes[0].out_stride;
        request.batch[0].out_stride = out.batch[0].out_stride;
        expect_right_in_lanes(kernels, request);
      }
    }
  });
}

TEST(Lanes, SplitStorage) {
  for_each_table_and_kind([](const Kernels& kernels, precision precision, kind kind) {
    if (kind != kind::forward && kind != kind::backward) return;
    for (problem request : {interleaved(precision, kind, 24, 37), dense(precision, kind, {24}, 37)}) {
      request.storage = storage::split;
      expect_right_in_lanes(kernels, request);
    }
  });
}

TEST(Lanes, Tiles) {
  using Lengths = std::vector<std::int64_t>;
  for_each_table_and_kind([](const Kernels& kernels, precision precision, kind kind) {
    for (const Lengths& lengths : {Lengths{4, 4}, {7, 5}, {3, 36}, {37, 2}, {2, 3, 6}}) {
      for (const placement where : placements)
        expect_right_in_lanes(kernels, dense(precision, kind, lengths, 19, where));
    }
  });
}

}  // namespace
}  // namespace anyfft::verify
