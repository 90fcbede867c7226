// <anyfft/device.hpp> in SYCL kernels, on the default device.
#include <sycl/sycl.hpp>

#include "device/cases.hpp"

namespace anyfft::verify {

template <class Case>
struct Kernel {
  Job job;
  sycl::local_accessor<typename Case::Complex> local;

  // The build takes it for an error if a single-precision kernel uses more than this, such as a double.
  [[sycl::device_has(sizeof(typename Case::Real) == sizeof(double)
                         ? sycl::aspect::fp64
                         : sycl::aspect::usm_device_allocations)]] void
  operator()(sycl::nd_item<1> item) const {
    Job own = job;
    own.group = static_cast<int>(item.get_group(0));
    Case::run(item.get_group(), static_cast<int>(item.get_local_id(0)), &local[0], own);
  }
};

struct InSycl {
  template <class Case>
  static void launch(std::span<std::byte> block, Job job, int groups) {
    static sycl::queue queue(sycl::property::queue::in_order{});
    job.block = sycl::aligned_alloc_device<std::byte>(256, block.size(), queue);
    queue.copy(block.data(), job.block, block.size());
    queue.submit([&](sycl::handler& handler) {
      handler.parallel_for(sycl::nd_range<1>(groups * Case::group_size, Case::group_size),
                           Kernel<Case>{job, {Case::local_size, handler}});
    });
    queue.copy(job.block, block.data(), block.size()).wait_and_throw();
    sycl::free(job.block, queue);
  }
};

TEST(InSycl, OneItemIsRight) { expect_items_right<InSycl>(); }
TEST(InSycl, GroupsAreRight) { expect_groups_right<InSycl>(); }

}  // namespace anyfft::verify
