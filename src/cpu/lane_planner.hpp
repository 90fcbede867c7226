// Chooses the method and the radices of lines that are in the lanes of vectors, by the cost model alone.
#pragma once

#include "cpu/line_planner.hpp"

namespace anyfft::detail::cpu {

// The cycles of its recipes are for one line, where every lane has one.
class LanePlanner {
 public:
  LanePlanner(LinePlanner& planner, const Kernels& kernels) : planner_(planner), kernels_(kernels) {}

  LineRecipe complex_line(std::int64_t length);
  LineRecipe real_line(std::int64_t length);

 private:
  [[nodiscard]] LineRecipe recipe(Method method, std::int64_t length, double cycles) const;
  LineRecipe columns(std::int64_t length);
  LineRecipe around(Method method, std::int64_t length, LineRecipe part, double times, double cycles) const;
  [[nodiscard]] double pass_cycles(std::int64_t rows, double per_vector) const;

  LinePlanner& planner_;
  const Kernels& kernels_;
};

}  // namespace anyfft::detail::cpu
