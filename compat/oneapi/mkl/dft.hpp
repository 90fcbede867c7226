// oneMKL's DFT for SYCL, in the spellings of every release since 2021. Link libanyfft_sycl.
#pragma once

#include <mkl_dfti.h>
#include <mkl_version.h>

#include <anyfft/onemkl/compute.hpp>
#include <anyfft/onemkl/descriptor.hpp>
#include <cinttypes>
#include <oneapi/mkl/dft/spec.hpp>
#include <oneapi/mkl/exceptions.hpp>
#include <sycl/sycl.hpp>
#include <vector>

namespace oneapi::mkl::dft {
inline namespace anyfft_v1 {

// Lengths are slowest first.
template <precision Precision, domain Domain>
class descriptor : public ::anyfft::detail::onemkl::BasicDescriptor<::anyfft::detail::onemkl::Namespace::mkl,
                                                                    Precision, Domain> {
 public:
  // NOLINTBEGIN(google-explicit-constructor): programs write `descriptor<...> d = {lengths}`.
  descriptor(std::int64_t length) : descriptor::BasicDescriptor(&length, 1) {}
  descriptor(std::vector<std::int64_t> lengths)
      : descriptor::BasicDescriptor(lengths.data(), lengths.size()) {}
  // NOLINTEND(google-explicit-constructor)
};

}  // namespace anyfft_v1
}  // namespace oneapi::mkl::dft
