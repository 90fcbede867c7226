// What libanyfft_mpi exports for oneMKL's distributed descriptor. Needs no SYCL. Not for programs.
#pragma once

#include <anyfft/anyfft.h>
#include <mpi.h>

#include <anyfft/onemkl/arguments.hpp>
#include <anyfft/onemkl/site.hpp>
#include <cstdint>
#include <functional>
#include <memory>
#include <vector>

namespace oneapi::mkl::experimental::dft {
inline namespace anyfft_v1 {

enum class distributed_config_param {
  fwd_divided_dimension,
  bwd_divided_dimension,
  fwd_distribution,
  bwd_distribution,
  fwd_local_data_size_bytes,
  bwd_local_data_size_bytes
};

}  // namespace anyfft_v1
}  // namespace oneapi::mkl::experimental::dft

namespace anyfft::detail::onemkl {

using oneapi::mkl::experimental::dft::distributed_config_param;
using Integers = std::vector<std::int64_t>;

struct DistributedState;

// Reports failures as the C API does, so that a program need catch no class of the library's. Reading a
// size before the commit is ANYFFT_UNAVAILABLE, of COMMIT_STATUS.
class ANYFFT_API DistributedDescriptor {
 public:
  // After a failure it can only be destroyed.
  DistributedDescriptor(MPI_Comm comm, oneapi::mkl::dft::precision precision, oneapi::mkl::dft::domain domain,
                        const Integers& lengths, anyfft_status& status);
  DistributedDescriptor(const DistributedDescriptor&) = delete;
  DistributedDescriptor& operator=(const DistributedDescriptor&) = delete;
  ~DistributedDescriptor();

  anyfft_status set(config_param param, const Value& value);
  anyfft_status set(distributed_config_param param, std::int64_t value);
  anyfft_status set(distributed_config_param param, const Integers& lower, const Integers& upper,
                    const Integers& strides);
  anyfft_status get(config_param param, const Destination& destination) const;
  anyfft_status get(distributed_config_param param, std::int64_t* value) const;
  anyfft_status get(distributed_config_param param, Integers* lower, Integers* upper,
                    Integers* strides) const;

  // What the callbacks throw is a failure on every rank.
  anyfft_status commit(const std::function<Site()>& locate);
  anyfft_status compute(bool forward, bool one_array, const void* in, void* out,
                        const std::function<void()>& await);

 private:
  std::unique_ptr<DistributedState> state_;
};

}  // namespace anyfft::detail::onemkl
