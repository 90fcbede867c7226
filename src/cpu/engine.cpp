#include "cpu/engine.hpp"

#include <anyfft/error.hpp>

namespace anyfft::detail::cpu {

int threads_for(const problem&, int) { return 1; }

std::unique_ptr<Executable> build(const Problem&, const options&) {
  throw error(errc::unsupported, "engine", "the cpu engine has no kernels yet");
}

}  // namespace anyfft::detail::cpu
