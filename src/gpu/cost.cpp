// The weights were fitted by least squares to the times of 1,500 passes on an H200, from randomly perturbed
// plans. Half of the estimates are within 5%.
#include "gpu/cost.hpp"

#include <algorithm>
#include <cmath>

namespace anyfft::detail::gpu {
namespace {

constexpr double launch_clocks = 5000;

// A copy reaches this share of the memory's peak rate.
double bytes_per_clock(const Limits& limits) { return 0.91 * limits.memory_bytes_per_clock; }

// The L1 cache gets what the resident tiles leave, in steps of 32 KB.
double cache_kilobytes(const Work& work, const Tiling& tiling, const Limits& limits) {
  const int spare = limits.resident_shared_bytes - tiling.resident * (work.tile_bytes * 26 / 25 + 1024);
  const int kilobytes = 28 + std::max(0, spare) / (32 << 10) * 32;
  return kilobytes;
}

// Loads in flight take lines of the L1 cache, and a convolution's tables may not fit it.
double memory_clocks(const Work& work, const Tiling& tiling, const Target& target) {
  const Traffic &in = work.in, &out = work.out;
  const double kilobytes = cache_kilobytes(work, tiling, target.limits);
  const double missed = tiling.method == Method::direct
                            ? 0
                            : std::min(1.0, tiling.length * target.real_bytes / (320 * kilobytes));
  const double partial_sectors = std::max(0.0, out.sectors - out.bytes / sector_bytes);
  const double waste = (tiling.prefetches ? 28.1 : 19.5) * in.runs + 13.2 * out.runs +
                       56.6 * partial_sectors + 13.1 * out.folded +
                       14 * missed * work.table_accesses * target.real_bytes;
  const double squeeze = 1 + (tiling.prefetches ? 102 : 197) / (kilobytes * kilobytes);
  return work.filled * (in.bytes + out.bytes + waste) * squeeze /
         (0.969 * target.limits.memory_bytes_per_clock);
}

// Code takes time to compile, about 0.2 ms an instruction, so of two kernels that are nearly as fast the
// shorter one wins.
double length_penalty(const Work& work) { return 1 + 0.015 * std::min(2.0, work.code / 1000); }

}  // namespace

// Memory, the L1 cache and the schedulers work at once, and resident groups hide each other's latency. The
// busiest of the four sets the pace, and the others slow it as they come close.
double estimate_clocks(const Work& work, const Tiling& tiling, const Target& target) {
  const Limits& limits = target.limits;
  const bool clustered = tiling.cluster > 1;
  const double memory = memory_clocks(work, tiling, target);
  const double sent_bytes = work.tile_bytes * (1 - 1.0 / tiling.cluster);
  const double cache = target.real_bytes * (0.49 * work.shared_accesses + 0.32 * work.table_accesses) +
                       (tiling.prefetches ? 2.36 : 1.26) * work.in.requests + 0.25 * work.out.requests +
                       0.0413 * sent_bytes;
  const double slowdown = target.real_bytes == 8 ? 0.84 * limits.f64_slowdown : 1;
  const double issue = (work.arithmetic * slowdown + work.other_instructions) / 3.9 *
                       (1 + 1.08 * warp_threads / (tiling.threads * tiling.resident));
  const double waiting = (1630 * work.load_rounds + 0.015 * work.in.bytes) * (tiling.prefetches ? 0.404 : 1);
  const double meeting = clustered ? 100 + 223 * tiling.cluster + (work.holds ? 415 : 0) : 0;
  const double latency = waiting + meeting + 2.96 * work.serial_instructions + 1.43 * cache;

  // A cluster starts only when there is room for all of it.
  const double overlapping = tiling.resident / (clustered ? 1.21 : 1);
  const auto cube = [](double x) { return x * x * x; };
  double pace = std::cbrt(cube(memory) + cube(cache) + cube(issue) + cube(latency / overlapping));
  // Nothing beats a copy, so beyond its pace there is only some margin to gain.
  const double copying = 1.03 * work.filled * (work.in.bytes + work.out.bytes) / bytes_per_clock(limits);
  pace = std::max(pace, 0.7 * copying + 0.3 * pace);
  const double start = launch_clocks + (clustered ? 2740 : 0) + 0.61 * latency;
  return (start + pace * work.tiles / limits.multiprocessors) * length_penalty(work);
}

double copy_clocks(double bytes, const Target& target) {
  return launch_clocks +
         2 * bytes * target.lanes / bytes_per_clock(target.limits) / target.limits.multiprocessors;
}

}  // namespace anyfft::detail::gpu
