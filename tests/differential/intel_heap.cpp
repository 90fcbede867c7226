// Intel's library overruns buffers of its own in some transforms. It allocates through these four documented
// pointers, so here each of its blocks ends at a fence: an overrun is then a crash in that transform, and not
// damage to the heap that our library shares.
#include <i_malloc.h>
#include <unistd.h>

#include <algorithm>
#include <anyfft/detail/rounding.hpp>
#include <cstddef>
#include <cstring>

#include "differential/fenced_memory.hpp"

namespace {

using anyfft::detail::round_up;
using anyfft::verify::FencedMemory;

// Lies just below each block.
struct Header {
  FencedMemory* memory;
  std::size_t bytes;
};

Header& header_of(void* block) { return static_cast<Header*>(block)[-1]; }

// The block holds zeros.
void* allocate(std::size_t bytes) try {
  const std::size_t aligned = round_up(bytes, alignof(std::max_align_t));
  const std::size_t mapped = round_up(sizeof(Header) + aligned, static_cast<std::size_t>(getpagesize()));
  auto* const memory = new FencedMemory(mapped);
  void* const block = static_cast<std::byte*>(memory->data()) + (mapped - aligned);
  header_of(block) = {memory, bytes};
  return block;
} catch (const std::bad_alloc&) {
  return nullptr;
}

void* allocate_array(std::size_t count, std::size_t bytes) { return allocate(count * bytes); }

void release(void* block) {
  if (block != nullptr) delete header_of(block).memory;
}

void* reallocate(void* block, std::size_t bytes) {
  void* const moved = allocate(bytes);
  if (moved == nullptr || block == nullptr) return moved;
  std::memcpy(moved, block, std::min(bytes, header_of(block).bytes));
  release(block);
  return moved;
}

}  // namespace

i_malloc_t i_malloc = allocate;
i_calloc_t i_calloc = allocate_array;
i_realloc_t i_realloc = reallocate;
i_free_t i_free = release;
