#pragma once

#include <anyfft/detail/sycl_queue.hpp>
#include <array>
#include <cstdint>

namespace anyfft::detail::portable {

// With a buffer, so many bytes into it. Without, a USM address.
struct Location {
  SyclBuffer* buffer;
  std::intptr_t bytes;
};

// Of a launch's in, in_imag, out and out_imag.
using Locations = std::array<Location, 4>;

}  // namespace anyfft::detail::portable
