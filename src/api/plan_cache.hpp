// Recent plans, kept so that making one again is nearly free. A large one goes with its last user instead.
#pragma once

#include <memory>

#include "api/plan.hpp"

namespace anyfft::detail {

std::shared_ptr<const Plan> find_or_make_plan(Request request, const options& given,
                                              const std::shared_ptr<portable::Device>& sycl_device = nullptr);

// Lets a large plan outlive its last user, within a bound.
void keep_plan(const std::shared_ptr<const Plan>& plan);

void drop_cached_plans();

}  // namespace anyfft::detail
