// The time that a tiling takes, in clocks of a multiprocessor.
#pragma once

#include "gpu/plan/sketch.hpp"
#include "gpu/plan/task.hpp"

namespace anyfft::detail::gpu {

// One tile's traffic on one side.
struct Traffic {
  double bytes = 0;
  double runs = 0;      // Unbroken stretches of memory.
  double requests = 0;  // The same, for one access of one warp at a time.
  double folded = 0;    // The requests that leave gaps for mirrored bins to fill.
  double sectors = 0;   // The 32-byte blocks that those accesses touch, in part or whole.
};

// What one tile asks of the hardware. Instructions and shared-memory accesses are counted for whole warps.
struct Work {
  Traffic in, out;
  double arithmetic = 0, other_instructions = 0;
  double shared_accesses = 0, table_accesses = 0;
  double serial_instructions = 0;  // Of the busiest thread.
  double load_rounds = 0;          // Times that a thread waits for memory.
  double code = 0;                 // Instructions in the kernel.
  int tile_bytes = 0;
  double table_bytes = 0;
  bool prefetches_points = false;  // One by one, which doubles the requests.
  bool holds = false;              // Some stage loads all its items before it stores one.
  bool converts = false;           // Either side is stored in a narrower type.
  double tiles = 0;
  double filled = 1;  // The share of the lines in all tiles that exist.
};

// The registers that a thread needs so as not to spill.
int needed_registers(const Sketches& sketches, const Target& target, int threads);

// The registers that each thread can have while the tiling's groups are resident.
int allowed_registers(const Tiling& tiling, const Limits& limits);

// How many of a stage's items a thread loads at once.
int held_items(const Sketches& sketches, int index, const Tiling& tiling, const Target& target);

// The part of the work that does not depend on the threads, and then the rest.
Work count_tile(const Task& task, const Tiling& tiling, const Sketches& sketches, const Target& target);
Work count_stages(Work work, const Task& task, const Tiling& tiling, const Sketches& sketches,
                  const Target& target);

// A bound from below, which needs only the first part.
double least_clocks(const Work& work, const Tiling& tiling, const Target& target);

double estimate_clocks(const Work& work, const Tiling& tiling, const Target& target);

// A bound from below, for a pass whose every launch moves `bytes` in and out.
double copy_clocks(double bytes, const Target& target);

}  // namespace anyfft::detail::gpu
