// The weights were fitted by least squares to the times of 1,800 passes on an H200, from randomly perturbed
// plans. Half of the estimates are within 5%.
#include "gpu/plan/cost.hpp"

#include <algorithm>
#include <cmath>

namespace anyfft::detail::gpu {
namespace {

constexpr double launch_clocks = 5000;
constexpr double group_clocks = 300;  // Groups start no more often than this.

// A copy reaches this share of the memory's peak rate.
double bytes_per_clock(const Limits& limits) { return 0.91 * limits.memory_bytes_per_clock; }

// The L1 cache gets what the resident tiles leave, in steps of 32 KB.
double cache_kilobytes(const Work& work, const Tiling& tiling, const Limits& limits) {
  const int spare = limits.resident_shared_bytes -
                    tiling.resident * (work.tile_bytes * 26 / 25 + limits.reserved_shared_bytes);
  const int kilobytes = 28 + std::max(0, spare) / (32 << 10) * 32;
  return kilobytes;
}

// The table reads that miss the L1 cache.
double missed_accesses(const Work& work, double kilobytes) {
  return work.table_accesses * std::min(1.0, work.table_bytes / 1024 / kilobytes);
}

// Loads in flight take lines of the L1 cache, unless a prefetch makes them brief.
double memory_clocks(const Work& work, const Tiling& tiling, const Target& target, double kilobytes) {
  const Traffic &in = work.in, &out = work.out;
  const double partial_sectors = std::max(0.0, out.sectors - out.bytes / sector_bytes);
  const double waste = (work.prefetches_points ? 25.4 : 21.4) * in.runs + 14.1 * out.runs +
                       79.3 * partial_sectors + 4 * out.folded +
                       14 * missed_accesses(work, kilobytes) * target.real_bytes;
  const double squeeze = 1 + (tiling.prefetches ? 60 : 152) / (kilobytes * kilobytes);
  return work.filled * (in.bytes + out.bytes + waste) * squeeze / target.limits.memory_bytes_per_clock;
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
  const double kilobytes = cache_kilobytes(work, tiling, limits);
  const double memory = memory_clocks(work, tiling, target, kilobytes);
  const double sent_bytes = work.tile_bytes * (1 - 1.0 / tiling.cluster);
  const double cache = target.real_bytes * (0.222 * work.shared_accesses + 0.815 * work.table_accesses) +
                       (work.prefetches_points ? 2.61 : 1.56) * work.in.requests + 0.592 * work.out.sectors +
                       0.0388 * sent_bytes;
  const double slowdown = target.real_bytes == 8 ? 0.82 * limits.f64_slowdown : 1;
  const double issue = (work.arithmetic * slowdown + work.other_instructions) / 4.38 *
                       (1 + 2.37 * warp_threads / (tiling.threads * tiling.resident));
  const double waiting = (tiling.prefetches ? 852 : 1630) * work.load_rounds +
                         (tiling.method == Method::direct ? 2.49 * missed_accesses(work, kilobytes) : 0);
  // With half the bytes to wait for, a cluster's threads spend more of their time waiting for each other.
  const double meeting =
      clustered ? 241 * tiling.cluster + (work.converts ? 8 : 2.29) * tiling.threads + (work.holds ? 237 : 0)
                : 0;
  const double latency = waiting + meeting + 2.9 * work.serial_instructions + 1.05 * cache + 0.589 * issue;

  // A cluster starts only when there is room for all of it.
  const double overlapping = tiling.resident / (clustered ? 1.16 : 1);
  const auto cube = [](double x) { return x * x * x; };
  double pace = std::cbrt(cube(memory) + cube(cache) + cube(issue) + cube(latency / overlapping));
  // Nothing beats a copy, so beyond its pace there is only some margin to gain.
  const double copying = 1.04 * work.filled * (work.in.bytes + work.out.bytes) / bytes_per_clock(limits);
  pace = std::max({pace, 0.7 * copying + 0.3 * pace, group_clocks});
  const double start = launch_clocks + (clustered ? 2500 : 0) + 0.643 * latency;
  return (start + pace * work.tiles / limits.multiprocessors) * length_penalty(work);
}

double least_clocks(const Work& work, const Tiling& tiling, const Target& target) {
  return launch_clocks +
         memory_clocks(work, tiling, target, impossible) * work.tiles / target.limits.multiprocessors;
}

double copy_clocks(double bytes, const Target& target) {
  return launch_clocks +
         2 * bytes * target.lanes / bytes_per_clock(target.limits) / target.limits.multiprocessors;
}

}  // namespace anyfft::detail::gpu
