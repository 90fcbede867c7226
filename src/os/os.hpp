// The operating-system calls of libanyfft. A port replaces os.cpp.
#pragma once

#include <cstddef>
#include <functional>
#include <mutex>
#include <string_view>

namespace anyfft::detail::os {

// Empty if it is not set.
std::string_view environment(const char* name);

// The CPUs in the calling thread's affinity mask.
int usable_cpus();
// Equal in processes that run on one host with the same affinity mask.
std::size_t cpu_set_identity();

// Makes the calling thread's affinity mask the one that workers adopt.
void share_affinity();
// Cheap unless the mask has changed since the `version` that this thread last saw, which starts at 0.
void adopt_shared_affinity(unsigned& version);

// A detached thread that leaves the program's signals to the program's own threads. Throws as std::thread.
void start_worker(std::function<void()> body);

// Of the data cache at level 1, 2 or 3; 0 if unknown.
std::size_t cache_bytes(int level);

// RAM and swap.
std::size_t memory_bytes();

// Asks for large pages in a block that has not been touched yet.
void prefer_huge_pages(void* block, std::size_t bytes);

// The lock for process-wide state. fork() waits for it, so a child never inherits it locked.
// Hold it briefly, and never while taking another.
std::mutex& fork_safe_mutex();

// Differs between a process and each of its forked descendants.
unsigned fork_generation();

// A shared library that stays loaded, or null.
void* open_library(const char* name);
void* find_symbol(void* library, const char* name);

}  // namespace anyfft::detail::os
