// The weights were fitted by least squares to the times of 1,100 passes on an H200, from randomly perturbed
// plans. Half of the estimates are within 6%.
#include "gpu/cost.hpp"

#include <algorithm>
#include <cmath>

namespace anyfft::detail::gpu {
namespace {

constexpr double launch_clocks = 5000;

// A copy reaches this share of the memory's peak rate.
double bytes_per_clock(const Limits& limits) { return 0.91 * limits.memory_bytes_per_clock; }

// Loads in flight take lines of the L1 cache, which gets what the resident tiles leave, in steps of 32 KB.
double cache_squeeze(const Work& work, const Tiling& tiling, const Limits& limits) {
  const int spare = limits.resident_shared_bytes - tiling.resident * (work.tile_bytes + 1024);
  const int kilobytes = 28 + std::max(0, spare - 2048) / (32 << 10) * 32;
  return 1 + 147.0 / (kilobytes * kilobytes);
}

// Code takes time to compile, about 0.3 ms an instruction, so of two kernels that are nearly as fast the
// shorter one wins.
double length_penalty(const Work& work) {
  const double thousands = work.code / 1000;
  return 1 + std::min(0.12, 0.06 * thousands * thousands);
}

}  // namespace

// Memory, the L1 cache and the schedulers work at once, and resident groups hide each other's latency. The
// busiest of the four sets the pace, and the others slow it as they come close.
double estimate_clocks(const Work& work, const Tiling& tiling, const Target& target) {
  const Limits& limits = target.limits;
  const Traffic &in = work.in, &out = work.out;
  const double partial_sectors = std::max(0.0, out.sectors - out.bytes / 32);
  const double waste = 29 * in.runs + 11 * out.runs + 63 * partial_sectors + 18 * out.folded;
  const double memory = work.filled * (in.bytes + out.bytes + waste) / bytes_per_clock(limits) *
                        cache_squeeze(work, tiling, limits);
  const double cache = target.real_bytes * (0.57 * work.shared_accesses + 0.19 * work.table_accesses) +
                       1.1 * in.requests + 0.04 * in.sectors + 0.5 * out.requests + out.sectors;
  const double slowdown = target.real_bytes == 8 ? limits.f64_slowdown : 1;
  const double issue = (work.arithmetic * slowdown + work.other_instructions) / 2.4;
  const double latency = 1130 * work.load_rounds + 4 * work.serial_instructions + 1.35 * cache;

  const auto sixth_power = [](double x) { return x * x * x * (x * x * x); };
  const double pace = std::cbrt(std::sqrt(sixth_power(memory) + sixth_power(cache) + sixth_power(issue) +
                                          sixth_power(latency / tiling.resident)));
  const double waiting_tiles = std::max(0.0, work.tiles / limits.multiprocessors - 1);
  return (launch_clocks + std::max(latency, issue) + pace * waiting_tiles) * length_penalty(work);
}

double copy_clocks(double bytes, const Target& target) {
  return launch_clocks +
         2 * bytes * target.lanes / bytes_per_clock(target.limits) / target.limits.multiprocessors;
}

}  // namespace anyfft::detail::gpu
