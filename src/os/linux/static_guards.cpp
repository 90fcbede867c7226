// The guards of function-local statics, which the linker puts in place of the C++ run time's. With those, a
// child that was forked while another thread initialised a static would wait for that thread for ever. These
// note in which process the initialisation began, and a child begins it again.
#include <atomic>
#include <chrono>
#include <cstdint>
#include <thread>

#include "os/fork.hpp"

namespace {

// The Itanium C++ ABI gives each static 8 bytes of zeros. Compiled code tests the first, and leaves us the
// rest.
struct Guard {
  std::atomic<std::uint8_t> done;
  std::atomic<std::uint32_t> claimant;  // One more than the fork generation that is initialising, or 0.
};
static_assert(sizeof(Guard) == 8);

}  // namespace

extern "C" {

// Returns 1 if the caller is to initialise the static.
[[gnu::used]] int __wrap___cxa_guard_acquire(Guard* guard) noexcept {
  const std::uint32_t this_process = anyfft::detail::os::fork_generation() + 1;
  while (guard->done == 0) {
    if (guard->claimant.exchange(this_process) != this_process) return 1;
    std::this_thread::sleep_for(std::chrono::microseconds(100));
  }
  return 0;
}

[[gnu::used]] void __wrap___cxa_guard_release(Guard* guard) noexcept { guard->done = 1; }

// The initialiser threw.
[[gnu::used]] void __wrap___cxa_guard_abort(Guard* guard) noexcept { guard->claimant = 0; }
}
