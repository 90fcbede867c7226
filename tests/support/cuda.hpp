// CUDA's libraries for tests and benchmarks, opened at run time so that building needs no toolkit.
#pragma once

#include <dlfcn.h>

#include <cstddef>
#include <memory>
#include <stdexcept>
#include <string>

namespace anyfft::test {

// Calls functions that return 0 for success. The arguments must have the parameters' exact sizes.
class Library {
 public:
  explicit Library(const char* name) : handle_(dlopen(name, RTLD_NOW)) {
    if (handle_ == nullptr) throw std::runtime_error(std::string(name) + " is not on the library path");
  }

  template <class... Arguments>
  int status(const char* name, Arguments... arguments) const {
    const auto function = reinterpret_cast<int (*)(Arguments...)>(dlsym(handle_, name));
    return function != nullptr ? function(arguments...) : -1;
  }

  template <class... Arguments>
  void operator()(const char* name, Arguments... arguments) const {
    if (const int result = status(name, arguments...); result != 0) {
      throw std::runtime_error(std::string(name) + " failed with " + std::to_string(result));
    }
  }

  template <class Function>
  [[nodiscard]] Function* find(const char* name) const {
    return reinterpret_cast<Function*>(dlsym(handle_, name));
  }

 private:
  void* handle_;
};

// The driver API, with the first device's primary context current on the calling thread.
inline const Library& cuda_driver() {
  static const Library driver("libcuda.so.1");
  thread_local void* context = nullptr;
  if (context == nullptr) {
    driver("cuInit", 0);
    driver("cuDevicePrimaryCtxRetain", &context, 0);
    driver("cuCtxSetCurrent", context);
  }
  return driver;
}

template <class... Arguments>
void cu(const char* name, Arguments... arguments) {
  cuda_driver()(name, arguments...);
}

// Something that the driver makes with `create(&handle, arguments...)` and takes back with `destroy`.
template <class... Arguments>
std::shared_ptr<std::byte> cuda_object(const char* create, const char* destroy, Arguments... arguments) {
  std::byte* handle = nullptr;
  cu(create, &handle, arguments...);
  return {handle, [destroy](std::byte* each) { cuda_driver().status(destroy, each); }};
}

inline std::shared_ptr<std::byte> device_memory(std::size_t bytes) {
  return cuda_object("cuMemAlloc_v2", "cuMemFree_v2", bytes);
}

// It does not wait for the default stream.
inline std::shared_ptr<std::byte> cuda_stream() {
  return cuda_object("cuStreamCreate", "cuStreamDestroy_v2", 1);
}

}  // namespace anyfft::test
