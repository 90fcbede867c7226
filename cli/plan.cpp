// anyfft plan: what an engine chooses for each shape.
#include <optional>

#include "each_shape.hpp"
#include "verify/timing.hpp"

namespace anyfft::cli {
namespace {

// A recipe lists its passes. The CPU engine joins them with arrows and the GPU planner with commas.
int passes_of(const plan& plan) {
  const char joint = plan.engine() == engine::cpu ? '>' : ',';
  int passes = 1, depth = 0;
  for (const char each : plan.recipe()) {
    depth += each == '(' ? 1 : each == ')' ? -1 : 0;
    if (depth == 0 && each == ';') break;
    if (depth == 0 && each == joint) ++passes;
  }
  return passes;
}

void show_plan(const problem& problem, const options& options, Report& report) {
  std::optional<plan> made;
  const double seconds = verify::host_timer([&] { made.emplace(problem, options); })(1);
  const int passes = passes_of(*made);
  report.json.update({{"recipe", made->recipe()},
                      {"passes", passes},
                      {"scratch_bytes", made->scratch_bytes()},
                      {"commit_seconds", seconds}});
  report.text << passes << (passes == 1 ? " pass, " : " passes, ") << made->scratch_bytes()
              << " bytes of scratch, planned in " << std::fixed << seconds * 1e3 << " ms\n  "
              << made->recipe();
}

}  // namespace

int show_plans(const Arguments& arguments) {
  return for_each_shape(arguments, {arguments.options.engine}, show_plan);
}

}  // namespace anyfft::cli
