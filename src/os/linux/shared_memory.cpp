#include "os/shared_memory.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/random.h>
#include <sys/resource.h>
#include <unistd.h>

#include <array>
#include <cinttypes>
#include <cstdio>
#include <cstring>

namespace anyfft::detail::os {
namespace {

using Text = std::array<char, 96>;

Text name_of(const SharedMemory::Ticket& ticket) {
  Text name{};
  (void)std::snprintf(name.data(), name.size(), "anyfft-%016" PRIx64, ticket.token);
  return name;
}

}  // namespace

SharedMemory::Ticket SharedMemory::open(std::size_t bytes) noexcept {
  Ticket ticket{.process = getpid()};
  rlimit file_size{};  // Going beyond it would raise a signal.
  if (getrlimit(RLIMIT_FSIZE, &file_size) != 0 || bytes > file_size.rlim_cur ||
      getrandom(&ticket.token, sizeof ticket.token, 0) < 0) {
    return {};
  }
  ticket.file = memfd_create(name_of(ticket).data(), MFD_CLOEXEC);
  if (ticket.file >= 0 && ftruncate(ticket.file, static_cast<off_t>(bytes)) == 0) return ticket;
  close(ticket);
  return {};
}

void SharedMemory::close(const Ticket& ticket) noexcept {
  if (ticket.file >= 0) ::close(ticket.file);
}

SharedMemory::SharedMemory(const Ticket& ticket, std::size_t bytes) noexcept {
  Text path{}, target{};
  (void)std::snprintf(path.data(), path.size(), "/proc/%d/fd/%d", ticket.process, ticket.file);
  if (readlink(path.data(), target.data(), target.size() - 1) < 0 ||
      std::strstr(target.data(), name_of(ticket).data()) == nullptr) {
    return;
  }
  const int file = ::open(path.data(), O_RDWR | O_CLOEXEC);
  if (file < 0) return;
  void* const memory = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
  ::close(file);
  if (memory == MAP_FAILED) return;
  data_ = static_cast<std::byte*>(memory);
  bytes_ = bytes;
}

SharedMemory::~SharedMemory() {
  if (data_ != nullptr) munmap(data_, bytes_);
}

}  // namespace anyfft::detail::os
