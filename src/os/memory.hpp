// The host's memory.
#pragma once

#include <cstddef>

namespace anyfft::detail::os {

// The most that the process could ever touch: RAM within its cgroup's limit, and swap.
std::size_t memory_bytes();

// The lowest of the limits that were put on the process, by its cgroup, RLIMIT_AS or RLIMIT_DATA, or
// SIZE_MAX.
std::size_t memory_limit();

std::size_t page_bytes();

// Null if there is no memory. On Linux, free() takes the block too.
void* allocate_aligned(std::size_t bytes, std::size_t alignment);
void free_aligned(void* block);

// For whole pages. Returns false if that fails.
bool set_accessible(void* pages, std::size_t bytes, bool accessible);

// Asks for large pages in a block that has not been touched yet.
void prefer_huge_pages(void* block, std::size_t bytes);

// Gives the system the pages of a block that is about to be freed. The allocator might keep them.
void discard_pages(void* block, std::size_t bytes);

}  // namespace anyfft::detail::os
