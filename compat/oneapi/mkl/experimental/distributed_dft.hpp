// oneMKL's distributed DFT. Link libanyfft_mpi and libanyfft_sycl.
#pragma once

#include <mpi.h>

#include <anyfft/error.hpp>
#include <anyfft/onemkl/distributed.hpp>
#include <anyfft/onemkl/queue_site.hpp>
#include <cstdint>
#include <oneapi/mkl/dft.hpp>
#include <optional>
#include <string>
#include <type_traits>
#include <vector>

namespace anyfft::detail::onemkl {

// The members that do not depend on the precision and the domain.
class BasicDistributed {
 public:
  template <class T, std::enable_if_t<std::is_move_constructible_v<T>, int> = 0>
  void set_value(config_param param, T value) {
    check("set_value", library_->set(param, to_value(value)));
  }
  // Such as a std::atomic.
  template <class T, std::enable_if_t<std::is_class_v<T> && !std::is_move_constructible_v<T>, int> = 0>
  void set_value(config_param param, const T& value) {
    check("set_value", library_->set(param, to_value(value)));
  }
  void set_value(config_param param, const Integers& values) {
    const Value value{Value::Type::vector, static_cast<std::int64_t>(values.size()), 0, values.data()};
    check("set_value", library_->set(param, value));
  }
  void set_value(distributed_config_param param, std::int64_t value) {
    check("set_value", library_->set(param, value));
  }
  void set_value(distributed_config_param param, const Integers& lower_bound, const Integers& upper_bound,
                 const Integers& strides) {
    check("set_value", library_->set(param, lower_bound, upper_bound, strides));
  }

  template <class T>
  void get_value(config_param param, T* value) const {
    static_assert(destination_type<T>() != Destination::Type::untyped,
                  "no parameter can be read into this type");
    check("get_value", library_->get(param, {destination_type<T>(), value}));
  }
  void get_value(distributed_config_param param, std::int64_t* value) const {
    check("get_value", library_->get(param, value));
  }
  void get_value(distributed_config_param param, Integers* lower_bound, Integers* upper_bound,
                 Integers* strides) const {
    check("get_value", library_->get(param, lower_bound, upper_bound, strides));
  }

  // Collective.
  void commit(sycl::queue& queue) {
    queue_ = queue;
    check("commit", library_->commit([&] { return queue_site(queue); }));
  }

 protected:
  BasicDistributed(MPI_Comm comm, dft::precision precision, dft::domain domain, const Integers& lengths) {
    anyfft_status status = ANYFFT_OK;
    library_.emplace(comm, precision, domain, lengths, status);
    check("distributed_descriptor", status);
  }

 private:
  friend struct DistributedAccess;

  void check(const char* function, anyfft_status status) const {
    if (status == ANYFFT_OK) return;
    const std::string parameter = anyfft_error_parameter(), info = parameter + ": " + anyfft_error_reason();
    const std::optional<sycl::device> device = queue_ ? std::optional(queue_->get_device()) : std::nullopt;
    const sycl::device* const where = device ? &*device : nullptr;
    const bool early = status == ANYFFT_UNAVAILABLE && parameter == "COMMIT_STATUS";
    raise<Namespace::mkl>(early ? Fault::size_before_commit : fault_of(code_of(status), where), function,
                          info, where);
  }

  // Laid out as in release 0.1, whose programs may share a process and a descriptor with today's.
  std::optional<DistributedDescriptor> library_;
  std::optional<sycl::queue> queue_;
};

struct DistributedAccess {
  template <class D, class In, class Out>
  static sycl::event compute(bool forward, D& descriptor, bool one_array, In* in, Out* out,
                             const Events& dependencies) {
    BasicDistributed& self = descriptor;
    sycl::event done;
    const auto await = [&] {
      if (const char* const reason = precision_mismatch<D::element_precision, std::remove_const_t<In>, Out>())
        throw error(errc::invalid_argument, "PRECISION", reason);
      done = queue_turn(*self.queue_, dependencies);
    };
    self.check(forward ? "compute_forward" : "compute_backward",
               self.library_->compute(forward, one_array, in, out, await));
    return done;
  }
};

template <class D>
using IfDistributed = std::enable_if_t<std::is_base_of_v<BasicDistributed, D>, int>;

}  // namespace anyfft::detail::onemkl

namespace oneapi::mkl::experimental::dft {
inline namespace anyfft_v1 {

template <oneapi::mkl::dft::precision Precision, oneapi::mkl::dft::domain Domain>
class distributed_descriptor : public ::anyfft::detail::onemkl::BasicDistributed {
 public:
  // Collective. Lengths are those of the global array, slowest first.
  distributed_descriptor(MPI_Comm comm, const std::vector<std::int64_t>& lengths)
      : BasicDistributed(comm, Precision, Domain, lengths) {}

 private:
  friend struct ::anyfft::detail::onemkl::DistributedAccess;
  static constexpr oneapi::mkl::dft::precision element_precision = Precision;
};

// These are collective, and return when the result is there.
template <class D, class T, ::anyfft::detail::onemkl::IfDistributed<D> = 0>
sycl::event compute_forward(D& descriptor, T* inout, const std::vector<sycl::event>& dependencies = {}) {
  return ::anyfft::detail::onemkl::DistributedAccess::compute(true, descriptor, true, inout, inout,
                                                              dependencies);
}
template <class D, class In, class Out, ::anyfft::detail::onemkl::IfDistributed<D> = 0>
sycl::event compute_forward(D& descriptor, In* in, Out* out,
                            const std::vector<sycl::event>& dependencies = {}) {
  return ::anyfft::detail::onemkl::DistributedAccess::compute(true, descriptor, false, in, out, dependencies);
}
template <class D, class T, ::anyfft::detail::onemkl::IfDistributed<D> = 0>
sycl::event compute_backward(D& descriptor, T* inout, const std::vector<sycl::event>& dependencies = {}) {
  return ::anyfft::detail::onemkl::DistributedAccess::compute(false, descriptor, true, inout, inout,
                                                              dependencies);
}
template <class D, class In, class Out, ::anyfft::detail::onemkl::IfDistributed<D> = 0>
sycl::event compute_backward(D& descriptor, In* in, Out* out,
                             const std::vector<sycl::event>& dependencies = {}) {
  return ::anyfft::detail::onemkl::DistributedAccess::compute(false, descriptor, false, in, out,
                                                              dependencies);
}

}  // namespace anyfft_v1
}  // namespace oneapi::mkl::experimental::dft
