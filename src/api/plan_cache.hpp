// Recent plans, kept so that making one again is nearly free.
#pragma once

#include <memory>

#include "api/plan.hpp"

namespace anyfft::detail {

std::shared_ptr<const Plan> find_or_make_plan(problem request, const options& given);

void drop_cached_plans();

}  // namespace anyfft::detail
