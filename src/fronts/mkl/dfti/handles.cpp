#include "fronts/mkl/dfti/handles.hpp"

#include <mutex>
#include <utility>

#include "fronts/mkl/descriptor/intel.hpp"
#include "os/fork.hpp"

namespace anyfft::detail::dfti {
namespace {

constinit std::array<DFTI_DESCRIPTOR, 256> first_slots;

// These are under os::fork_safe_mutex(). Freed slots wait in a queue, behind those that were never used, so
// that a freed handle is known as such for as long as possible.
constinit Slots* last_slots = &table;
constinit std::span<DFTI_DESCRIPTOR> never_used = first_slots;
constinit DFTI_DESCRIPTOR *first_free = nullptr, *last_free = nullptr;

void grow_table() {
  const std::size_t count = 2 * last_slots->own.size();
  auto added = std::make_unique<Slots>();
  never_used = added->own = {new DFTI_DESCRIPTOR[count], count};
  last_slots->more.store(added.get(), std::memory_order_release);
  last_slots = added.release();
}

DFTI_DESCRIPTOR* take_slot() {
  if (never_used.empty()) {
    if (first_free != nullptr) return std::exchange(first_free, first_free->next_free);
    grow_table();
  }
  return std::exchange(never_used, never_used.subspan(1)).data();
}

}  // namespace

constinit Slots table{first_slots};

DFTI_DESCRIPTOR_HANDLE make_handle(std::unique_ptr<Descriptor> descriptor) {
  const std::lock_guard lock(os::fork_safe_mutex());
  DFTI_DESCRIPTOR* const slot = take_slot();
  *slot = {.descriptor = descriptor.release()};
  return slot;
}

void free_handle(DFTI_DESCRIPTOR_HANDLE handle) {
  delete std::exchange(handle->descriptor, nullptr);
  const std::lock_guard lock(os::fork_safe_mutex());
  (first_free != nullptr ? last_free->next_free : first_free) = handle;
  last_free = handle;
}

void* foreign_function(DFTI_DESCRIPTOR_HANDLE handle, const char* name) {
  return handle == nullptr || is_ours(handle) ? nullptr : descriptor::intels_function(name);
}

}  // namespace anyfft::detail::dfti
