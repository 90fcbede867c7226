// <anyfft/device.hpp> in CUDA kernels. Skips without a GPU.
#include <cooperative_groups.h>

#include <iostream>

#include "device/cases.hpp"

namespace anyfft::verify {

template <class Case>
__global__ void __launch_bounds__(Case::group_size) run_case(Job job) {
  extern __shared__ double2 local[];
  job.group = blockIdx.x;
  Case::run(cooperative_groups::this_thread_block(), threadIdx.x,
            reinterpret_cast<typename Case::Complex*>(local), job);
}

struct InCuda {
  template <class Case>
  static void launch(std::span<std::byte> block, Job job, int groups) {
    constexpr int bytes = Case::local_size * sizeof(typename Case::Complex);
    cudaMalloc(&job.block, block.size());
    cudaMemcpy(job.block, block.data(), block.size(), cudaMemcpyDefault);
    cudaFuncSetAttribute(run_case<Case>, cudaFuncAttributeMaxDynamicSharedMemorySize, bytes);
    run_case<Case><<<groups, Case::group_size, bytes>>>(job);
    cudaMemcpy(block.data(), job.block, block.size(), cudaMemcpyDefault);
    cudaFree(job.block);
    ASSERT_EQ(cudaGetLastError(), cudaSuccess);
  }
};

TEST(InCuda, OneItemIsRight) { expect_items_right<InCuda>(); }
TEST(InCuda, GroupsAreRight) { expect_groups_right<InCuda>(); }

}  // namespace anyfft::verify

int main(int argc, char** argv) {
  testing::InitGoogleTest(&argc, argv);
  if (int count = 0; cudaGetDeviceCount(&count) != cudaSuccess || count == 0) {
    constexpr int skipped = 77;
    std::cout << "This machine has no CUDA device.\n";
    return skipped;
  }
  return RUN_ALL_TESTS();
}
