// Two indices collide when their difference d, with |d[i]| < length[i] and not all zero, has
// sum(d[i] * stride[i]) = 0. The search fixes d from the widest stride down, and tries only the values
// that the narrower axes can still cancel.
#include "core/overlap.hpp"

#include <algorithm>
#include <cstdlib>
#include <numeric>

namespace anyfft::detail {
namespace {

// Whether each axis steps beyond all that the narrower ones reach. Most layouts do, and need no search.
bool is_nested(const std::vector<Run>& runs) {
  std::int64_t reach = 0;
  for (const Run& run : runs) {
    if (run.stride <= reach) return false;
    reach += (run.length - 1) * run.stride;
  }
  return true;
}

class Search {
 public:
  explicit Search(const std::vector<Run>& runs) : runs_(runs) {
    for (const Run& run : runs) {
      reach_.push_back(reach_.back() + (run.length - 1) * run.stride);
      divisor_.push_back(std::gcd(divisor_.back(), run.stride));
    }
  }

  // With runs[top] as the widest axis whose difference is not zero.
  Overlap collides(std::size_t top) {
    const Run& run = runs_[top];
    if (top == 0) return Overlap::none;
    const std::int64_t step = divisor_[top] / divisor_[top + 1];
    for (std::int64_t d = step; d < run.length && d * run.stride <= reach_[top]; d += step) {
      if (reaches(top, d * run.stride)) return Overlap::found;
      if (steps_left_ <= 0) return Overlap::undecided;
    }
    return Overlap::none;
  }

 private:
  // Whether the first `count` axes can add up to the target, which is within their reach.
  bool reaches(std::size_t count, std::int64_t target) {
    --steps_left_;
    if (target % divisor_[count] != 0) return false;
    if (count == 1) return true;
    const Run& run = runs_[count - 1];
    const std::int64_t rest = reach_[count - 1];
    const std::int64_t highest = std::min(run.length - 1, (target + rest) / run.stride);
    for (std::int64_t d = std::max(1 - run.length, (target - rest) / run.stride); d <= highest; ++d) {
      const std::int64_t left = std::abs(target - d * run.stride);
      if (left <= rest && reaches(count - 1, left)) return true;
      if (steps_left_ <= 0) break;
    }
    return false;
  }

  const std::vector<Run>& runs_;
  std::vector<std::int64_t> reach_{0}, divisor_{0};  // Of the first i axes.
  std::int64_t steps_left_ = std::int64_t{1} << 24;  // About a tenth of a second.
};

}  // namespace

Overlap find_overlap(std::vector<Run> runs) {
  std::erase_if(runs, [](const Run& run) { return run.length == 1; });
  for (Run& run : runs) {
    if (run.stride == 0) return Overlap::found;
    run.stride = std::abs(run.stride);
  }
  std::ranges::sort(runs, {}, &Run::stride);
  if (is_nested(runs)) return Overlap::none;
  Search search(runs);
  for (std::size_t top = 0; top < runs.size(); ++top) {
    if (const Overlap result = search.collides(top); result != Overlap::none) return result;
  }
  return Overlap::none;
}

}  // namespace anyfft::detail
