#pragma once

#include "fronts/mkl/sycl/engine.hpp"

namespace anyfft::detail::onemkl {

// A kernel that met an ordinary host pointer would take the whole context down.
class PointerCheck {
 public:
  explicit PointerCheck(const sycl::queue& queue);
  // Throws, naming the argument, unless the pointer is null or the queue's kernels can reach it.
  void operator()(const char* name, const void* pointer) const;

 private:
  std::optional<sycl::context> context_;  // None if the device reaches all memory.
};

Engine portable_engine(const sycl::queue& queue);

}  // namespace anyfft::detail::onemkl
