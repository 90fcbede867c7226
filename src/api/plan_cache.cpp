#include "api/plan_cache.hpp"

#include "core/lru_cache.hpp"

namespace anyfft::detail {
namespace {

// Enough for a program that cycles through a few dozen shapes, and small beside the data of any plan
// that does not fit.
constexpr std::size_t max_cached_plans = 64;
constexpr std::size_t max_cached_bytes = std::size_t{256} << 20;

LruCache<const Plan>& plan_cache() {
  static auto* const cache = new LruCache<const Plan>(max_cached_plans, max_cached_bytes);
  return *cache;
}

}  // namespace

std::shared_ptr<const Plan> find_or_make_plan(problem request, const options& given) {
  const options options = resolved(request, given);
  auto plan =
      plan_cache().find([&](const Plan& each) { return each.options == options && each.request == request; });
  if (plan == nullptr) {
    plan = std::make_shared<const Plan>(std::move(request), options);
    plan_cache().insert(plan, plan->executable->held_bytes());
  }
  return plan;
}

void drop_cached_plans() { plan_cache().clear(); }

}  // namespace anyfft::detail
