#include "gpu/cost.hpp"

#include <algorithm>
#include <cmath>

namespace anyfft::detail::gpu {

double estimate_clocks(const Work& work, const Tiling& tiling, const Target& target) {
  const Limits& limits = target.limits;
  const double words = target.real_bytes / 4.0;
  const double memory =
      work.filled * (work.in.bytes + work.out.bytes + 10 * work.in.runs + 16 * work.out.runs) / 12.5;
  const double cache = 2 * words * (work.shared_accesses + work.table_accesses) + work.in.requests +
                       2 * work.out.requests + 0.4 * work.in.sectors + 0.8 * work.out.sectors;
  const double slowdown = words > 1 ? limits.f64_slowdown : 1;
  const double issue = std::max(work.arithmetic * slowdown, work.arithmetic + work.other_instructions) / 3.4;
  const double latency = 800 + 900 * work.load_rounds + 150 * work.barriers + 2 * work.serial_instructions +
                         (work.in.bytes + work.out.bytes) / 64 + 0.5 * (cache + issue);
  const auto fourth = [](double x) { return x * x * (x * x); };
  const double each = std::sqrt(
      std::sqrt(fourth(memory) + fourth(cache) + fourth(issue) + fourth(latency / tiling.resident)));
  return 3000 + latency + each * std::max(0.0, work.tiles / limits.multiprocessors - 1);
}

double copy_clocks(double bytes, const Target& target) {
  return 4000 + 2 * bytes * target.lanes / 12.5 / target.limits.multiprocessors;
}

}  // namespace anyfft::detail::gpu
