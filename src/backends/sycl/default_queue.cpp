// A queue for the anyfft command, which is not compiled with SYCL.
#include <anyfft/detail/sycl_inventory.hpp>
#include <anyfft/detail/sycl_queue.hpp>

#include "backends/sycl/devices.hpp"

namespace anyfft::detail::portable {
namespace {

class DefaultQueue final : public SyclQueue {
 public:
  void* address() override { return &queue_; }
  [[nodiscard]] std::string device_name() const override {
    const sycl::device device = queue_.get_device();
    return device.get_info<sycl::info::device::name>() + ", driver " +
           device.get_info<sycl::info::device::driver_version>();
  }
  std::shared_ptr<std::byte> allocate(std::size_t bytes) override { return device_->allocate(bytes, "data"); }
  void copy(void* to, const void* from, std::size_t bytes) override {
    queue_.memcpy(to, from, bytes).wait_and_throw();
  }
  void wait() override { queue_.wait_and_throw(); }

 private:
  sycl::queue queue_{rethrow_first, sycl::property::queue::in_order{}};
  std::shared_ptr<SyclDevice> device_ = SyclDevice::of(queue_);
};

}  // namespace
}  // namespace anyfft::detail::portable

anyfft::detail::SyclQueue* anyfft_detail_sycl_queue() { return new anyfft::detail::portable::DefaultQueue; }
