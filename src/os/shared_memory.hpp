// Memory that several processes of one host map. Linux only.
#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>

namespace anyfft::detail::os {

// It starts as zeros, and has no name in a file system, so it goes with its last process however that ends.
// Nothing here throws or allocates: a failure leaves data() null.
class SharedMemory {
 public:
  // How other processes find it, while its maker has it open.
  struct Ticket {
    std::int32_t process = 0, file = -1;
    std::uint64_t token = 0;  // Tells it from whatever has those numbers on another host.
  };

  static Ticket open(std::size_t bytes) noexcept;
  // For the maker, once all have mapped it.
  static void close(const Ticket& ticket) noexcept;

  SharedMemory() = default;
  SharedMemory(const Ticket& ticket, std::size_t bytes) noexcept;
  SharedMemory(SharedMemory&& other) noexcept { *this = std::move(other); }
  SharedMemory& operator=(SharedMemory&& other) noexcept {
    std::swap(data_, other.data_);
    std::swap(bytes_, other.bytes_);
    return *this;
  }
  ~SharedMemory();

  [[nodiscard]] std::byte* data() const { return data_; }

 private:
  std::byte* data_ = nullptr;
  std::size_t bytes_ = 0;
};

}  // namespace anyfft::detail::os
