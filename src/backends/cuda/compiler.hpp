// Turns a pass into machine code, with NVRTC.
#pragma once

#include <string>
#include <vector>

#include "gpu/run/source.hpp"

namespace anyfft::detail::cuda {

// The few lines that specialise kernel.cuh.
std::string kernel_source(const gpu::Pass& pass, int real_bytes);

class Compiler {
 public:
  // The newest NVRTC whose output a driver of this version loads. Throws errc::unavailable if there is none.
  explicit Compiler(int driver_version);

  // Differs whenever the same source could give other code: NVRTC's version and the options.
  [[nodiscard]] const std::string& identity() const { return identity_; }

  // NVRTC 12.0 lacks the instruction by which the blocks of a cluster pass points.
  [[nodiscard]] bool has_clusters() const { return has_clusters_; }

  // A cubin for a compute capability such as 90. Safe from many threads at once.
  [[nodiscard]] std::string compile(const std::string& source, int architecture,
                                    const gpu::Headers& headers = gpu::kernel_headers()) const;

 private:
  using Program = struct ProgramObject*;

  int (*create_)(Program*, const char* source, const char* name, int headers, const char* const* texts,
                 const char* const* names) = nullptr;
  int (*destroy_)(Program*) = nullptr;
  int (*compile_)(Program, int options, const char* const*) = nullptr;
  int (*log_size_)(Program, std::size_t*) = nullptr;
  int (*log_)(Program, char*) = nullptr;
  int (*cubin_size_)(Program, std::size_t*) = nullptr;
  int (*cubin_)(Program, char*) = nullptr;
  std::vector<const char*> options_;
  std::string identity_;
  bool has_clusters_ = false;
};

}  // namespace anyfft::detail::cuda
