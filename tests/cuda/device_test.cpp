// What only the CUDA engine does: streams, graphs, device memory, and plans for smaller devices.
#include <future>
#include <optional>

#include "backends/cuda/device.hpp"
#include "backends/cuda/engine.hpp"
#include "conformance/conformance.hpp"
#include "cpu/engine.hpp"
#include "gpu/devices.hpp"
#include "gpu/operands.hpp"
#include "gpu/samples.hpp"
#include "verify/cuda.hpp"

namespace anyfft::verify {
namespace {

// Runs use(call, memory, stream) where the checker expects a plan to run.
template <class Use>
testing::AssertionResult is_right_with(const problem& problem, const Use& use, const Settings& settings = {},
                                       std::size_t scratch_bytes = 0) {
  const auto run = [&](const Call& call) {
    target().lend(call.block, [&](std::byte* memory, void* stream) { use(call, memory, stream); });
  };
  return passes(check(run, problem, settings, scratch_bytes));
}

std::unique_ptr<detail::Executable> build_with(const detail::cuda::Abilities& abilities,
                                               const problem& request) {
  return detail::cuda::build(detail::validated(request), {.engine = engine::cuda, .device = 0},
                             detail::cpu::transform_in_place, abilities);
}

testing::AssertionResult is_right_within(const Limits& limits, const problem& request) {
  const detail::Problem problem = detail::validated(request);
  const auto executable = build_with({limits, true}, request);
  return is_right_with(request,
                       [&](const Call& call, std::byte* memory, void* stream) {
                         executable->run(operands_of(problem, call, memory), {stream});
                       })
         << "\nby " << executable->recipe();
}

// Several passes, scratch, and chunks on more than one stream.
problem busy_problem() { return dense(precision::f64, kind::real_backward, {1080, 480}, 24); }

TEST(Streams, TheBusyProblemUsesSeveral) {
  EXPECT_TRUE(plan(busy_problem(), target().options()).recipe().ends_with("at a time"));
}

TEST(Families, AreRight) {
  for (const problem& problem : kernel_samples()) EXPECT_TRUE(is_right(problem));
}

TEST(Families, AreRightWhenMisaligned) {
  for (const problem& problem : kernel_samples())
    EXPECT_TRUE(is_right(problem, {Position::misaligned, true}));
}

TEST(Families, OfJobsAreRight) {
  for (const AnyJob& job : job_samples()) {
    EXPECT_TRUE(passes(check_job(target(), job)));
    EXPECT_TRUE(passes(check_job(target(), job, {Position::misaligned, true})));
  }
}

// The code's offsets, and the filters, must follow the chunks.
TEST(Families, OfJobsAreRightInChunks) {
  const transfer code = weighing(precision::f32, false);
  const convolution job{.precision = precision::f32,
                        .rank = 2,
                        .in = {{30, 2, 400, 500}},
                        .filter = {{30, 1, 3, 3}},
                        .mode = convolution_mode::same,
                        .load = code,
                        .store = code};
  EXPECT_NE(plan(job, target().options()).recipe().find("chunks"), std::string::npos);
  EXPECT_TRUE(passes(check_job(target(), job)));
}

class SmallerDevice : public testing::TestWithParam<int> {};

TEST_P(SmallerDevice, HasRightPlans) {
  const Limits limits = GetParam() % 2 == 0 ? t4 : tiny;
  Random random(GetParam());
  for (int i = 0; i < 8; ++i) {
    const std::int64_t n = random.log_uniform(1000, 200000);
    const std::int64_t smooth = random.pick({4096, 10125, 16384, 44100, 48000, 1 << 20});
    EXPECT_TRUE(
        is_right_within(limits, dense(precisions.at(i % 2), kinds.at(i / 2), {random.pick({n, smooth})}, 2)));
    EXPECT_TRUE(is_right_within(limits, random_regular_problem(random, 500000)));
  }
}

INSTANTIATE_TEST_SUITE_P(Seed, SmallerDevice, testing::Range(0, 8));

// Captures what enqueue() puts in the stream, and runs that graph twice.
template <class Enqueue>
void capture_and_replay(void* stream, const Enqueue& enqueue) {
  constexpr int strictest_mode = 0;
  void *graph = nullptr, *runnable = nullptr;
  cu("cuStreamBeginCapture_v2", stream, strictest_mode);
  enqueue();
  cu("cuStreamEndCapture", stream, &graph);
  cu("cuGraphInstantiateWithFlags", &runnable, graph, 0ULL);
  for (int i = 0; i < 2; ++i) cu("cuGraphLaunch", runnable, stream);
  cu("cuStreamSynchronize", stream);
  cu("cuGraphExecDestroy", runnable);
  cu("cuGraphDestroy", graph);
}

TEST(Streams, CaptureAPlanBeingMadeAndRun) {
  for (const problem& problem : {dense(precision::f32, kind::forward, {4100}), busy_problem()}) {
    for (const bool external : {false, true}) {
      const options options{.engine = engine::cuda, .external_scratch = external};
      const auto replay = [&](const Call& call, std::byte* memory, void* stream) {
        clear_plan_cache();
        std::optional<plan> made;
        capture_and_replay(stream, [&] {
          execute(made.emplace(problem, options), call, memory,
                  {stream, external ? memory + call.scratch : nullptr});
        });
      };
      EXPECT_TRUE(is_right_with(problem, replay, {.external_scratch = external},
                                plan(problem, options).scratch_bytes()));
    }
  }
}

TEST(NoPools, ThreadsAndGraphsShareOnePlan) {
  const detail::Problem problem = detail::validated(busy_problem());
  const auto executable = build_with({detail::cuda::Device::get(0).limits, false}, busy_problem());
  ASSERT_GT(executable->scratch_bytes(), 0);
  const auto repeat = [&](const Call& call, std::byte* memory, void* stream) {
    for (int i = 0; i < 50; ++i) executable->run(operands_of(problem, call, memory), {stream});
  };
  std::vector<std::future<void>> threads;
  for (const std::uint64_t seed : {1, 2, 3, 4}) {
    threads.push_back(std::async(std::launch::async, [&, seed] {
      EXPECT_TRUE(is_right_with(busy_problem(), repeat, {.seed = seed}));
    }));
  }
  for (auto& thread : threads) thread.get();
  EXPECT_TRUE(is_right_with(busy_problem(), [&](const Call& call, std::byte* memory, void* stream) {
    capture_and_replay(stream, [&] { repeat(call, memory, stream); });
  }));
}

TEST(Streams, ExecuteReturnsWhileTheStreamIsBlocked) {
  const problem problem = dense(precision::f32, kind::real_forward, {1 << 18});
  const plan plan(problem, target().options());
  EXPECT_TRUE(is_right_with(problem, [&](const Call& call, std::byte* memory, void* stream) {
    execute(plan, call, memory, {stream});  // A kernel's first launch may wait for the device.
    std::promise<void> go;
    std::future<void> signal = go.get_future();
    const auto wait = [](void* future) { static_cast<std::future<void>*>(future)->wait(); };
    cu("cuLaunchHostFunc", stream, +wait, &signal);
    execute(plan, call, memory, {stream});
    EXPECT_NE(cuda_driver().status("cuStreamQuery", stream), 0);
    go.set_value();
    cu("cuStreamSynchronize", stream);
  }));
}

TEST(Streams, ThreadsShareOnePlan) {
  const plan shared(busy_problem(), target().options());
  std::vector<std::future<void>> threads;
  for (const std::uint64_t seed : {1, 2, 3, 4}) {
    threads.push_back(std::async(std::launch::async, [&, seed] {
      const auto repeat = [&](const Call& call, std::byte* memory, void* stream) {
        for (int i = 0; i < 200; ++i) execute(shared, call, memory, {stream});
      };
      EXPECT_TRUE(is_right_with(busy_problem(), repeat, {.seed = seed}));
    }));
  }
  for (auto& thread : threads) thread.get();
}

TEST(Streams, RepeatedCallsFollowTheirPointers) {
  const plan plan(busy_problem(), target().options());
  for (const Position position : {Position::misaligned, Position::aligned}) {
    const auto repeat = [&](const Call& call, std::byte* memory, void* stream) {
      const auto other = device_memory(call.block.size() + 12 * 256);
      for (int i = 0; i < 60; ++i) execute(plan, call, other.get() + i / 5 * 256, {stream});
      // The last of these is the only one that sees the data.
      cu("cuMemcpyAsync", other.get(), memory, call.block.size(), stream);
      cu("cuMemsetD8Async", memory, std::uint8_t{0}, call.block.size(), stream);
      for (int i = 0; i < 5; ++i) execute(plan, call, memory, {stream});
      cu("cuMemcpyAsync", memory, other.get(), call.block.size(), stream);
      execute(plan, call, memory, {stream});
      cu("cuStreamSynchronize", stream);
    };
    EXPECT_TRUE(is_right_with(busy_problem(), repeat, {position}));
  }
}

TEST(Streams, APlanMayGoWhileItsWorkIsInFlight) {
  EXPECT_TRUE(is_right_with(busy_problem(), [](const Call& call, std::byte* memory, void* stream) {
    {
      const plan plan(busy_problem(), target().options());
      clear_plan_cache();
      for (int i = 0; i < 100; ++i) execute(plan, call, memory, {stream});
    }
    const plan reuses_the_memory(dense(precision::f64, kind::forward, {256}), target().options());
  }));
}

TEST(Errors, NameADeviceThatIsNotThere) {
  EXPECT_TRUE(refuses(
      "device", [] { plan(busy_problem(), {.engine = engine::cuda, .device = 1000}); }, errc::unavailable));
}

TEST(Errors, SayWhenDeviceMemoryIsShort) {
  const problem huge = dense(precision::f64, kind::forward, {std::int64_t{1} << 36}, 1, placement::in_place);
  EXPECT_TRUE(refuses("device", [&] { plan(huge, target().options()); }, errc::out_of_memory));
  EXPECT_TRUE(is_right(dense(precision::f32, kind::real_forward, {1 << 18})));
}

TEST(Errors, NameAHostPointer) {
  constexpr int reads_pageable_memory = 88;
  int reachable = 0;
  cu("cuDeviceGetAttribute", &reachable, reads_pageable_memory, 0);
  if (reachable != 0) GTEST_SKIP() << "This device can use any host memory.";
  const plan plan(dense(precision::f32, kind::forward, {16}), target().options());
  std::vector<std::complex<float>> host(16);
  const auto memory = device_memory(256);
  EXPECT_TRUE(refuses("in", [&] { plan.execute(host.data(), static_cast<void*>(memory.get())); }));
  EXPECT_TRUE(refuses("out", [&] { plan.execute(static_cast<void*>(memory.get()), host.data()); }));
}

}  // namespace
}  // namespace anyfft::verify
