// Runs the conformance tests on the portable engine and the default SYCL device. With --small the engine is
// told that the device is a small integrated GPU, and with --no-fp64 that it has no double precision.
#include <algorithm>
#include <span>
#include <string_view>

#include "backends/sycl/runner.hpp"
#include "conformance/conformance.hpp"
#include "sycl/stand_in.hpp"

namespace anyfft::verify {
namespace {

class OnQueue final : public Target {
 public:
  OnQueue(const anyfft::options& options, const sycl::queue& queue,
          std::shared_ptr<portable::SyclDevice> device)
      : Target(options), queue_(queue), device_(std::move(device)) {}

  [[nodiscard]] bool takes(precision precision) const override {
    return precision == precision::f32 || device_->capabilities.fp64;
  }

  void lend(std::span<std::byte> block, const Use& use) const override {
    if (queue_.get_device().is_cpu()) {
      use(block.data(), nullptr);
      queue_.wait_and_throw();
      return;
    }
    const auto memory = block.size() <= small_bytes ? small_ : device_->allocate(block.size(), "data");
    queue_.memcpy(memory.get(), block.data(), block.size());
    use(memory.get(), nullptr);
    queue_.memcpy(block.data(), memory.get(), block.size()).wait_and_throw();
  }

 private:
  static constexpr std::size_t small_bytes = 64 << 20;

  mutable sycl::queue queue_;
  std::shared_ptr<portable::SyclDevice> device_;
  std::shared_ptr<std::byte> small_ = device_->allocate(small_bytes, "data");
};

const Target* chosen = nullptr;

}  // namespace

const Target& target() { return *chosen; }

}  // namespace anyfft::verify

int main(int argc, char** argv) try {
  namespace portable = anyfft::detail::portable;
  testing::InitGoogleTest(&argc, argv);
  const sycl::queue queue(sycl::property::queue::in_order{});
  portable::Capabilities capabilities = portable::capabilities_of(queue.get_device());
  for (const std::string_view flag : std::span(argv + 1, argc - 1)) {
    if (flag == "--small") {
      capabilities.max_group_size = std::min(capabilities.max_group_size, 256);
      capabilities.local_bytes = std::min<std::size_t>(capabilities.local_bytes, 64 << 10);
    } else if (flag == "--no-fp64") {
      capabilities.fp64 = false;
    } else {
      throw std::invalid_argument("the flags are --small, --no-fp64 and GoogleTest's");
    }
  }
  std::cout << queue.get_device().get_info<sycl::info::device::name>() << ": work-groups of "
            << capabilities.max_group_size << ", " << capabilities.local_bytes << " bytes of local memory\n";
  const auto device = std::make_shared<portable::SyclDevice>(queue, capabilities);
  std::shared_ptr<portable::Queue> runner = std::make_shared<portable::Runner>(queue, device);
  const anyfft::verify::OnQueue target(anyfft::verify::options_for(runner), queue, device);
  anyfft::verify::chosen = &target;
  return RUN_ALL_TESTS();
} catch (const std::exception& failure) {
  std::cerr << failure.what() << '\n';
  return 1;
}
