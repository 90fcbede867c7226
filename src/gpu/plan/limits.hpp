#pragma once

#include <cstdint>

namespace anyfft::detail::gpu {

inline constexpr int max_general_radix = 16;

// All that the planner knows of a device. The defaults are an H100's, without its clusters and its range
// prefetch.
struct Limits {
  int multiprocessors = 132;
  int max_threads = 1024;        // In a group.
  int shared_bytes = 227 << 10;  // For a group.
  int resident_threads = 2048;   // These three are for all the groups on a multiprocessor.
  int resident_shared_bytes = 228 << 10;
  int resident_registers = 65536;
  int reserved_shared_bytes = 1024;  // What the driver takes for each resident group.
  // A thread's 32-bit registers. If the least is not 0, it has that many times a power of two.
  int least_registers = 0, most_registers = 255;
  double memory_bytes_per_clock = 12.8;  // At the peak rate, for each multiprocessor.
  int f64_slowdown = 2;                  // Single-precision arithmetic per clock over double.
  std::int64_t l2_bytes = 50 << 20;
  std::int64_t scratch_bytes = 64'000'000;                // Not to be passed unless one transform needs more.
  std::int64_t max_groups = (std::int64_t{1} << 31) - 1;  // In a launch.
  // Kernels are compiled for their shapes. If not, a thread holds one butterfly at a time, no radix but a
  // prime is above max_general_radix, and a side that is not plain has a copying stage.
  bool specialised = true;
  bool prefetches = true;
  bool prefetches_ranges = false;  // One instruction can prefetch a tile.
  int max_cluster = 1;             // Groups that can write to each other's memory.
};

}  // namespace anyfft::detail::gpu
