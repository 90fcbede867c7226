// Workspaces, the order of calls, and what outlives what.
#include <malloc.h>

#include <anyfft/plan.hpp>
#include <cstdlib>
#include <future>
#include <limits>
#include <optional>
#include <thread>

#include "onemkl/common.hpp"
#include "verify/problems.hpp"

namespace anyfft::verify {
namespace {

using Complex = std::complex<float>;
constexpr std::int64_t short_length = 48;
constexpr std::int64_t long_length = 3 << 17;  // Needs a workspace on every engine.

// Work that depends on event() cannot start until open() is called.
class Gate {
 public:
  explicit Gate(sycl::queue& on)
      : event_(on.submit([&](sycl::handler& group) {
          group.host_task([opened = promise_.get_future().share()] { opened.wait(); });
        })) {}
  [[nodiscard]] const sycl::event& event() const { return event_; }
  void open() { promise_.set_value(); }

 private:
  std::promise<void> promise_;
  sycl::event event_;
};

bool is_complete(const sycl::event& event) {
  return event.get_info<sycl::info::event::command_execution_status>() ==
         sycl::info::event_command_status::complete;
}

// Whether this is the transform of an impulse of that height at index 0.
bool is_flat(const Complex* spectrum, std::int64_t size, float height) {
  const auto* parts = reinterpret_cast<const float*>(spectrum);
  for (std::int64_t k = 0; k < size; ++k) {
    const float real = parts[2 * k] - height, imag = parts[2 * k + 1];
    if (!(real * real + imag * imag <= 1e-10F * height * height)) return false;
  }
  return true;
}

Shared<Complex> impulse(std::int64_t length, float height = 1) {
  auto data = shared<Complex>(length);
  data[0] = height;
  return data;
}

ComplexF32 committed(std::int64_t length, Choice workspace = Choice::WORKSPACE_AUTOMATIC,
                     sycl::queue& on = queue()) {
  ComplexF32 descriptor(length);
  descriptor.set_value(Param::WORKSPACE, workspace);
  descriptor.commit(on);
  return descriptor;
}

std::size_t workspace_bytes(const ComplexF32& descriptor) {
  return get<std::size_t>(descriptor, Param::WORKSPACE_BYTES);
}

TEST(Workspace, HoldsOnlyScratchAndMayBeReplacedEveryTime) {
  for (const std::int64_t length : {short_length, long_length, std::int64_t{10007}}) {
    ComplexF32 descriptor = committed(length, Choice::WORKSPACE_EXTERNAL);
    const std::size_t bytes = workspace_bytes(descriptor);
    EXPECT_EQ(bytes % 8, 0U);
    EXPECT_EQ(bytes, get<std::size_t>(descriptor, Param::WORKSPACE_EXTERNAL_BYTES));
    for (const bool forward : {true, false}) {
      auto workspace = shared<double>(bytes / 8 + 1, std::numeric_limits<double>::quiet_NaN());
      workspace.back() = 7;
      descriptor.set_workspace(bytes == 0 ? nullptr : workspace.data());
      auto data = impulse(length);
      (forward ? dft::compute_forward(descriptor, data.data())
               : dft::compute_backward(descriptor, data.data()))
          .wait();
      EXPECT_TRUE(is_flat(data.data(), length, 1));
      EXPECT_EQ(workspace.back(), 7);
    }
  }
}

TEST(Workspace, ABufferReplacesTheInternalOne) {
  for (const std::int64_t length : {std::int64_t{2}, long_length}) {
    ComplexF32 descriptor = committed(length);
    auto data = impulse(length);
    sycl::buffer<Complex> buffer(data.begin(), data.end());
    sycl::buffer<float> workspace(workspace_bytes(descriptor) / 4);
    descriptor.set_workspace(workspace);
    EXPECT_EQ(get<Choice>(descriptor, Param::WORKSPACE), Choice::WORKSPACE_EXTERNAL);
    EXPECT_EQ(get<Choice>(descriptor, Param::COMMIT_STATUS), Choice::COMMITTED);
    dft::compute_forward(descriptor, buffer);
    EXPECT_TRUE(is_flat(sycl::host_accessor(buffer).get_pointer(), length, 1));
    EXPECT_INVALID("must be in buffers", dft::compute_forward(descriptor, data.data()));
  }
}

TEST(Workspace, NoInternalOneIsHeldBesideAnExternalOne) {
  if (!has_cpu_device()) GTEST_SKIP() << "There is no CPU device.";
  const EngineVariable unset(nullptr);
  const auto allocated = [] { return std::int64_t{mallinfo().uordblks} + mallinfo().hblkhd; };
  sycl::queue cpu(sycl::cpu_selector_v);
  clear_plan_cache();
  const std::int64_t before = allocated();
  ComplexF32 external = committed(1 << 22, Choice::WORKSPACE_EXTERNAL, cpu);
  const auto bytes = static_cast<std::int64_t>(workspace_bytes(external));
  ASSERT_GT(bytes, 8 << 20);
  EXPECT_LT(allocated() - before, bytes / 2);

  ComplexF32 automatic = committed(1 << 22, Choice::WORKSPACE_AUTOMATIC, cpu);
  EXPECT_GT(allocated() - before, bytes / 2);
  sycl::buffer<float> not_yet_allocated(bytes / 4);
  automatic.set_workspace(not_yet_allocated);
  EXPECT_LT(allocated() - before, bytes / 2);
}

TEST(Workspace, MisuseIsRefused) {
  ComplexF32 descriptor(long_length);
  descriptor.set_value(Param::WORKSPACE_PLACEMENT, Choice::WORKSPACE_EXTERNAL);
  EXPECT_RAISES(uninitialized, "UNCOMMITTED", workspace_bytes(descriptor));
  EXPECT_INVALID("UNCOMMITTED", workspace_bytes(descriptor));
  EXPECT_RAISES(exception, "UNCOMMITTED", workspace_bytes(descriptor));
  EXPECT_RAISES(uninitialized, "UNCOMMITTED", descriptor.set_workspace(nullptr));

  descriptor.commit(queue());
  const std::size_t floats = workspace_bytes(descriptor) / 4;
  ASSERT_GT(floats, 0U);
  auto data = impulse(long_length);
  auto usm = shared<float>(floats);
  std::vector<float> host(floats);
  sycl::buffer<float> whole(2 * floats), part(whole, 0, floats), too_short(floats - 1);
  sycl::buffer<Complex> buffer(long_length);
  EXPECT_INVALID("null", descriptor.set_workspace(nullptr));
  EXPECT_INVALID("not USM", descriptor.set_workspace(host.data()));
  EXPECT_INVALID("sub-buffer", descriptor.set_workspace(part));
  EXPECT_INVALID("WORKSPACE_BYTES", descriptor.set_workspace(too_short));
  EXPECT_INVALID("set_workspace has not", dft::compute_forward(descriptor, data.data()));

  descriptor.set_workspace(usm.data());
  EXPECT_INVALID("must be USM", dft::compute_forward(descriptor, buffer));
  ComplexF32 copy = descriptor;
  EXPECT_INVALID("set_workspace has not", dft::compute_forward(copy, data.data()));
  descriptor.commit(queue());
  EXPECT_INVALID("set_workspace has not", dft::compute_forward(descriptor, data.data()));
  ComplexF32 needs_none = committed(2, Choice::WORKSPACE_EXTERNAL);
  EXPECT_INVALID("set_workspace has not", dft::compute_forward(needs_none, data.data()));
}

TEST(Workspace, TheEstimateIsNeverTooSmall) {
  Random random(5);
  for (int i = 0; i < 30; ++i) {
    const std::int64_t length = random.log_uniform(1, 300000);
    RealF64 descriptor(length);
    set_batch(descriptor, random.pick({1, 7, 1000}), length / 2 * 2 + 2, length / 2 + 1);
    descriptor.set_value(Param::WORKSPACE, Choice::WORKSPACE_EXTERNAL);
    const auto estimate = get<std::size_t>(descriptor, Param::WORKSPACE_ESTIMATE);
    EXPECT_EQ(estimate, get<std::size_t>(descriptor, Param::WORKSPACE_ESTIMATE_BYTES));
    descriptor.commit(queue());
    EXPECT_GE(estimate, get<std::size_t>(descriptor, Param::WORKSPACE_BYTES)) << length;
  }
}

TEST(Workspace, TheEstimateIsModest) {
  EXPECT_LE(get<std::size_t>(ComplexF32(1024), Param::WORKSPACE_ESTIMATE), std::size_t{1} << 20);
  RealF32 planes({150, 1764});  // One pass along each axis, on any GPU.
  set_batch(planes, 342, 150 * 1766, 150 * 883);
  planes.set_value(Param::THREAD_LIMIT, 1);
  EXPECT_LE(get<std::size_t>(planes, Param::WORKSPACE_ESTIMATE), std::size_t{1} << 20);
  ComplexF32 descriptor(1 << 22);
  const auto estimate = get<std::size_t>(descriptor, Param::WORKSPACE_ESTIMATE);
  descriptor.commit(queue());
  EXPECT_LE(estimate, 2 * workspace_bytes(descriptor) + (1 << 20));

  descriptor.set_value(Param::NUMBER_OF_TRANSFORMS, 3);
  const auto without_distances = get<std::size_t>(descriptor, Param::WORKSPACE_ESTIMATE);
  descriptor.set_value(Param::FWD_DISTANCE, 1 << 22);
  EXPECT_EQ(without_distances, get<std::size_t>(descriptor, Param::WORKSPACE_ESTIMATE));
}

TEST(Ordering, ACallWaitsForItsDependencies) {
  sycl::queue other = other_queue();
  for (const std::int64_t length : {short_length, long_length}) {
    ComplexF32 descriptor = committed(length);
    auto data = impulse(length);
    Gate gate(other);
    sycl::event done = dft::compute_forward(descriptor, data.data(), {gate.event()});
    EXPECT_FALSE(is_complete(done));
    data[0] = 3;
    gate.open();
    done.wait();
    EXPECT_TRUE(is_flat(data.data(), length, 3));
  }
}

TEST(Ordering, AnInOrderQueueNeedsNoEvents) {
  sycl::queue in_order(queue().get_context(), queue().get_device(), sycl::property::queue::in_order{});
  for (const std::int64_t length : {short_length, long_length}) {
    ComplexF32 descriptor = committed(length, Choice::WORKSPACE_AUTOMATIC, in_order);
    auto host = impulse(length, 2);
    auto* device = sycl::malloc_device<Complex>(length, in_order);
    Gate gate(in_order);
    in_order.copy(host.data(), device, length);
    dft::compute_forward(descriptor, device);
    in_order.copy(device, host.data(), length);
    gate.open();
    in_order.wait();
    EXPECT_TRUE(is_flat(host.data(), length, 2));
    sycl::free(device, in_order);
  }
}

TEST(Ordering, ASmallCallNeverOvertakesAKernel) {
  if (!has_cpu_device()) GTEST_SKIP() << "There is no CPU device.";
  const sycl::device device(sycl::cpu_selector_v);
  for (const bool in_order : {true, false}) {
    sycl::queue on =
        in_order ? sycl::queue(device, sycl::property::queue::in_order{}) : lasting(sycl::queue(device));
    ComplexF32 descriptor = committed(short_length, Choice::WORKSPACE_AUTOMATIC, on);
    auto* data = sycl::malloc_shared<float>(2 * short_length, on);
    for (int height = 1; height <= 2000; ++height) {
      on.parallel_for(2 * short_length, [=](std::size_t i) { data[i] = i == 0 ? height : 0; });
      if (!in_order) on.ext_oneapi_submit_barrier();
      dft::compute_forward(descriptor, data).wait();
      ASSERT_TRUE(is_flat(reinterpret_cast<Complex*>(data), short_length, height)) << in_order;
    }
    on.wait();
    sycl::free(data, on);
  }
}

TEST(Ordering, AProfilingQueueGivesTimes) {
  sycl::queue profiling =
      lasting({queue().get_context(), queue().get_device(), sycl::property::queue::enable_profiling{}});
  ComplexF32 descriptor = committed(short_length, Choice::WORKSPACE_AUTOMATIC, profiling);
  auto data = impulse(short_length);
  sycl::event done = dft::compute_forward(descriptor, data.data());
  done.wait();
  EXPECT_GE(done.get_profiling_info<sycl::info::event_profiling::command_end>(),
            done.get_profiling_info<sycl::info::event_profiling::command_start>());
}

TEST(Ordering, UnorderedCallsNeverShareScratch) {
  constexpr int calls = 6;
  for (const Choice placement : {Choice::WORKSPACE_AUTOMATIC, Choice::WORKSPACE_EXTERNAL}) {
    ComplexF32 descriptor = committed(long_length, placement);
    auto workspace = shared<float>(workspace_bytes(descriptor) / 4);
    if (placement == Choice::WORKSPACE_EXTERNAL) descriptor.set_workspace(workspace.data());
    auto data = shared<Complex>(calls * long_length);
    for (int i = 0; i < calls; ++i) data[i * long_length] = 1.0F + i;
    Gate gate(queue());
    for (int i = 0; i < calls; ++i) dft::compute_forward(descriptor, &data[i * long_length], {gate.event()});
    gate.open();
    queue().wait_and_throw();
    for (int i = 0; i < calls; ++i) EXPECT_TRUE(is_flat(&data[i * long_length], long_length, 1.0F + i)) << i;
  }
}

TEST(Lifetime, WorkInFlightOutlivesItsDescriptor) {
  auto first = impulse(long_length), second = impulse(long_length);
  Gate gate(queue());
  {
    ComplexF32 descriptor = committed(long_length);
    dft::compute_forward(descriptor, first.data(), {gate.event()});
    descriptor.set_value(Param::FORWARD_SCALE, 2);
    descriptor.commit(queue());
    dft::compute_forward(descriptor, second.data(), {gate.event()});
  }
  clear_plan_cache();
  gate.open();
  queue().wait_and_throw();
  EXPECT_TRUE(is_flat(first.data(), long_length, 1));
  EXPECT_TRUE(is_flat(second.data(), long_length, 2));
}

TEST(Lifetime, OneMathWaitsForTheOldQueue) {
  oneapi::math::dft::descriptor<dft::precision::SINGLE, dft::domain::COMPLEX> descriptor(long_length);
  sycl::queue other = other_queue();
  descriptor.commit(queue());
  auto data = impulse(long_length);
  const sycl::event done = compute_forward(descriptor, data.data());
  descriptor.commit(other);
  EXPECT_TRUE(is_complete(done));
}

// Commits run beside waits, which deadlocks Intel's CPU device if a commit waits for a queue of its own.
TEST(Threads, WithTheirOwnDescriptorsAndASharedOne) {
  ComplexF32 common = committed(10007);
  std::vector<std::jthread> threads;
  threads.reserve(4);
  for (int seed = 0; seed < 4; ++seed) {
    threads.emplace_back([&common, seed] {
      Random random(seed);
      for (int i = 0; i < 100; ++i) {
        const std::int64_t length = random.between(1000, 2000);
        RealF32 own(length);
        own.commit(queue());
        auto mine = impulse(length / 2 + 1, 1.0F + seed), other = impulse(10007, 1.0F + seed);
        sycl::event::wait(
            {dft::compute_forward(own, mine.data()), dft::compute_backward(common, other.data())});
        EXPECT_TRUE(is_flat(mine.data(), length / 2 + 1, 1.0F + seed));
        EXPECT_TRUE(is_flat(other.data(), 10007, 1.0F + seed));
      }
    });
  }
}

TEST(Engine, IsChosenByTheEnvironment) {
  {
    const EngineVariable forced("sycl");
    EXPECT_TRUE(anyfft::describe(committed(short_length)).starts_with("engine sycl, "));
  }
  const EngineVariable unknown("fastest");
  EXPECT_INVALID("ANYFFT_ENGINE", committed(short_length));
}

TEST(Threads, TheLimitIsHonoured) {
  if (!has_cpu_device()) GTEST_SKIP() << "There is no CPU device.";
  const EngineVariable unset(nullptr);
  sycl::queue cpu(sycl::cpu_selector_v);
  ComplexF32 descriptor(1 << 22);
  descriptor.set_value(Param::THREAD_LIMIT, 1);
  descriptor.commit(cpu);
  EXPECT_EQ(anyfft::describe(descriptor),
            "engine cpu, recipe " +
                plan(dense(precision::f32, kind::forward, {1 << 22}, 1, placement::in_place), {.threads = 1})
                    .recipe());
}

// The static descriptor is made before the SYCL runtime and the plan cache, and so is destroyed after them.
[[noreturn]] void exit_with_live_descriptors() {
  static ComplexF32 early(long_length);
  static std::optional<ComplexF32> in_handler;
  (void)std::atexit([] { in_handler.reset(); });
  thread_local ComplexF32 local(long_length);
  bool right = true;
  for (ComplexF32* each : {&early, &in_handler.emplace(long_length), &local}) {
    each->commit(queue());
    auto data = impulse(long_length);
    dft::compute_forward(*each, data.data()).wait();
    right &= is_flat(data.data(), long_length, 1);
  }
  std::exit(right ? 0 : 1);
}

TEST(LifetimeDeathTest, DescriptorsAreFreedAtExit) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  EXPECT_EXIT(exit_with_live_descriptors(), testing::ExitedWithCode(0), "");
}

}  // namespace
}  // namespace anyfft::verify
