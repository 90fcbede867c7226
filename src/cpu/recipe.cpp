#include "cpu/recipe.hpp"

#include <algorithm>
#include <functional>
#include <numeric>
#include <variant>

namespace anyfft::detail::cpu {
namespace {

// Appends to one string, since joining many short ones would be a twentieth of the time to plan.
class Description {
 public:
  Description() { text_.reserve(127); }

  template <class... Parts>
  void add(const Parts&... parts) {
    (add_part(parts), ...);
  }

  [[nodiscard]] std::string text() && { return std::move(text_); }

 private:
  template <class... Parts>
  void add_call(std::string_view name, std::int64_t length, const Parts&... inside) {
    add(name, "(", length, sizeof...(inside) == 0 ? "" : ": ", inside..., ")");
  }

  void add_part(std::string_view text) { text_ += text; }
  void add_part(std::int64_t number) { text_ += std::to_string(number); }

  void add_part(const ColumnRecipe& recipe) {
    for (const int& radix : recipe.radices) add(&radix == recipe.radices.data() ? "" : "x", radix);
  }

  void add_sweeps(std::string_view name, const LineRecipe& recipe) {
    add_call(name, recipe.length, recipe.columns, ", ", recipe.middle_columns,
             recipe.middle_columns.radices.empty() ? "" : ", ", recipe.second_columns);
  }

  void add_part(const LineRecipe& recipe) {
    const std::int64_t length = recipe.length;
    switch (recipe.method) {
      case Method::direct:
        return add_call("direct", length);
      case Method::whole:
        return add_call("whole", length, recipe.first_radix, "x", recipe.columns);
      case Method::square:
        return add_call("square", recipe.first_radix);
      case Method::mixed_radix:
        return add_call("radix", length, recipe.first_radix, "x", recipe.columns);
      case Method::columns:
        return add_call("columns", length, recipe.columns);
      case Method::four_step:
        return add_sweeps("four-step", recipe);
      case Method::rader:
        return add_call("rader", length, recipe.parts[0]);
      case Method::bluestein:
        return add_call("bluestein", length, recipe.parts[0]);
      case Method::factored:
        return add_call("factored", length, recipe.parts[0], ", ", recipe.columns);
      case Method::real_half:
        return add_call("real-half", length, recipe.parts[0]);
      case Method::real_direct:
        return add_call("real-direct", length);
      case Method::real_radix:
        if (recipe.parts.empty()) return add_call("real-radix", length);
        return add_call("real-radix", length, recipe.first_radix, ", ", recipe.parts[0]);
      case Method::real_four_step:
        return add_sweeps("real-four-step", recipe);
      case Method::real_bluestein:
        return add_call("real-bluestein", length, recipe.parts[0]);
      case Method::real_factored:
        return add_call("real-factored", length, recipe.parts[0], ", ", recipe.columns);
      case Method::real_embedded:
        return add_call("real-embedded", length, recipe.parts[0]);
    }
  }

  void add_lines(const Recipe& recipe) {
    if (!recipe.is_fused()) return add(recipe.line);
    if (recipe.fusion == Fusion::matrix) return add_call("matrix", recipe.axis.length);
    const auto name = [](const auto& operation) { return operation.name; };
    add(recipe.fusion == Fusion::paired ? "paired(" : "fused(", recipe.axis.length, ": ");
    for (const Load& load : recipe.loads) add(std::visit(name, load), ", ");
    add(recipe.line);
    for (const Store& store : recipe.stores) add(", ", std::visit(name, store));
    add(")");
  }

  void add_part(const Recipe& recipe) {
    if (recipe.action == Action::through_output) add(recipe.parts[0], " + ", recipe.parts[1], " -> ");
    const std::int64_t count = element_count(recipe.loops);
    if (count != 1 && recipe.action != Action::copy) add(count, " * ");
    switch (recipe.action) {
      case Action::lines:
        return add_lines(recipe);
      case Action::columns:
        return add_call("columns", recipe.axis.length, recipe.columns);
      case Action::lanes:
        for (const LaneStep& step : recipe.lane_steps)
          add(&step == recipe.lane_steps.data() ? "lanes(" : ", ", step.line);
        return add(")");
      case Action::through_output:
        return add("[", recipe.parts[2], "]");
      case Action::copy:
        return add("copy");
      case Action::repeat:
        return add("[", recipe.parts[0], "]");
      case Action::chain:
      case Action::chain_back:
      case Action::buffered:
        return add(recipe.parts[0], " -> ", recipe.parts[1]);
    }
  }

  std::string text_;
};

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
  Description description;
  description.add(recipe);
  return std::move(description).text();
}

std::string describe(const Recipe& recipe) {
  Description description;
  description.add(recipe);
  return std::move(description).text();
}

}  // namespace anyfft::detail::cpu
