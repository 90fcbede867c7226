// The DFT of oneMath and of the oneAPI specification. Link libanyfft_sycl.
#pragma once

#include <anyfft/onemkl/compute.hpp>
#include <anyfft/onemkl/descriptor.hpp>
#include <oneapi/math/detail/backend_selector.hpp>
#include <oneapi/math/detail/config.hpp>
#include <oneapi/math/exceptions.hpp>
#include <oneapi/math/types.hpp>
#include <vector>

namespace oneapi::math::dft {

using mkl::dft::compute_backward;
using mkl::dft::compute_forward;
using mkl::dft::config_param;
using mkl::dft::config_value;
using mkl::dft::domain;
using mkl::dft::precision;

inline namespace anyfft_v1 {

// Unlike oneMKL's: the distances default to 1, LENGTHS can be set, WORKSPACE reads ALLOW or AVOID, and a
// commit to another queue waits for the old one.
template <precision Precision, domain Domain>
class descriptor : public ::anyfft::detail::onemkl::BasicDescriptor<::anyfft::detail::onemkl::Namespace::math,
                                                                    Precision, Domain> {
 public:
  // NOLINTBEGIN(google-explicit-constructor): programs write `descriptor<...> d = {lengths}`.
  descriptor(std::int64_t length) : descriptor::BasicDescriptor(&length, 1) {}
  descriptor(std::vector<std::int64_t> lengths)
      : descriptor::BasicDescriptor(lengths.data(), lengths.size()) {}
  // NOLINTEND(google-explicit-constructor)
};

}  // namespace anyfft_v1
}  // namespace oneapi::math::dft
