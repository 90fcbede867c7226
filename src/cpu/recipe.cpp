#include "cpu/recipe.hpp"

#include <algorithm>
#include <functional>
#include <numeric>
#include <variant>

namespace anyfft::detail::cpu {
namespace {

std::string describe(const ColumnRecipe& recipe) {
  std::string text;
  for (const int radix : recipe.radices) text += (text.empty() ? "" : "x") + std::to_string(radix);
  return text;
}

std::string call(const char* name, std::int64_t length, const std::string& inside) {
  return name + ("(" + std::to_string(length)) + (inside.empty() ? "" : ": ") + inside + ")";
}

std::string describe_lines(const Recipe& recipe) {
  if (!recipe.is_fused()) return cpu::describe(recipe.line);
  if (recipe.fusion == Fusion::matrix) return call("matrix", recipe.axis.length, "");
  const auto name = [](const auto& operation) { return std::string(operation.name); };
  std::string parts;
  for (const Load& load : recipe.loads) parts += std::visit(name, load) + ", ";
  parts += cpu::describe(recipe.line);
  for (const Store& store : recipe.stores) parts += ", " + std::visit(name, store);
  return call(recipe.fusion == Fusion::paired ? "paired" : "fused", recipe.axis.length, parts);
}

std::string describe_lanes(const Recipe& recipe) {
  std::string steps;
  for (const LaneStep& step : recipe.lane_steps)
    steps += (steps.empty() ? "" : ", ") + cpu::describe(step.line);
  return "lanes(" + steps + ")";
}

}  // namespace

std::int64_t ColumnRecipe::length() const {
  return std::accumulate(radices.begin(), radices.end(), std::int64_t{1}, std::multiplies{});
}

int thread_count(const Recipe& recipe) {
  int threads = recipe.form.threads;
  for (const Recipe& part : recipe.parts) threads = std::max(threads, thread_count(part));
  return threads;
}

std::string describe(const LineRecipe& recipe) {
  const std::string part = recipe.parts.empty() ? "" : describe(recipe.parts[0]);
  const std::string columns = describe(recipe.columns);
  const auto one_sweep = [&] { return std::to_string(recipe.first_radix) + "x" + columns; };
  const auto sweeps = [&] {
    const std::string middle =
        recipe.middle_columns.radices.empty() ? "" : describe(recipe.middle_columns) + ", ";
    return columns + ", " + middle + describe(recipe.second_columns);
  };
  switch (recipe.method) {
    case Method::direct:
      return call("direct", recipe.length, "");
    case Method::whole:
      return call("whole", recipe.length, one_sweep());
    case Method::mixed_radix:
      return call("radix", recipe.length, one_sweep());
    case Method::columns:
      return call("columns", recipe.length, columns);
    case Method::four_step:
      return call("four-step", recipe.length, sweeps());
    case Method::rader:
      return call("rader", recipe.length, part);
    case Method::bluestein:
      return call("bluestein", recipe.length, part);
    case Method::factored:
      return call("factored", recipe.length, part + ", " + columns);
    case Method::real_half:
      return call("real-half", recipe.length, part);
    case Method::real_direct:
      return call("real-direct", recipe.length, "");
    case Method::real_radix:
      return call("real-radix", recipe.length,
                  part.empty() ? "" : std::to_string(recipe.first_radix) + ", " + part);
    case Method::real_four_step:
      return call("real-four-step", recipe.length, sweeps());
    case Method::real_bluestein:
      return call("real-bluestein", recipe.length, part);
    case Method::real_factored:
      return call("real-factored", recipe.length, part + ", " + columns);
    case Method::real_embedded:
      return call("real-embedded", recipe.length, part);
  }
  return {};
}

std::string describe(const Recipe& recipe) {
  const std::int64_t count = element_count(recipe.loops);
  const std::string times = count == 1 ? "" : std::to_string(count) + " * ";
  switch (recipe.action) {
    case Action::lines:
      return times + describe_lines(recipe);
    case Action::columns:
      return times + call("columns", recipe.axis.length, describe(recipe.columns));
    case Action::lanes:
      return times + describe_lanes(recipe);
    case Action::through_output:
      return describe(recipe.parts[0]) + " + " + describe(recipe.parts[1]) + " -> " + times + "[" +
             describe(recipe.parts[2]) + "]";
    case Action::copy:
      return "copy";
    case Action::repeat:
      return times + "[" + describe(recipe.parts[0]) + "]";
    case Action::chain:
    case Action::chain_back:
    case Action::buffered:
      return describe(recipe.parts[0]) + " -> " + describe(recipe.parts[1]);
  }
  return {};
}

}  // namespace anyfft::detail::cpu
