#include "cuda/engine.hpp"

#include <anyfft/error.hpp>

namespace anyfft::detail::cuda {

int resolve_device(int device) { return device; }

std::unique_ptr<Executable> build(const Problem&, const options&) {
  throw error(errc::unsupported, "engine", "the cuda engine has no kernels yet");
}

}  // namespace anyfft::detail::cuda
