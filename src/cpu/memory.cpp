#include "cpu/memory.hpp"

#include <algorithm>
#include <anyfft/error.hpp>
#include <cstring>
#include <new>
#include <string>

#include "os/memory.hpp"

#if defined(__SANITIZE_ADDRESS__)
#include <sanitizer/asan_interface.h>
#endif

namespace anyfft::detail::cpu {
namespace {

// What a pool may keep idle for overlapping calls; it always keeps one block.
constexpr Bytes max_idle_bytes = Bytes{16} << 20;
constexpr Bytes max_idle_blocks = 64;

#if defined(__SANITIZE_ADDRESS__)
constexpr Bytes shared_block_bytes = 0;  // So that the end of every table is guarded.
void guard(const Byte* unused, Bytes size) { __asan_poison_memory_region(unused, size); }
#else
constexpr Bytes shared_block_bytes = 4096;
void guard(const Byte* /*unused*/, Bytes /*size*/) {}
#endif

// A smaller block is left to the allocator, which will soon have another use for it.
constexpr Bytes min_discarded_bytes = Bytes{1} << 20;

}  // namespace

void Block::Free::operator()(Byte* allocation) const {
  if (size >= min_discarded_bytes) os::discard_pages(allocation, size);
  ::operator delete(allocation);
}

bool host_holds(double bytes) {
  constexpr double always_there = 64 << 20;  // Not worth a system call.
  return bytes < always_there || bytes < static_cast<double>(os::memory_bytes());
}

Block allocate_block(Bytes size) {
  const bool fits = host_holds(static_cast<double>(size));
  auto* const allocation =
      static_cast<Byte*>(fits ? ::operator new(size + cache_line, std::nothrow) : nullptr);
  if (allocation == nullptr) {
    throw error(
        errc::out_of_memory, "axes",
        "there is too little host memory for " + std::to_string(size) + " bytes of tables or scratch");
  }
  Block block(allocation, size);
  guard(block.get() + size, allocation + cache_line - block.get());
  os::prefer_huge_pages(block.get(), size);
  return block;
}

// Small tables share blocks, since an allocation takes as long as filling one.
Byte* Tables::allocate(Bytes size) {
  const Bytes taken = whole_lines(size + table_slack);
  Byte* table = nullptr;
  if (taken > shared_block_bytes / 2) {
    table = blocks_.emplace_back(allocate_block(taken)).get();
  } else {
    if (taken > std::ssize(spare_))
      spare_ = {blocks_.emplace_back(allocate_block(shared_block_bytes)).get(), shared_block_bytes};
    table = spare_.data();
    spare_ = spare_.subspan(taken);
  }
  std::memset(table + size, 0, table_slack);
  bytes_ += size;
  return table;
}

ScratchPool::ScratchPool(Bytes size)
    : size_(size), idle_(std::clamp<Bytes>(max_idle_bytes / size, 1, max_idle_blocks)) {
  idle_[0] = allocate_block(size).release();
}

ScratchPool::~ScratchPool() {
  for (std::atomic<Byte*>& slot : idle_) const Block freed(slot, size_);
}

Block ScratchPool::take() {
  for (std::atomic<Byte*>& slot : idle_) {
    if (slot.load(std::memory_order_relaxed) == nullptr) continue;
    if (Byte* block = slot.exchange(nullptr, std::memory_order_acquire)) return {block, size_};
  }
  return allocate_block(size_);
}

void ScratchPool::give_back(Block block) {
  Byte* const spare = block.release();
  for (std::atomic<Byte*>& slot : idle_) {
    Byte* empty = nullptr;
    if (slot.compare_exchange_strong(empty, spare, std::memory_order_release)) return;
  }
  const Block freed(spare, 0);  // With its pages, which the next call that overlaps is likely to get.
}

}  // namespace anyfft::detail::cpu
