// How libanyfft and the libraries over it allocate. Not for programs.
#pragma once

#include <anyfft/anyfft.h>

#include <anyfft/error.hpp>
#include <new>

namespace anyfft::detail {

// Calls `attempt`, and once more without the cached plans if the host or a device had too little memory.
template <class Attempt>
auto with_caches_giving_way(const Attempt& attempt) {
  try {
    return attempt();
  } catch (const error& failure) {
    if (failure.code() != errc::out_of_memory) throw;
    anyfft_clear_plan_cache();
  } catch (const std::bad_alloc&) {
    anyfft_clear_plan_cache();
  }
  return attempt();
}

}  // namespace anyfft::detail
