// What the portable engine asks of a device, and what it leaves alone.
#include <algorithm>
#include <set>

#include "backends/sycl/tables/kernels.hpp"
#include "conformance/conformance.hpp"
#include "support/sample.hpp"
#include "sycl/stand_in.hpp"

namespace anyfft::verify {
namespace {

using portable::KernelSize;

// Records what it is asked for, and runs nothing.
class Recorder final : public StandIn {
 public:
  Recorder(const portable::Capabilities& capabilities, int kernel_limit)
      : StandIn(capabilities), kernel_limit_(kernel_limit) {}

  int prepare(precision precision, KernelSize size) override {
    prepared.emplace(precision, size);
    return kernel_limit_;
  }
  void launch(const detail::gpu::Kernel& kernel, const detail::gpu::Launch& launch) override {
    const auto& pass = static_cast<const portable::TableKernel&>(kernel);
    most_threads = std::max(most_threads, pass.threads);
    most_slots = std::max(most_slots, pass.slots);
    most_items = std::max(most_items, std::int64_t{launch.groups} * pass.threads);
  }

  std::set<std::pair<precision, KernelSize>> prepared;
  int most_threads = 0, most_slots = 0;
  std::int64_t most_items = 0;

 private:
  int kernel_limit_;
};

std::shared_ptr<Recorder> recorded(const problem& problem, const portable::Capabilities& capabilities,
                                   int kernel_limit = 1024) {
  const auto device = std::make_shared<Recorder>(capabilities, kernel_limit);
  rehearse(problem, device);
  return device;
}

constexpr portable::Capabilities small_gpu{
    .compute_units = 24, .max_group_size = 256, .local_bytes = 64 << 10, .fp64 = false};

problem in_place(kind kind, const Lengths& lengths, std::int64_t count = 1,
                 precision precision = precision::f32) {
  return dense(precision, kind, lengths, count, placement::in_place);
}

TEST(Portable, LaunchesKeepToTheDevicesAndTheKernelsLimits) {
  Random random(7);
  for (int i = 0; i < 60; ++i) {
    const portable::Capabilities device{24, random.pick({1, 16, 100, 256}),
                                        random.pick<std::size_t>({32 << 10, 64 << 10}), false};
    const int kernel_limit = random.pick({48, 1024});
    const problem problem =
        in_place(kinds[i % 4], {random.log_uniform(1, 100000)}, random.log_uniform(1, 1000));
    const auto seen = recorded(problem, device, kernel_limit);
    ASSERT_GE(seen->most_threads, 1);
    ASSERT_LE(seen->most_threads, std::min(device.max_group_size, kernel_limit)) << describe(problem);
    ASSERT_LE(seen->most_slots * sizeof(std::complex<float>), device.local_bytes) << describe(problem);
  }
  EXPECT_LE(recorded(in_place(kind::forward, {2}, std::int64_t{1} << 36), small_gpu)->most_items, INT32_MAX);
}

TEST(Portable, ACommitCompilesOnlyTheKernelThatItNeeds) {
  using Kernels = std::set<std::pair<precision, KernelSize>>;
  EXPECT_EQ(recorded(in_place(kind::real_forward, {48000}), small_gpu)->prepared,
            (Kernels{{precision::f32, KernelSize::small}}));
  EXPECT_EQ(recorded(in_place(kind::forward, {17}), small_gpu)->prepared,
            (Kernels{{precision::f32, KernelSize::large}}));

  const sycl::queue queue;
  const sycl::kernel_id id = portable::kernel_id(precision::f32, KernelSize::small, 0);
  const auto bundle = sycl::get_kernel_bundle<sycl::bundle_state::executable>(queue.get_context(),
                                                                              {queue.get_device()}, {id});
  EXPECT_EQ(bundle.get_kernel_ids(), std::vector{id});
}

TEST(Portable, DoublePrecisionWithoutFp64IsRefusedWithTheRemedies) {
  try {
    recorded(in_place(kind::forward, {48}, 1, precision::f64), small_gpu);
    ADD_FAILURE() << "It did not throw.";
  } catch (const error& refusal) {
    EXPECT_EQ(refusal.code(), errc::unsupported);
    EXPECT_NE(refusal.reason().find("f32"), std::string_view::npos);
    EXPECT_NE(refusal.reason().find("CPU queue"), std::string_view::npos);
  }
}

// The kernels hold several copies of the loads and stores, and an array's alignment takes part in the choice.
TEST(Portable, BitsDoNotDependOnAlignment) {
  for_each_transform([](precision precision, kind kind) {
    if (!target().takes(precision)) return;
    for (const std::int64_t n : {60, 97, 223, 446, 1000, 17 * 223, 1 << 16, 31 << 11, 19683 * 5, 100003}) {
      problem rows = dense(precision, kind, {n}, 2);
      rows.scale = 0.3;
      const plan plan(rows, target().options());
      const auto bits = [&](std::int64_t shift) {
        Sample sample(rows, shift);
        const Call call = sample.filled();
        target().lend(call.block, [&](std::byte* memory, void* /*stream*/) { execute(plan, call, memory); });
        return sample.output();
      };
      EXPECT_TRUE(bits(0) == bits(1)) << describe(rows) << '\n' << plan.recipe();
    }
  });
}

// The suite that takes every length is too slow for the CPU device.
TEST(Portable, EachRealToRealKindAtEachSortOfLength) {
  for (const r2r_kind each : r2r_kinds) {
    for (const std::int64_t n : {2, 3, 8, 15, 30, 97, 194, 512}) {
      for (const precision precision : precisions) {
        problem rows = in_place(kind::real_to_real, {n}, (pooled_points + n - 1) / n, precision);
        rows.r2r_kinds = {each};
        ASSERT_TRUE(is_right(rows));
      }
    }
  }
}

TEST(Portable, VideoAlongTimeInSinglePrecision) {
  problem video = interleaved(precision::f32, kind::forward, 75, 82944);
  video.placement = placement::in_place;
  EXPECT_TRUE(is_right(video));
}

}  // namespace
}  // namespace anyfft::verify
