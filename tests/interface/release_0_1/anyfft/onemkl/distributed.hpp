// What libanyfft_mpi exports for oneMKL's distributed descriptor. Needs no SYCL. Not for programs.
#pragma once

#include <mpi.h>

#include <anyfft/export.hpp>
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

// Throws anyfft::errors. Reading a size before the commit is errc::unavailable, of COMMIT_STATUS.
class ANYFFT_API Distributed {
 public:
  Distributed(MPI_Comm comm, oneapi::mkl::dft::precision precision, oneapi::mkl::dft::domain domain,
              const Integers& lengths);
  Distributed(const Distributed&) = delete;
  Distributed& operator=(const Distributed&) = delete;
  ~Distributed();

  void set(config_param param, const Value& value);
  void set(distributed_config_param param, std::int64_t value);
  void set(distributed_config_param param, const Integers& lower, const Integers& upper,
           const Integers& strides);
  void get(config_param param, const Destination& destination) const;
  void get(distributed_config_param param, std::int64_t* value) const;
  void get(distributed_config_param param, Integers* lower, Integers* upper, Integers* strides) const;

  // What the callbacks throw reaches every rank.
  void commit(const std::function<Site()>& locate);
  void compute(bool forward, bool one_array, const void* in, void* out, const std::function<void()>& await);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace anyfft::detail::onemkl
