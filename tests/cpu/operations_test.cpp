// Each load and store alone, against its definition in core/step.hpp, with shapes that no lowering has yet.
#include <gtest/gtest.h>

#include <algorithm>
#include <complex>
#include <cstring>
#include <numbers>
#include <numeric>

#include "core/lowering.hpp"
#include "cpu/arithmetic.hpp"
#include "cpu/kernels/available.hpp"
#include "cpu/operations/operation.hpp"
#include "cpu/stages.hpp"
#include "support/expect.hpp"
#include "verify/problems.hpp"

namespace anyfft::verify {
namespace {

using namespace detail;
using namespace detail::cpu;

constexpr float untouched = 99;
constexpr std::int64_t lines = 3;

std::vector<float> random_lines(Random& random, std::int64_t reals) {
  std::vector<float> data(lines * reals);
  for (float& each : data) each = static_cast<float>(random.real());
  return data;
}

// Runs a load or a store on a few dense lines of floats, shared among threads.
template <class LoadOrStore>
std::vector<float> applied(const LoadOrStore& operation, std::int64_t points, bool complex,
                           const std::vector<float>& source, std::int64_t target_reals) {
  Tables tables(sizeof(std::complex<float>));
  std::vector<float> target(lines * target_reals, untouched);
  make_operation(operation, {available_kernels(precision::f32)[0], points, complex, 3}, tables)
      ->run({reinterpret_cast<const Byte*>(source.data()), reinterpret_cast<Byte*>(target.data()), lines,
             std::ssize(source) / lines * 4, target_reals * 4});
  return target;
}

// Calls visit(index among the reals of the points, position, factor) for each real of each line.
template <class Visit>
void for_each_real(const std::vector<Segment>& segments, bool complex, std::int64_t points,
                   std::int64_t positions, const Visit& visit) {
  for (std::int64_t line = 0; line < lines; ++line) {
    for (const Segment& each : segments) {
      for (std::int64_t i = 0; i < each.count; ++i) {
        visit((line * points + each.first_point + i) * (complex ? 2 : 1) + (each.part == Part::imag ? 1 : 0),
              line * positions + each.first_position + i * each.position_step,
              static_cast<float>(each.factor));
      }
    }
  }
}

// `count` reals of a line, from its `lowest` position up, in either direction.
Segment random_segment(Random& random, Part part, std::int64_t first_point, std::int64_t count,
                       std::int64_t lowest, std::int64_t step) {
  const bool falling = random.one_in(2);
  return {part,
          first_point,
          count,
          falling ? lowest + (count - 1) * step : lowest,
          falling ? -step : step,
          random.real()};
}

TEST(Operations, GatherTakesAnySegmentsAndZerosTheRest) {
  Random random(1);
  for (int trial = 0; trial < 300; ++trial) {
    const std::int64_t points = random.log_uniform(1, 400), positions = 3 * points;
    const bool complex = random.one_in(2);
    Gather gather;
    for (const Part part : {Part::real, Part::imag}) {
      for (std::int64_t next = 0, count = 0; next < points && (complex || part == Part::real);
           next += count) {
        count = random.between(1, points - next);
        const std::int64_t step = random.pick({0, 1, 1, 2, 2, 3});
        const std::int64_t lowest = random.pick({std::int64_t{0}, positions - 1 - (count - 1) * step});
        if (!random.one_in(4))
          gather.segments.push_back(random_segment(random, part, next, count, lowest, step));
      }
    }
    const std::vector<float> source = random_lines(random, positions);
    std::vector<float> expected(lines * points * (complex ? 2 : 1));
    for_each_real(gather.segments, complex, points, positions,
                  [&](std::int64_t real, std::int64_t position, float factor) {
                    expected[real] = source[position] * factor;
                  });
    ASSERT_EQ(applied(gather, points, complex, source, std::ssize(expected) / lines), expected) << trial;
  }
}

TEST(Operations, ScatterTakesAnySegments) {
  Random random(2);
  for (int trial = 0; trial < 300; ++trial) {
    const std::int64_t positions = random.log_uniform(1, 400), points = positions,
                       step = random.between(1, 3);
    const bool complex = random.one_in(2);
    Scatter scatter;
    for (std::int64_t phase = 0; phase < step; ++phase) {
      for (std::int64_t next = phase, count = 0; next < positions; next += count * step) {
        count = random.between(1, ceil_div(positions - next, step));
        const Part part = complex && random.one_in(2) ? Part::imag : Part::real;
        scatter.segments.push_back(
            random_segment(random, part, random.between(0, points - count), count, next, step));
      }
    }
    const std::vector<float> source = random_lines(random, points * (complex ? 2 : 1));
    std::vector<float> expected(lines * positions);
    for_each_real(scatter.segments, complex, points, positions,
                  [&](std::int64_t real, std::int64_t position, float factor) {
                    expected[position] = source[real] * factor;
                  });
    ASSERT_EQ(applied(scatter, points, complex, source, positions), expected) << trial;
  }
}

TEST(Operations, MultiplyTurnsEachPoint) {
  constexpr std::int64_t points = 203;
  const Multiply multiply{.factor = {1, -2}, .order = 77, .first_power = 5, .power_step = -3};
  Random random(3);
  const std::vector<float> source = random_lines(random, 2 * points);
  const std::vector<float> target = applied(multiply, points, true, source, 2 * points);
  for (std::int64_t i = 0; i < lines * points; ++i) {
    const double angle = -2 * std::numbers::pi * static_cast<double>(5 - 3 * (i % points)) / 77;
    const auto expected =
        std::complex<double>(source[2 * i], source[2 * i + 1]) * multiply.factor * std::polar(1.0, angle);
    EXPECT_LT(std::abs(std::complex<double>(target[2 * i], target[2 * i + 1]) - expected), 1e-6) << i;
  }
}

TEST(Operations, TranspositionTakesEveryShape) {
  for (std::int64_t rows = 2; rows <= 35; ++rows) {
    for (const std::int64_t columns : {2, 3, 4, 7, 8, 13, 16, 35}) {
      std::vector<float> source(rows * columns), target(source.size());
      std::iota(source.begin(), source.end(), 1.0F);
      operation_kernels(8).transpose({reinterpret_cast<const Byte*>(source.data()),
                                      reinterpret_cast<Byte*>(target.data()), rows, 4 * columns, 4 * rows},
                                     columns);
      for (std::int64_t i = 0; i < rows * columns; ++i)
        ASSERT_EQ(target[i % columns * rows + i / columns], source[i]) << rows << " x " << columns;
    }
  }
}

// The example of docs/architecture.md.
struct Rotate {
  static constexpr std::string_view name = "rotate";
  std::int64_t by = 0;
};

class RotateOperation final : public Operation {
 public:
  RotateOperation(const Rotate& rotate, const OperationSetting& setting)
      : head_(rotate.by * setting.point_bytes()),
        tail_((setting.points - rotate.by) * setting.point_bytes()) {}

  void run(const Bunch& bunch) const override {
    for (std::int64_t line = 0; line < bunch.count; ++line) {
      std::memcpy(bunch.target_line(line), bunch.source_line(line) + head_, tail_);
      std::memcpy(bunch.target_line(line) + tail_, bunch.source_line(line), head_);
    }
  }

 private:
  Bytes head_, tail_;
};

std::unique_ptr<Operation> make_operation(const Rotate& rotate, const OperationSetting& setting,
                                          Tables& /*tables*/) {
  return std::make_unique<RotateOperation>(rotate, setting);
}

TEST(Operations, TheManualsExampleRotates) {
  const std::vector<float> source{1, 2, 3, 4, 5, 6, 7, 8, 9};
  EXPECT_EQ(applied(Rotate{1}, 3, false, source, 3), (std::vector<float>{2, 3, 1, 5, 6, 4, 8, 9, 7}))
      << Rotate::name;
}

// Checks the one step of a problem, with these loads and stores, against the problem's reference.
// That knows nothing of them, so they must cancel or amount to the problem's scale.
testing::AssertionResult is_right_with(const problem& request, const std::vector<Load>& loads,
                                       const std::vector<Store>& stores) {
  Lowered lowered = lower(validated(request));
  Step& step = lowered.steps.at(0);
  step.loads = loads;
  step.stores = stores;
  Recipe recipe = choose_arithmetic(lowered.steps, 1, available_kernels(precision::f64)).at(0);
  set_loops(recipe, step);
  Tables tables(sizeof(std::complex<double>));
  const auto stage = make_stage(recipe, sizeof(double), tables);
  const Block scratch = allocate_block(stage->scratch_bytes());
  const auto run = [&](const Call& call) {
    auto* const block = reinterpret_cast<Byte*>(call.block.data());
    stage->run({block + call.in, block + call.out, call.in_imag - call.in, call.out_imag - call.out},
               scratch.get());
  };
  return passes(check(run, request));
}

TEST(Operations, RunInAnyNumberOnEitherSideOfAnyLayout) {
  const Multiply twice{.factor = 2}, turn{.order = 7, .power_step = 1},
      turn_back{.order = 7, .power_step = -1};
  problem split = interleaved(precision::f64, kind::backward, 60, 19);
  split.storage = storage::split;
  for (problem request : {dense(precision::f64, kind::forward, {48}, 19, placement::in_place),
                          interleaved(precision::f64, kind::forward, 12, 19), split}) {
    request.scale = 2;
    EXPECT_TRUE(is_right_with(request, {twice}, {}));
    EXPECT_TRUE(is_right_with(request, {}, {twice}));
    EXPECT_TRUE(is_right_with(request, {turn, turn_back}, {twice}));
  }
  problem real = dense(precision::f64, kind::real_forward, {30}, 19, placement::in_place);
  real.scale = 2;
  EXPECT_TRUE(is_right_with(real, {}, {twice}));
  real = dense(precision::f64, kind::real_backward, {30}, 19, placement::in_place);
  real.scale = 2;
  EXPECT_TRUE(is_right_with(real, {twice}, {}));
}

}  // namespace
}  // namespace anyfft::verify
