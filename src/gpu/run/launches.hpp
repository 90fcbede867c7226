// Walks a schedule for one call: which kernel runs next, in which lane, and with what arguments.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "core/engine.hpp"
#include "core/problem.hpp"
#include "gpu/plan/schedule.hpp"

namespace anyfft::detail::gpu {

struct Launch {
  std::size_t pass;
  int lane;
  unsigned groups;        // Or clusters, if the pass has them.
  Arguments<> arguments;  // But for the tables.
};

class Launcher {
 public:
  virtual void launch(Launch& launch) = 0;

 protected:
  Launcher() = default;
  Launcher(const Launcher&) = default;
  Launcher& operator=(const Launcher&) = default;
  ~Launcher() = default;
};

// The launches of a lane must run in order. Different lanes are independent.
void launch_all(const Problem& problem, const Schedule& schedule, std::int64_t max_groups,
                const Operands& operands, void* scratch, Launcher& launcher);

// A pass's Arguments::axes, for a whole chunk.
std::vector<GridAxis> grid_axes(const Pass& pass);

// Whether the arguments put an interleaved side at an address that is aligned only to a real.
bool is_misaligned(const Shape& shape, const Launch& launch, std::size_t real_bytes);

// The pass for that case, which moves the parts one at a time.
Pass as_split(Pass pass);

}  // namespace anyfft::detail::gpu
