// Recent plans, kept so that making one again is nearly free. A large one goes with its last user instead.
#pragma once

#include <anyfft/error.hpp>
#include <memory>
#include <new>

#include "api/plan.hpp"

namespace anyfft::detail {

std::shared_ptr<const Plan> find_or_make_plan(problem request, const options& given,
                                              const std::shared_ptr<portable::Device>& sycl_device = nullptr);

// Lets a large plan outlive its last user, within a bound.
void keep_plan(const std::shared_ptr<const Plan>& plan);

// Returns whether there were any.
bool drop_cached_plans();

// Calls `attempt`, and once more without the cached plans if the host or a device had too little memory.
template <class Attempt>
auto with_caches_giving_way(const Attempt& attempt) {
  try {
    return attempt();
  } catch (const error& failure) {
    if (failure.code() != errc::out_of_memory || !drop_cached_plans()) throw;
  } catch (const std::bad_alloc&) {
    if (!drop_cached_plans()) throw;
  }
  return attempt();
}

}  // namespace anyfft::detail
