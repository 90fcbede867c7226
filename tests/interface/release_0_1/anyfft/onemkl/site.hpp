// What libanyfft_sycl, which knows no MPI, tells libanyfft_mpi, which knows no SYCL. Not for programs.
#pragma once

#include <memory>

namespace anyfft::detail {
namespace distributed {
class Backend;
}

namespace onemkl {

// Where a queue's transforms run: on the backend if there is one, else on that GPU, else on the CPU.
struct Site {
  std::shared_ptr<distributed::Backend> backend{};
  int cuda_device = -1;
};

}  // namespace onemkl
}  // namespace anyfft::detail
