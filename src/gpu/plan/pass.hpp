// One kernel, ready to compile and launch.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "gpu/kernel/shape.hpp"
#include "gpu/plan/task.hpp"

namespace anyfft::detail::gpu {

struct PlacedTable {
  std::int64_t first_entry;
  std::shared_ptr<const Table> table;
};

struct Pass {
  Task task;
  Tiling tiling;
  Shape shape;
  std::vector<AnyOperation> loads{}, stores{};  // The chains of the task's sides.
  std::vector<Dimension> grid;                  // The tile's axis first.
  int shared_bytes = 0;
  int registers = 0;  // That each thread may have.
  std::int64_t table_entries = 0;
  std::vector<PlacedTable> operation_tables{};
  std::vector<int> slot_strides;   // Of each digit.
  std::vector<Scalar> matrices{};  // The entries of the task's.
};

// Whether a group makes sets of twiddles before its first stage.
inline bool is_twiddled(const Pass& pass) {
  return pass.task.in.has<Twiddle>() || pass.task.out.has<Twiddle>();
}

Pass make_pass(Task task, const Tiling& tiling, const Target& target);

// For example "rader 1009(16*9*7; 2 on 128 threads)", where 2 counts the lines in a tile.
std::string describe(const Pass& pass);

}  // namespace anyfft::detail::gpu
