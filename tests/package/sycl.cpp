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
  descriptor.commit(queue);
  dft::compute_forward(descriptor, data).wait();
  const bool right = data[0] == Complex(4, 3) && data[1] == Complex(2, -1);
  sycl::free(data, queue);
  return right && std::strstr(DftiErrorMessage(0), "AnyFFT") != nullptr ? 0 : 1;
} catch (...) {
  return 2;
}
