// What is known of a SYCL device, and the planner's limits that follow from it.
#pragma once

#include <anyfft/problem.hpp>
#include <cstddef>
#include <cstdint>

#include "gpu/plan/limits.hpp"

namespace anyfft::detail::portable {

inline constexpr int usual_sub_group = 16, small_register_file = 128, large_register_file = 256;

// One core of an Intel GPU, which is what holds a work-group. A vector engine runs a few hardware threads,
// each of which is a sub-group and has 128 registers. A kernel may take twice the registers, if the device
// has a large register file, for half the threads.
struct XeCore {
  int vector_engines = 0;  // 0 for any other device.
  int threads_per_engine = 0;
  int register_bytes = 0;
  bool has_large_register_file = false;
  int f64_slowdown = 0;               // These two are as in gpu::Limits,
  double memory_bytes_per_clock = 0;  // and from Intel's data sheets.

  // In 32-bit registers, for each work-item of a usual sub-group.
  [[nodiscard]] constexpr int least_registers() const {
    return small_register_file * register_bytes / 4 / usual_sub_group;
  }
  // And of the smallest, for which a hardware register holds one number each.
  [[nodiscard]] constexpr int most_registers() const {
    return has_large_register_file ? large_register_file : small_register_file;
  }
};

inline constexpr XeCore xe_lp{16, 7, 32, false, 32, 8.7};  // Integrated GPUs before Meteor Lake.
inline constexpr XeCore xe_hpg{16, 8, 32, true, 32, 8.3};  // Arc A, Flex, Meteor Lake and Arrow Lake.
inline constexpr XeCore xe_hpc{8, 8, 64, true, 1, 14.2};   // Max.
inline constexpr XeCore xe2{8, 8, 64, true, 16, 8.5};      // Arc B, Lunar Lake and later ones.

struct Capabilities {
  int compute_units;  // Vector engines, on an Intel GPU.
  int max_group_size;
  std::size_t local_bytes;
  bool fp64;
  std::size_t max_allocation_bytes = SIZE_MAX;
  bool compiles_kernels = false;  // If not, the table-driven kernel runs every pass.
  XeCore core{};
};

gpu::Limits limits_of(const Capabilities& device, precision precision);

// How a core gives each work-item so many 32-bit registers. A sub-group of 0 leaves it to the compiler.
struct RegisterMode {
  int sub_group = 0;
  bool is_large = false;
};

constexpr RegisterMode register_mode(const XeCore& core, int registers) {
  if (core.vector_engines == 0) return {};
  const bool is_large = core.has_large_register_file && registers > core.least_registers();
  const bool fits = registers <= core.least_registers() * (is_large ? 2 : 1);
  return {fits ? usual_sub_group : usual_sub_group / 2, is_large};
}

}  // namespace anyfft::detail::portable
