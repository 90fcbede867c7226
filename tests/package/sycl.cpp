// Exits with 0 if a oneMKL SYCL program gets the right spectrum, and AnyFFT's C API too.
#include <mkl_dfti.h>

#include <complex>
#include <cstring>
#include <oneapi/mkl/dft.hpp>
#include <sycl/sycl.hpp>

int main() try {
  namespace dft = oneapi::mkl::dft;
  using Complex = std::complex<float>;
  sycl::queue queue(sycl::cpu_selector_v);
  auto* data = sycl::malloc_shared<Complex>(2, queue);
  data[0] = {3, 1};
  data[1] = {1, 2};
  dft::descriptor<dft::precision::SINGLE, dft::domain::COMPLEX> descriptor(2);
  descriptor.set_value(dft::config_param::WORKSPACE, dft::config_value::WORKSPACE_EXTERNAL);
  descriptor.commit(queue);  // Allocates no scratch.
  std::int64_t bytes = 0;
  descriptor.get_value(dft::config_param::WORKSPACE_BYTES, &bytes);
  float* workspace = sycl::malloc_device<float>(bytes / sizeof(float), queue);
  descriptor.set_workspace(workspace);
  dft::compute_forward(descriptor, data).wait();
  const bool right = data[0] == Complex(4, 3) && data[1] == Complex(2, -1);
  sycl::free(data, queue);
  sycl::free(workspace, queue);
  return right && std::strstr(DftiErrorMessage(0), "AnyFFT") != nullptr ? 0 : 1;
} catch (...) {
  return 2;
}
