// Ordering against work that runs on the device, which the SYCL runtime does not wait for on the host.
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

}  // namespace
}  // namespace anyfft::verify
