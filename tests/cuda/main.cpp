// Runs the conformance tests, and those beside this file, on the first CUDA device. Skips without one.
#include <iostream>

#include "conformance/conformance.hpp"
#include "support/cuda.hpp"

namespace anyfft::test {
namespace {

class Gpu final : public Target {
 public:
  Gpu() : Target({.engine = engine::cuda}) {}

  void lend(std::span<std::byte> block, const Use& use) const override {
    constexpr std::size_t small_bytes = 64 << 20;
    thread_local const auto stream = cuda_stream();
    thread_local const auto small = device_memory(small_bytes);
    const auto memory = block.size() <= small_bytes ? small : device_memory(block.size());
    cu("cuMemcpyAsync", memory.get(), block.data(), block.size(), stream.get());
    use(memory.get(), stream.get());
    cu("cuMemcpyAsync", block.data(), memory.get(), block.size(), stream.get());
    cu("cuStreamSynchronize", stream.get());
  }
};

}  // namespace

const Target& target() {
  static const Gpu gpu;
  return gpu;
}

}  // namespace anyfft::test

int main(int argc, char** argv) {
  testing::InitGoogleTest(&argc, argv);
  try {
    if (!GTEST_FLAG_GET(list_tests)) anyfft::test::cuda_driver();
  } catch (const std::runtime_error& failure) {
    constexpr int skipped = 77;
    std::cout << "This machine has no CUDA device: " << failure.what() << ".\n";
    return skipped;
  }
  return RUN_ALL_TESTS();
}
