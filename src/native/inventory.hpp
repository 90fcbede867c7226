// What the library finds on this machine, for the anyfft command of the same release.
#pragma once

#include <anyfft/export.hpp>
#include <anyfft/plan.hpp>
#include <cstddef>
#include <string>
#include <vector>

namespace anyfft::detail {

struct Inventory {
  std::vector<std::string> instruction_sets;  // Widest first, within ANYFFT_ISA.
  int cpus;
  std::size_t memory_bytes;
  std::string kernel_cache;  // The directory; empty if there is none.
};

ANYFFT_API Inventory inventory();

struct SyclEntry {
  std::string name;
  anyfft::engine engine;  // That a queue on it gets.
  bool fp64;
  std::string why_no_plan;  // Empty if the engine works.
};

}  // namespace anyfft::detail

// Appends every SYCL device. It is in libanyfft_sycl, which the command opens at run time.
extern "C" ANYFFT_API void anyfft_detail_sycl_inventory(std::vector<anyfft::detail::SyclEntry>& found);
