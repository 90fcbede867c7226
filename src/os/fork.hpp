// What process-wide state needs to survive a fork(), which may come while any other thread is anywhere.
// A function-local static needs nothing: see linux/static_guards.cpp.
#pragma once

#include <mutex>

namespace anyfft::detail::os {

// The lock for process-wide state. fork() waits for it, so a child never inherits it locked.
// Hold it briefly, and never while taking another.
std::mutex& fork_safe_mutex();

// How many forks lie between this process and the one that loaded the library.
unsigned fork_generation();

}  // namespace anyfft::detail::os
