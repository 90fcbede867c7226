// How a step that has loads or stores is done.
#pragma once

#include <memory>

#include "cpu/line_planner.hpp"
#include "cpu/stages.hpp"

namespace anyfft::detail::cpu {

// Completes a recipe for Action::lines that has its form, loads and stores. `count` lines are run together.
void choose_fusion(Recipe& recipe, const Step& step, LinePlanner& planner, std::int64_t count);

// For Fusion::matrix. The second is null unless the lines are neighbouring columns.
std::unique_ptr<Line> make_matrix_line(const Recipe& recipe, const LineForm& form, Tables& tables);
std::unique_ptr<Stage> make_matrix_stage(const Recipe& recipe, Tables& tables);

}  // namespace anyfft::detail::cpu
