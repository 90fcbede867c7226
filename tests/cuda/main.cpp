// Runs the conformance tests, and those beside this file, on the first CUDA device. Skips without one.
#include <iostream>

#include "conformance/conformance.hpp"
#include "verify/cuda.hpp"

namespace anyfft::verify {

const Target& target() {
  static const Gpu gpu;
  return gpu;
}

}  // namespace anyfft::verify

int main(int argc, char** argv) {
  testing::InitGoogleTest(&argc, argv);
  try {
    if (!GTEST_FLAG_GET(list_tests)) anyfft::verify::cuda_driver();
  } catch (const std::runtime_error& failure) {
    constexpr int skipped = 77;
    std::cout << "This machine has no CUDA device: " << failure.what() << ".\n";
    return skipped;
  }
  return RUN_ALL_TESTS();
}
