// Memory far from any other, so that a write that strays from it is a crash and damages nothing.
#pragma once

#include <sys/mman.h>

#include <cstddef>
#include <new>

namespace anyfft::verify {

class FencedMemory {
 public:
  // With MAP_SHARED, a forked child shares it.
  explicit FencedMemory(std::size_t bytes, int sharing = MAP_PRIVATE)
      : bytes_(bytes + 2 * fence_bytes),
        start_(mmap(nullptr, bytes_, PROT_NONE, sharing | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0)) {
    if (start_ == MAP_FAILED || mprotect(data(), bytes, PROT_READ | PROT_WRITE) != 0) throw std::bad_alloc();
  }
  FencedMemory(const FencedMemory&) = delete;
  FencedMemory& operator=(const FencedMemory&) = delete;
  ~FencedMemory() { munmap(start_, bytes_); }

  [[nodiscard]] void* data() const { return static_cast<std::byte*>(start_) + fence_bytes; }

 private:
  static constexpr std::size_t fence_bytes = std::size_t{64} << 20;

  std::size_t bytes_;
  void* start_;
};

}  // namespace anyfft::verify
