// Work that runs on the device: its order, which the SYCL runtime does not keep on the host, and its memory.
#include "onemkl/common.hpp"

namespace anyfft::verify {
namespace {

using Complex = std::complex<float>;
constexpr std::int64_t length = 4096, count = 1024, points = length * count;

auto usm(sycl::usm::alloc kind) {
  const auto release = [](Complex* memory) { sycl::free(memory, queue()); };
  return std::unique_ptr<Complex[], decltype(release)>(sycl::malloc<Complex>(points, queue(), kind));
}

ComplexF32 committed_rows(sycl::queue& on) {
  ComplexF32 descriptor(length);
  set_batch(descriptor, count, length, length);
  descriptor.commit(on);
  return descriptor;
}

TEST(DeviceWork, ACallWaitsForSlowCopiesOnOtherQueues) {
  const auto host = usm(sycl::usm::alloc::host), device = usm(sycl::usm::alloc::device);
  sycl::queue other = other_queue();
  sycl::queue in_order(queue().get_context(), queue().get_device(), sycl::property::queue::in_order{});
  float level = 0;
  for (sycl::queue* on : {&queue(), &in_order}) {
    ComplexF32 descriptor = committed_rows(*on);
    for (int repeat = 0; repeat < 2; ++repeat) {
      std::fill_n(host.get(), points, Complex(++level));
      constexpr std::int64_t half = points / 2;
      const sycl::event done = dft::compute_forward(
          descriptor, device.get(),
          {on->copy(host.get(), device.get(), half), other.copy(&host[half], &device[half], half)});
      other.copy(device.get(), host.get(), points, done).wait();
      for (std::int64_t row = 0; row < count; ++row) ASSERT_EQ(host[row * length], level * length) << row;
    }
  }
}

TEST(DeviceWork, ARecordedCallRunsWhenItsGraphDoes) {
  namespace graphs = sycl::ext::oneapi::experimental;
  if (!queue().get_device().has(sycl::aspect::ext_oneapi_limited_graph)) GTEST_SKIP() << "No graphs here.";
  sycl::queue on(queue().get_context(), queue().get_device(), sycl::property::queue::in_order{});
  const auto data = usm(sycl::usm::alloc::host);
  for (const std::int64_t n : {length, points}) {  // With no scratch, and with some.
    ComplexF32 descriptor(n);
    descriptor.commit(on);
    std::fill_n(data.get(), n, Complex(1));
    graphs::command_graph graph(on);
    graph.begin_recording(on);
    dft::compute_forward(descriptor, data.get());
    graph.end_recording();
    const auto runnable = graph.finalize();
    on.wait();
    EXPECT_EQ(data[0], 1.0F);
    on.ext_oneapi_graph(runnable).wait();
    EXPECT_EQ(data[0], static_cast<float>(n));
    on.ext_oneapi_graph(runnable).wait();
    EXPECT_EQ(data[1], static_cast<float>(n));
  }
}

// These need a device that allocates little at once. CTest makes the CPU device one.
class DISABLED_SmallAllocations : public testing::Test {  // NOLINT(readability-identifier-naming)
 protected:
  void SetUp() override { ASSERT_LE(limit(), 16 << 20); }
  static std::int64_t limit() {
    return static_cast<std::int64_t>(queue().get_device().get_info<sycl::info::device::max_mem_alloc_size>());
  }
};

TEST_F(DISABLED_SmallAllocations, ABatchGoesThroughItsScratchInParts) {
  constexpr std::int64_t prime = 100003;  // Its convolution has over twice the points.
  const std::int64_t rows = limit() / (prime * std::int64_t{sizeof(Complex)});
  ComplexF32 descriptor(prime);
  set_batch(descriptor, rows, prime, prime);
  descriptor.commit(queue());
  EXPECT_LE(get<std::int64_t>(descriptor, Param::WORKSPACE_BYTES), limit());
  auto data = shared<Complex>(rows * prime);
  for (std::int64_t row = 0; row < rows; ++row) data[row * prime] = 1.0F + row;
  dft::compute_forward(descriptor, data.data()).wait();
  for (std::int64_t i = 0; i < rows * prime; ++i) {
    const std::int64_t height = 1 + i / prime;
    ASSERT_LT(std::abs(data[i] - Complex(height)), 1e-3F) << i;
  }
}

TEST_F(DISABLED_SmallAllocations, WhatOneTransformNeedsIsRefusedWithTheLimit) {
  ComplexF32 long_tables(1000003), long_scratch(limit());
  EXPECT_RAISES(exception, "tables in one piece, but the device's max_mem_alloc_size",
                long_tables.commit(queue()));
  EXPECT_RAISES(exception, "scratch in one piece, but the device's max_mem_alloc_size",
                long_scratch.commit(queue()));
}

}  // namespace
}  // namespace anyfft::verify
