// Every operating-system call that the library makes. A port replaces os.cpp.
#pragma once

#include <cstddef>
#include <mutex>
#include <string_view>

namespace anyfft::detail::os {

// Empty if it is not set.
std::string_view environment(const char* name);

// The CPUs in the calling thread's affinity mask.
int usable_cpus();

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
