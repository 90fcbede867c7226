// CUDA's libraries for the command, the tests and the benchmarks, opened at run time so that building needs
// no toolkit.
#pragma once

#include <cstddef>
#include <memory>
#include <stdexcept>
#include <string>

#include "os/cuda_driver.hpp"
#include "verify/check.hpp"
#include "verify/timing.hpp"

namespace anyfft::verify {

// Calls functions that return 0 for success. The arguments must have the parameters' exact sizes.
class Library {
 public:
  explicit Library(const detail::cuda::Symbols& symbols) : symbols_(symbols) {}
  explicit Library(const char* name) : symbols_{detail::os::open_library(name), name} {
    if (symbols_.library == nullptr)
      throw std::runtime_error(std::string(name) + " is not on the library path");
  }

  template <class Function>
  [[nodiscard]] Function* find(const char* name) const {
    Function* function = nullptr;
    symbols_(function, name);
    return function;
  }

  template <class... Arguments>
  int status(const char* name, Arguments... arguments) const {
    return find<int(Arguments...)>(name)(arguments...);
  }

  template <class... Arguments>
  void operator()(const char* name, Arguments... arguments) const {
    if (const int result = status(name, arguments...); result != 0) {
      throw std::runtime_error(std::string(name) + " failed with " + std::to_string(result));
    }
  }

 private:
  detail::cuda::Symbols symbols_;
};

// The driver API, with the first device's primary context current on the calling thread.
inline const Library& cuda_driver() {
  static const Library driver(detail::cuda::open_driver());
  thread_local void* context = nullptr;
  if (context == nullptr) {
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

// For a call that puts work in the stream.
template <class Call>
Timer device_timer(void* stream, const Call& call) {
  const auto event = [] { return cuda_object("cuEventCreate", "cuEventDestroy_v2", 0); };
  return [=, start = event(), stop = event()](std::int64_t calls) {
    call();  // So that the device is busy while the first timed call is being issued.
    cu("cuEventRecord", start.get(), stream);
    for (std::int64_t i = 0; i < calls; ++i) call();
    cu("cuEventRecord", stop.get(), stream);
    cu("cuEventSynchronize", stop.get());
    float milliseconds = 0;
    cu("cuEventElapsedTime", &milliseconds, start.get(), stop.get());
    return milliseconds / 1e3;
  };
}

// The CUDA engine, as check() needs it.
class Gpu final : public Target {
 public:
  Gpu() : Target({.engine = engine::cuda}) {}

  void lend(std::span<std::byte> block, const Use& use) const override {
    constexpr std::size_t small_bytes = 64 << 20;
    thread_local const auto stream = cuda_stream();
    thread_local const auto small = device_memory(small_bytes);
    const auto memory = block.size() <= small_bytes ? small : device_memory(block.size());
    cu("cuMemcpyAsync", memory.get(), block.data(), block.size(), stream.get());
    use(memory.get(), stream.get());
    cu("cuMemcpyAsync", block.data(), memory.get(), block.size(), stream.get());
    cu("cuStreamSynchronize", stream.get());
  }
};

}  // namespace anyfft::verify
