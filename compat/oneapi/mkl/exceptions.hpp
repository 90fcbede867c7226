// oneMKL's exceptions. Where Intel's header exists its classes are used, so that one handler catches the
// errors of both libraries.
#if !defined(ANYFFT_WITHOUT_MKL) && __has_include_next(<oneapi/mkl/exceptions.hpp>)
#pragma GCC system_header
#include_next <oneapi/mkl/exceptions.hpp>
#elif !defined(ANYFFT_ONEMKL_EXCEPTIONS)
#define ANYFFT_ONEMKL_EXCEPTIONS

#include <stdexcept>
#include <string>
#include <sycl/sycl.hpp>

// The inline namespace keeps these apart from Intel's classes, whose layout differs, in the same process.
namespace oneapi::mkl {
inline namespace anyfft_v1 {

// what() reads "oneapi::mkl::<domain>::<function>: <info>". The one-string constructors are oneMath's.
class exception : public std::runtime_error {
 public:
  exception() : std::runtime_error("oneapi::mkl") {}
  explicit exception(const std::string& message) : std::runtime_error(message) {}
  exception(const std::string& domain, const std::string& function, const std::string& info = "")
      : std::runtime_error("oneapi::mkl" + after("::", domain) + after("::", function) + after(": ", info)) {}

 protected:
  static std::string after(const char* separator, const std::string& text) {
    return text.empty() ? text : separator + text;
  }
  void reword(const std::string& domain, const std::string& function, const char* kind,
              const std::string& info) {
    *this = exception(domain, function, kind + after(": ", info));
  }
};

// One error is both of the next two, so they share their base. They set the message in their bodies, because
// a class derived from them does not run their initialiser of a virtual base.
class invalid_argument : public virtual exception {
 public:
  explicit invalid_argument(const std::string& message) { exception::operator=(exception(message)); }
  invalid_argument(const std::string& domain, const std::string& function, const std::string& info = "") {
    reword(domain, function, "invalid argument", info);
  }
};

class uninitialized : public virtual exception {
 public:
  explicit uninitialized(const std::string& message) { exception::operator=(exception(message)); }
  uninitialized(const std::string& domain, const std::string& function, const std::string& info = "") {
    reword(domain, function, "not initialised", info);
  }
};

class unimplemented : public exception {
 public:
  explicit unimplemented(const std::string& message) : exception(message) {}
  unimplemented(const std::string& domain, const std::string& function, const std::string& info = "")
      : exception(domain, function, "not implemented" + after(": ", info)) {}
};

class computation_error : public exception {
 public:
  explicit computation_error(const std::string& message) : exception(message) {}
  computation_error(const std::string& domain, const std::string& function, const std::string& info = "")
      : exception(domain, function, "the computation failed" + after(": ", info)) {}
};

class batch_error : public exception {
 public:
  explicit batch_error(const std::string& message) : exception(message) {}
  batch_error(const std::string& domain, const std::string& function, const std::string& info = "")
      : exception(domain, function, "a member of the batch failed" + after(": ", info)) {}
};

class host_bad_alloc : public exception {
 public:
  explicit host_bad_alloc(const std::string& message) : exception(message) {}
  host_bad_alloc(const std::string& domain, const std::string& function)
      : exception(domain, function, "out of host memory") {}
};

class device_bad_alloc : public exception {
 public:
  explicit device_bad_alloc(const std::string& message) : exception(message) {}
  device_bad_alloc(const std::string& domain, const std::string& function, const sycl::device& device)
      : exception(domain, function, "out of memory on " + device.get_info<sycl::info::device::name>()) {}
};

class unsupported_device : public exception {
 public:
  explicit unsupported_device(const std::string& message) : exception(message) {}
  unsupported_device(const std::string& domain, const std::string& function, const sycl::device& device)
      : exception(domain, function, device.get_info<sycl::info::device::name>() + " is not supported") {}
};

}  // namespace anyfft_v1
}  // namespace oneapi::mkl

#endif
