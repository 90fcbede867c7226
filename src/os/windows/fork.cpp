// Windows has no fork().
#include "os/fork.hpp"

namespace anyfft::detail::os {

std::mutex& fork_safe_mutex() {
  static auto* const mutex = new std::mutex;  // Never destroyed, so it serves exit handlers.
  return *mutex;
}

unsigned fork_generation() { return 0; }

}  // namespace anyfft::detail::os
