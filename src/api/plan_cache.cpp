#include "api/plan_cache.hpp"

#include <algorithm>
#include <anyfft/detail/giving_way.hpp>
#include <cstdint>
#include <vector>

#include "core/lru_cache.hpp"
#include "os/cgroups.hpp"
#include "os/floating_point.hpp"
#include "os/fork.hpp"
#include "os/memory.hpp"

namespace anyfft::detail {
namespace {

// Enough for a program that cycles through a few dozen shapes.
constexpr std::size_t max_plans = 64;

// A plan with more tables and scratch than this is large.
constexpr std::size_t max_small_plan_bytes = std::size_t{8} << 20;

struct Caches {
  LruCache<const Plan> small{max_plans, std::size_t{32} << 20};
  LruCache<const Plan> kept{max_plans, std::size_t{256} << 20};
  LruCache<const std::weak_ptr<const Plan>> large{max_plans, 0};  // So that equal plans share their tables.
};

Caches& caches() {
  static auto* const caches = new Caches;
  return *caches;
}

std::int64_t first_length(const Request& request) {
  const auto* const plain = std::get_if<problem>(&request);
  return plain != nullptr && !plain->axes.empty() ? plain->axes[0].length : 0;
}

void hold(LruCache<const Plan>& cache, const std::shared_ptr<const Plan>& plan) {
  constexpr std::size_t trifle = 128 << 10;  // Not worth reading the limits for.
  const std::size_t bytes = plan->held_bytes();
  cache.insert(plan, bytes, bytes <= trifle ? SIZE_MAX : os::memory_limit() / 16,
               first_length(plan->request));
}

// No GPU's driver works in a forked child, and its locks may be held for ever. So a child neither uses nor
// destroys its parent's GPU plans.
struct DeleteInOwnProcess {
  [[nodiscard]] bool may_touch(const Plan& plan) const {
    return plan.options.engine == engine::cpu || generation == os::fork_generation();
  }
  void operator()(const Plan* plan) const {
    if (may_touch(*plan)) delete plan;
  }

  unsigned generation = os::fork_generation();
};

// Plans are shared, so their tables must not depend on how the thread that made them rounds or traps.
class DefaultFloatingPointMode {
 public:
  DefaultFloatingPointMode() { os::FloatingPointMode().give_to_this_thread(); }
  DefaultFloatingPointMode(const DefaultFloatingPointMode&) = delete;
  DefaultFloatingPointMode& operator=(const DefaultFloatingPointMode&) = delete;
  ~DefaultFloatingPointMode() { callers_.give_to_this_thread(); }

 private:
  os::FloatingPointMode callers_ = os::FloatingPointMode::of_this_thread();
};

template <class Matches>
std::shared_ptr<const Plan> find(const Request& request, const Matches& matches) {
  auto plan = caches().small.find(matches, first_length(request));
  if (plan == nullptr) plan = caches().kept.find(matches, first_length(request));
  if (plan == nullptr) {
    std::vector<std::shared_ptr<const Plan>> seen;  // Outlives the cache's lock: it may become a last owner.
    const auto is_alive_and_matches = [&](const std::weak_ptr<const Plan>& each) {
      const auto& alive = seen.emplace_back(each.lock());
      return alive != nullptr && matches(*alive);
    };
    if (caches().large.find(is_alive_and_matches) != nullptr) plan = seen.back();
  }
  return plan != nullptr && std::get_deleter<DeleteInOwnProcess>(plan)->may_touch(*plan) ? plan : nullptr;
}

// Beyond a cgroup's limit no allocation fails: the process is killed. So room is made beforehand.
void make_room_for(double bytes) {
  if (bytes > max_small_plan_bytes && bytes > static_cast<double>(os::cgroups::memory_left()))
    drop_cached_plans();
}

double most_planning_bytes(const problem& request) {
  constexpr double bytes_per_point = 256;  // At a prime length.
  double bytes = 0;
  for (const axis& each : request.axes) bytes += bytes_per_point * static_cast<double>(each.length);
  return bytes;
}

}  // namespace

std::shared_ptr<const Plan> find_or_make_plan(Request request, const options& given,
                                              const std::shared_ptr<portable::Device>& sycl_device) {
  const options options = resolved(request, given);
  auto plan = find(request, [&](const Plan& each) {
    return each.options == options && each.sycl_device == sycl_device && each.request == request;
  });
  if (plan != nullptr) return plan;

  const DefaultFloatingPointMode mode;
  if (const auto* const plain = std::get_if<problem>(&request)) make_room_for(most_planning_bytes(*plain));
  plan.reset(with_caches_giving_way([&] { return new Plan(request, options, sycl_device); }),
             DeleteInOwnProcess{});
  if (plan->held_bytes() <= max_small_plan_bytes) {
    hold(caches().small, plan);
  } else {
    make_room_for(static_cast<double>(plan->held_bytes()));  // Its scratch has no pages until the first call.
    caches().large.insert(std::make_shared<const std::weak_ptr<const Plan>>(plan), 0);
  }
  return plan;
}

void keep_plan(const std::shared_ptr<const Plan>& plan) {
  if (plan->held_bytes() <= max_small_plan_bytes) return;
  if (caches().kept.find([&](const Plan& each) { return &each == plan.get(); },
                         first_length(plan->request)) == nullptr)
    hold(caches().kept, plan);
}

void drop_cached_plans() {
  caches().large.clear();
  caches().small.clear();
  caches().kept.clear();
}

}  // namespace anyfft::detail
