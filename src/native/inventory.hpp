// What the library finds on this machine, for the anyfft command of the same release.
#pragma once

#include <anyfft/export.hpp>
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

}  // namespace anyfft::detail
