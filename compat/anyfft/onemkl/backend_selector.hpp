// oneMath's choice of a back end at compile time. Here only its queue counts.
#pragma once

#include <sycl/sycl.hpp>
#include <utility>

namespace oneapi::mkl {
inline namespace anyfft_v1 {

enum class backend {
  mklcpu,
  mklgpu,
  cublas,
  rocsolver,
  cusolver,
  curand,
  netlib,
  armpl,
  rocblas,
  rocrand,
  generic,
  cufft,
  rocfft,
  portfft,
  cusparse,
  rocsparse,
  unsupported
};

template <backend Backend>
class backend_selector {
 public:
  explicit backend_selector(sycl::queue queue) : queue_(std::move(queue)) {}
  sycl::queue& get_queue() { return queue_; }

 private:
  sycl::queue queue_;
};

}  // namespace anyfft_v1
}  // namespace oneapi::mkl
