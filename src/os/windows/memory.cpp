#include "os/memory.hpp"

#include <malloc.h>

#include "os/cgroups.hpp"
#include "os/windows/api.hpp"

namespace anyfft::detail::os {

std::size_t memory_bytes() {
  MEMORYSTATUSEX status{};
  status.dwLength = sizeof status;
  if (GlobalMemoryStatusEx(&status) == 0) return SIZE_MAX;
  return std::min<std::size_t>(status.ullTotalPageFile, memory_limit());  // That counts RAM too.
}

std::size_t memory_limit() { return cgroups::memory_limit(); }

std::size_t page_bytes() {
  SYSTEM_INFO system{};
  GetSystemInfo(&system);
  return system.dwPageSize;
}

void* allocate_aligned(std::size_t bytes, std::size_t alignment) { return _aligned_malloc(bytes, alignment); }

void free_aligned(void* block) { _aligned_free(block); }

bool set_accessible(void* pages, std::size_t bytes, bool accessible) {
  DWORD before = 0;
  return VirtualProtect(pages, bytes, accessible ? PAGE_READWRITE : PAGE_NOACCESS, &before) != 0;
}

// Large pages need a privilege that programs do not have by default.
void prefer_huge_pages(void* /*block*/, std::size_t /*bytes*/) {}

// The heap itself gives a large block back to the system.
void discard_pages(void* /*block*/, std::size_t /*bytes*/) {}

}  // namespace anyfft::detail::os
