// Kernels that are compiled for their shapes, by SYCL's kernel compiler.
#pragma once

#include <memory>
#include <string>
#include <sycl/sycl.hpp>

#include "backends/sycl/engine.hpp"
#include "backends/sycl/location.hpp"

namespace anyfft::detail::portable {

// Whether the runtime has the compiler, and the device takes what it makes.
bool has_kernel_compiler(const sycl::device& device);

// Differs between releases of the compiler, and with its options.
std::string kernel_compiler_identity();

// The SPIR-V depends on the source alone: any device that has the compiler gives the same.
std::string compile_to_spirv(const sycl::queue& queue, const std::string& source,
                             const gpu::Headers& headers);

class CompiledKernel final : public gpu::Kernel {
 public:
  // Has the driver make its machine code.
  CompiledKernel(const sycl::queue& queue, const std::string& spirv, const gpu::Shape& shape,
                 RegisterMode mode);

  void enqueue(sycl::handler& group, const gpu::Launch& launch, const Locations& locations) const;

 private:
  sycl::kernel kernel_;
  std::size_t threads_, argument_bytes_;
};

}  // namespace anyfft::detail::portable
