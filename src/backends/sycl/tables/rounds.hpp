#pragma once

#include <vector>

#include "backends/sycl/tables/program.hpp"
#include "gpu/plan/pass.hpp"

namespace anyfft::detail::portable {

KernelSize kernel_size(const gpu::Shape& shape);

struct Program {
  Outline outline;
  std::vector<Round> rounds;
  std::vector<PackedItem>
      items;  // For each round in turn, a row or copied_items rows of one for each work-item.
};

Program spell_out(const gpu::Pass& pass, int threads, int copied_items);

}  // namespace anyfft::detail::portable
