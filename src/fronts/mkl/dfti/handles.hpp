// Which handles are ours. Intel's library makes handles inside its FFTW wrappers and its trigonometric
// transforms, and gives them to the Dfti functions by name. So a handle of ours is a slot of a table, and its
// address alone tells it from another library's.
#pragma once

#include <mkl_dfti.h>

#include <array>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>

#include "fronts/mkl/dfti/descriptor.hpp"

struct DFTI_DESCRIPTOR {
  // Intel's functions read this far into a handle. They answer zeros with a status.
  std::array<std::byte, 64> zeros{};
  anyfft::detail::dfti::Descriptor* descriptor = nullptr;  // Owned. Null while the slot is free.
  DFTI_DESCRIPTOR* next_free = nullptr;
};

namespace anyfft::detail::dfti {

// The table only grows, by linking one more of these, so reading it takes no lock.
struct Slots {
  std::span<DFTI_DESCRIPTOR> own;
  std::atomic<const Slots*> more = nullptr;
};
[[gnu::visibility("hidden")]] extern constinit Slots table;

inline bool is_ours(DFTI_DESCRIPTOR_HANDLE handle) {
  const Slots* slots = &table;
  do {
    const auto start = reinterpret_cast<std::uintptr_t>(slots->own.data());
    if (reinterpret_cast<std::uintptr_t>(handle) - start < slots->own.size_bytes()) return true;
    slots = slots->more.load(std::memory_order_acquire);
  } while (slots != nullptr);
  return false;
}

// Null if the handle is null, freed or another library's.
inline Descriptor* descriptor_of(DFTI_DESCRIPTOR_HANDLE handle) {
  return is_ours(handle) ? handle->descriptor : nullptr;
}

DFTI_DESCRIPTOR_HANDLE make_handle(std::unique_ptr<Descriptor> descriptor);
// Takes a handle that has a descriptor.
void free_handle(DFTI_DESCRIPTOR_HANDLE handle);

// The function of that name in the library that may have made the handle, or null if none can have.
void* foreign_function(DFTI_DESCRIPTOR_HANDLE handle, const char* name);

// What the entry point `own` does with a handle that has no descriptor.
template <auto own, class... Arguments>
[[gnu::cold]] MKL_LONG pass_on(DFTI_DESCRIPTOR_HANDLE handle, const char* name, Arguments... arguments) {
  auto* const function = reinterpret_cast<decltype(own)>(foreign_function(handle, name));
  return function != nullptr ? function(arguments...) : DFTI_BAD_DESCRIPTOR;
}

}  // namespace anyfft::detail::dfti
