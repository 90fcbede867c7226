#include "os/memory.hpp"

#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/sysinfo.h>
#include <unistd.h>

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <memory>

#include "os/cgroups.hpp"

namespace anyfft::detail::os {
namespace {

// On the pages that lie wholly inside the block.
void advise(void* block, std::size_t bytes, std::size_t page_bytes, int advice) {
  if (std::align(page_bytes, page_bytes, block, bytes) != nullptr)
    madvise(block, bytes - bytes % page_bytes, advice);
}

}  // namespace

std::size_t memory_bytes() {
  struct sysinfo info{};
  if (sysinfo(&info) != 0) return SIZE_MAX;
  const std::size_t ram = info.totalram * info.mem_unit, swap = info.totalswap * info.mem_unit;
  return std::min(ram, cgroups::memory_limit()) + swap;
}

std::size_t memory_limit() {
  std::size_t least = cgroups::memory_limit();
  for (const auto resource : {RLIMIT_AS, RLIMIT_DATA}) {
    if (rlimit limit{}; getrlimit(resource, &limit) == 0)
      least = std::min<std::size_t>(least, limit.rlim_cur);
  }
  return least;
}

std::size_t page_bytes() { return sysconf(_SC_PAGESIZE); }

void* allocate_aligned(std::size_t bytes, std::size_t alignment) {
  void* block = nullptr;
  return posix_memalign(&block, alignment, bytes) == 0 ? block : nullptr;
}

void free_aligned(void* block) { std::free(block); }

bool set_accessible(void* pages, std::size_t bytes, bool accessible) {
  return mprotect(pages, bytes, accessible ? PROT_READ | PROT_WRITE : PROT_NONE) == 0;
}

void prefer_huge_pages(void* block, std::size_t bytes) {
  advise(block, bytes, std::size_t{2} << 20, MADV_HUGEPAGE);
}

void discard_pages(void* block, std::size_t bytes) { advise(block, bytes, page_bytes(), MADV_DONTNEED); }

}  // namespace anyfft::detail::os
