// Turns the library's faults into whichever exception classes the program was compiled with.
#pragma once

#include <anyfft/onemkl/library.hpp>
#include <oneapi/mkl/exceptions.hpp>
#include <stdexcept>
#include <string>

namespace anyfft::detail::onemkl {
#ifdef ANYFFT_ONEMKL_EXCEPTIONS
inline namespace our_exceptions {

class SizeBeforeCommit : public oneapi::mkl::invalid_argument, public oneapi::mkl::uninitialized {
 public:
  SizeBeforeCommit(const std::string& domain, const std::string& function, const std::string& info)
      : invalid_argument(domain, function, info), uninitialized(domain, function, info) {}
};
template <Namespace Space>
using SizeBeforeCommitIn = SizeBeforeCommit;
#else
inline namespace intel_exceptions {

template <Namespace Space>
using SizeBeforeCommitIn =
    std::conditional_t<Space == Namespace::mkl, oneapi::mkl::uninitialized, oneapi::mkl::invalid_argument>;
#endif

// Adds the reason to a class whose constructor takes none.
template <class Base>
class Explained : public Base {
 public:
  Explained(const Base& base, const std::string& info) : Base(base), text_(base.what() + (": " + info)) {}
  [[nodiscard]] const char* what() const noexcept override { return text_.what(); }

 private:
  std::runtime_error text_;
};

template <Namespace Space>
void raise(Fault fault, const char* function, const std::string& info, const sycl::device* device) {
  namespace mkl = oneapi::mkl;
  switch (fault) {
    case Fault::invalid_argument:
      throw mkl::invalid_argument("dft", function, info);
    case Fault::uninitialized:
      throw mkl::uninitialized("dft", function, info);
    case Fault::size_before_commit:
      throw SizeBeforeCommitIn<Space>("dft", function, info);
    case Fault::unimplemented:
      throw mkl::unimplemented("dft", function, info);
    case Fault::host_bad_alloc:
      throw Explained(mkl::host_bad_alloc("dft", function), info);
    case Fault::device_bad_alloc:
      throw Explained(mkl::device_bad_alloc("dft", function, *device), info);
    case Fault::unsupported_device:
      throw Explained(mkl::unsupported_device("dft", function, *device), info);
    case Fault::computation_error:
      break;
  }
  throw mkl::computation_error("dft", function, info);
}

}  // inline namespace
}  // namespace anyfft::detail::onemkl
