// As written for Intel's library, in C++17. tests/mpi/package builds and runs it.
#include <mpi.h>

#include <complex>
#include <oneapi/mkl/experimental/distributed_dft.hpp>

int main(int argc, char** argv) try {
  namespace dft = oneapi::mkl::experimental::dft;
  using oneapi::mkl::dft::domain, oneapi::mkl::dft::precision;
  MPI_Init(&argc, &argv);
  sycl::queue queue;
  dft::distributed_descriptor<precision::SINGLE, domain::REAL> descriptor(MPI_COMM_WORLD, {6, 4});
  descriptor.commit(queue);
  std::int64_t bytes = 0;
  descriptor.get_value(dft::distributed_config_param::fwd_local_data_size_bytes, &bytes);
  auto* data = sycl::malloc_shared<float>(bytes / sizeof(float), queue);
  std::fill_n(data, bytes / sizeof(float), 1.0F);
  dft::compute_forward(descriptor, data).wait();
  dft::compute_backward(descriptor, data).wait();
  const bool right = std::abs(data[3] - 24) < 1e-4;
  sycl::free(data, queue);
  MPI_Finalize();
  return right ? 0 : 1;
} catch (const std::exception&) {
  return 1;
}
