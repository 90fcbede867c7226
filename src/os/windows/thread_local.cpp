// How a DLL of ours finds its thread-local variables. MinGW's own function frees them when a thread starts to
// end, and then uses that memory if a later destructor calls the library. This one makes them anew.
// None of them may have a destructor.
#include <malloc.h>

#include <atomic>
#include <cstdlib>
#include <cstring>

#include "os/windows/api.hpp"

namespace {

// GCC makes one of these for each variable.
struct Variable {
  std::size_t bytes, alignment;
  std::atomic<std::uintptr_t> slot_plus_one;
  const void* initial_value;  // Null for zeros.
};

DWORD slot_of(Variable& variable) {
  if (variable.slot_plus_one == 0) {
    const DWORD slot = FlsAlloc(_aligned_free);
    if (slot == FLS_OUT_OF_INDEXES) std::abort();
    if (std::uintptr_t none = 0; !variable.slot_plus_one.compare_exchange_strong(none, slot + 1))
      FlsFree(slot);
  }
  return static_cast<DWORD>(variable.slot_plus_one - 1);
}

}  // namespace

extern "C" void* __emutls_get_address(void* description) {
  Variable& variable = *static_cast<Variable*>(description);
  const DWORD callers_error = GetLastError(), slot = slot_of(variable);
  void* value = FlsGetValue(slot);
  if (value == nullptr) {
    value = _aligned_malloc(variable.bytes, variable.alignment);
    if (value == nullptr || FlsSetValue(slot, value) == 0) std::abort();  // As MinGW's does.
    if (variable.initial_value != nullptr) {
      std::memcpy(value, variable.initial_value, variable.bytes);
    } else {
      std::memset(value, 0, variable.bytes);
    }
  }
  SetLastError(callers_error);
  return value;
}
