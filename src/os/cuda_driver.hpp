// Opens NVIDIA's driver at run time, so that everything builds and loads without CUDA.
#pragma once

#include <anyfft/error.hpp>
#include <string>
#include <string_view>

#include "os/os.hpp"

namespace anyfft::detail::cuda {

using Result = int;  // 0 is success.

#ifdef _WIN32
inline constexpr const char* driver_file = "nvcuda.dll";
inline std::string nvrtc_file(int major) { return "nvrtc64_" + std::to_string(major) + "0_0.dll"; }
#else
inline constexpr const char* driver_file = "libcuda.so.1";
inline std::string nvrtc_file(int major) { return "libnvrtc.so." + std::to_string(major); }
#endif

// Fills function pointers from a library that was opened at run time.
struct Symbols {
  void* library;
  const char* description;

  template <class Function>
  void operator()(Function*& function, const char* name) const {
    function = reinterpret_cast<Function*>(os::find_symbol(library, name));
    if (function == nullptr) {
      throw error(errc::unavailable, "engine", std::string(description) + " is too old: it has no " + name);
    }
  }
};

inline std::string name_of(Result result, const Symbols& find) {
  Result (*error_name)(Result, const char**) = nullptr;
  find(error_name, "cuGetErrorName");
  const char* name = nullptr;
  return error_name(result, &name) == 0 ? name : "CUDA error " + std::to_string(result);
}

// The driver, initialised. Throws errc::unavailable, saying what is missing.
inline Symbols open_driver() {
  const Symbols find{os::open_library(driver_file), "the NVIDIA driver"};
  if (find.library == nullptr) {
    throw error(errc::unavailable, "engine",
                std::string("cuda needs the NVIDIA driver, but ") + driver_file + " was not found");
  }
  Result (*initialise)(unsigned) = nullptr;
  find(initialise, "cuInit");
  if (const Result result = initialise(0); result != 0) {
    throw error(errc::unavailable, "engine",
                "the NVIDIA driver found no usable GPU: " + name_of(result, find));
  }
  return find;
}

// `action` completes "could not ...".
[[noreturn, gnu::cold]] inline void fail(Result result, std::string_view action) {
  constexpr Result out_of_memory = 2;
  const std::string reason = "could not " + std::string(action) + ": ";
  if (result == out_of_memory)
    throw error(errc::out_of_memory, "device", reason + "no device memory is left");
  throw error(errc::device_failure, "device", reason + name_of(result, open_driver()));
}

inline void check(Result result, std::string_view action) {
  if (result != 0) fail(result, action);
}

}  // namespace anyfft::detail::cuda
