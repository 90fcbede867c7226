// One kernel, ready to compile and launch.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "gpu/kernel/shape.hpp"
#include "gpu/plan/task.hpp"

namespace anyfft::detail::gpu {

struct Pass {
  Task task;
  Tiling tiling;
  Shape shape;
  std::vector<Dimension> grid;  // The tile's axis first.
  int shared_bytes = 0;
  std::int64_t table_entries = 0;
  std::vector<int> slot_strides;  // Of each digit.
};

Pass make_pass(Task task, const Tiling& tiling, const Target& target);

// For example "rader 1009(16*9*7; 2 on 128 threads)", where 2 counts the lines in a tile.
std::string describe(const Pass& pass);

}  // namespace anyfft::detail::gpu
