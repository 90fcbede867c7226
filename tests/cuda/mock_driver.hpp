// A stand-in for NVIDIA's driver, with one device that has no memory pools. It runs no kernel: it keeps
// account of memory, and of which launches the streams and events put in order.
#pragma once

#include <cstddef>
#include <set>
#include <vector>

namespace anyfft::mock {

struct Stream {
  unsigned long long capture = 0;    // Not 0 while it is being captured.
  std::set<std::size_t> launches{};  // Those that must end before its next one starts.
};

struct Launch {
  const void *in, *out;
  std::set<std::size_t> after;
};

struct Device {
  std::vector<Launch> launches;
  std::size_t allocated_bytes = 0, capacity_bytes = std::size_t{1} << 30;
};

Device& device();

// Whether the address is in memory that the device has allocated and not freed.
bool is_allocated(const void* address);

}  // namespace anyfft::mock
