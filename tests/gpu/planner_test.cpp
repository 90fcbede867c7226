// What every schedule must satisfy, on every device, at sizes too large to emulate.
#include <bit>
#include <span>

#include "core/factors.hpp"
#include "gpu/devices.hpp"
#include "gpu/intel_profiles.hpp"
#include "gpu/plan/schedule.hpp"
#include "gpu/samples.hpp"
#include "support/expect.hpp"
#include "verify/problems.hpp"

namespace anyfft::verify {
namespace {

namespace gpu = detail::gpu;

gpu::Schedule schedule_of(const problem& problem, const Limits& limits = h100) {
  return gpu::plan(detail::validated(problem), limits);
}

Limits random_limits(Random& random) {
  Limits limits = devices.at(random.bits() % devices.size());
  if (random.one_in(2)) return limits;
  limits.multiprocessors = static_cast<int>(random.log_uniform(1, 200));
  limits.max_threads = random.pick({256, 512, 1024});
  limits.shared_bytes = static_cast<int>(random.between(32, 227)) << 10;
  limits.resident_shared_bytes = limits.shared_bytes + random.pick({0, 1024, limits.shared_bytes});
  return limits;
}

problem random_large_problem(Random& random) {
  Lengths lengths(random.pick({1, 1, 2, 3}));
  for (std::int64_t& n : lengths) {
    n = random.log_uniform(1, std::int64_t{1} << (32 / lengths.size()));
    if (random.one_in(2)) n = std::max<std::int64_t>(1, n / 1001) * 1001;
    if (random.one_in(2))
      n = static_cast<std::int64_t>(std::bit_floor<std::uint64_t>(n)) * random.pick({1, 3, 5});
  }
  return dense(precisions.at(random.bits() % 2), kinds.at(random.bits() % 4), lengths,
               random.log_uniform(1, 100), placements.at(random.bits() % 2));
}

// On the larger side, with awkward axes as Bluestein's algorithm may pad them.
double padded_bytes(const detail::Problem& problem) {
  double points = 1, growth = 1;
  for (const axis& each : problem.axes) {
    const bool halved = problem.is_real() && &each == &problem.axes.back();
    const std::int64_t stored = halved ? each.length / 2 + 1 : each.length;
    points *= static_cast<double>(stored);
    if (detail::is_smooth(each.length)) continue;
    growth = std::max(growth, 2.0 * static_cast<double>(each.length) / static_cast<double>(stored));
  }
  return points * growth * 2 * static_cast<double>(problem.real_bytes());
}

void expect_within(const gpu::Pass& pass, const Limits& limits, std::size_t real_bytes) {
  const gpu::Shape& shape = pass.shape;
  EXPECT_TRUE(shape.threads > 0 && shape.threads <= limits.max_threads && shape.threads % 32 == 0);
  EXPECT_LE(shape.threads * shape.resident, limits.resident_threads);
  EXPECT_LE(pass.shared_bytes, limits.shared_bytes);
  EXPECT_LE(shape.cluster, limits.max_cluster);
  EXPECT_LE(shape.tile_slots * 2 * real_bytes, pass.shared_bytes);
  for (const auto& stage : std::span(shape.stages, shape.stage_count)) {
    using enum detail::device::Butterfly;
    if (shape.stage_count == 1 || stage.butterfly == permute || stage.butterfly == unfold) continue;
    if (stage.share != 0) {
      EXPECT_LT(detail::device::locate(stage, stage.items - 1, shape.cluster - 1).sent +
                    (stage.share - 1) * stage.sent_stride,
                shape.tile_slots - 1);
      if (&stage == shape.stages) continue;
      EXPECT_GE(stage.held * shape.threads, stage.items);
    }
    const int points = std::min(stage.inputs(), stage.outputs());
    EXPECT_LT(detail::device::locate(stage, stage.items - 1).slot + (points - 1) * stage.slot_stride,
              shape.tile_slots);
  }
}

TEST(Planner, KeepsToTheDeviceAndToTheScratchLimit) {
  Random random(3 + GTEST_FLAG_GET(random_seed));
  for (int i = 0; i < cases(1500) && !HasFailure(); ++i) {
    const problem request =
        i % 3 == 0 ? random_irregular_problem(random, 1 << 24) : random_large_problem(random);
    const Limits limits = random_limits(random);
    const detail::Problem problem = detail::validated(request);
    const gpu::Schedule schedule = gpu::plan(problem, limits);
    SCOPED_TRACE(describe(request) + "\nby " + describe(schedule));
    for (const gpu::Pass& pass : schedule.passes) expect_within(pass, limits, problem.real_bytes());
    EXPECT_EQ(schedule.scratch_bytes % 8, 0);
    if (!problem.layouts_cross) {
      EXPECT_LE(schedule.scratch_bytes, std::max(64e6, 2 * padded_bytes(problem)));
    }
  }
}

TEST(Planner, TakesOnePassForWhatFitsAGroup) {
  for (const Lengths& lengths : std::vector<Lengths>{{1}, {17}, {1009}, {4099}, {10000}, {16384}, {64, 64}}) {
    const gpu::Schedule schedule = schedule_of(dense(precision::f32, kind::forward, lengths, 10000));
    EXPECT_EQ(schedule.passes.size(), 1) << describe(schedule);
    EXPECT_EQ(schedule.scratch_bytes, 0);
  }
  EXPECT_EQ(schedule_of(dense(precision::f32, kind::real_forward, {10125}, 10000)).passes.size(), 1);
  EXPECT_EQ(schedule_of(dense(precision::f32, kind::forward, {16384}, 10000), t4).passes.size(), 2);
}

TEST(Planner, TakesOnePassForSmallPlanesAndVolumesOfAnyKind) {
  for (const Lengths& lengths :
       std::vector<Lengths>{{4, 4}, {7, 5}, {16, 7}, {96, 96}, {8, 8, 8}, {20, 20, 20}}) {
    for (const kind kind : kinds) {
      const gpu::Schedule schedule = schedule_of(dense(precision::f32, kind, lengths, 100000));
      EXPECT_EQ(schedule.passes.size(), 1) << describe(schedule);
      EXPECT_EQ(schedule.scratch_bytes, 0);
    }
  }
}

TEST(Planner, KeepsToIntelsCores) {
  namespace portable = detail::portable;
  Random random(4 + GTEST_FLAG_GET(random_seed));
  for (int i = 0; i < cases(200) && !HasFailure(); ++i) {
    const portable::Capabilities device = intel_profile(random.pick({"pvc", "bmg", "dg2", "tgllp"}));
    const detail::Problem problem = detail::validated(random_large_problem(random));
    const Limits limits = portable::limits_of(device, problem.precision);
    const portable::XeCore& core = device.core;
    ASSERT_EQ(limits.multiprocessors * core.vector_engines, device.compute_units);
    for (const gpu::Pass& pass : gpu::plan(problem, limits).passes) {
      SCOPED_TRACE(describe(pass));
      expect_within(pass, limits, problem.real_bytes());
      EXPECT_EQ(pass.shape.ahead, 0);
      const auto [sub_group, is_large] = portable::register_mode(core, pass.registers);
      EXPECT_EQ(pass.registers * sub_group * 4, (is_large ? 256 : 128) * core.register_bytes);
      EXPECT_LE(pass.shape.threads / sub_group,
                core.vector_engines * core.threads_per_engine / (is_large ? 2 : 1));
    }
  }
}

TEST(Planner, TakesOnePassForWhatFitsACluster) {
  for (const Lengths& lengths : std::vector<Lengths>{{32768}, {65536}, {256, 256}}) {
    const problem problem = dense(precision::f32, kind::forward, lengths, 1000);
    EXPECT_EQ(schedule_of(problem).passes.size(), 1);
    EXPECT_EQ(schedule_of(problem, a100).passes.size(), 2);
  }
}

TEST(Planner, TakesTwoOrThreePassesForALongTransform) {
  for (const kind kind : kinds) {
    EXPECT_EQ(schedule_of(dense(precision::f32, kind, {1000000}, 64)).passes.size(), 2);
    EXPECT_EQ(schedule_of(dense(precision::f32, kind, {1 << 28}), a100).passes.size(), 3);
    EXPECT_EQ(schedule_of(dense(precision::f32, kind, {100003}, 64)).passes.size(), 3);
  }
}

TEST(Planner, GivesLoadsAndStoresNoPassOfTheirOwn) {
  for (const r2r_kind kind : r2r_kinds) {
    const int shift = kind == r2r_kind::dct1 ? 1 : kind == r2r_kind::dst1 ? -1 : 0;
    EXPECT_EQ(schedule_of(dense_r2r(precision::f32, kind, {1000 + shift}, 10000)).passes.size(), 1);
    EXPECT_EQ(schedule_of(dense_r2r(precision::f32, kind, {1000000 + shift}, 64)).passes.size(), 2);
  }
}

TEST(Planner, WidensPositionsOnlyWhenItMust) {
  EXPECT_FALSE(schedule_of(dense(precision::f32, kind::real_forward, {800}, 5524996)).passes[0].shape.wide);
  EXPECT_TRUE(schedule_of(dense(precision::f32, kind::real_forward, {std::int64_t{1} << 33}))
                  .passes.back()
                  .shape.wide);
}

TEST(Planner, RefusesWhatNoDeviceCouldHold) {
  const problem vast = dense(precision::f32, kind::forward, {std::int64_t{1} << 50});
  EXPECT_TRUE(refuses("axes", [&] { schedule_of(vast); }, errc::out_of_memory));
}

}  // namespace
}  // namespace anyfft::verify
