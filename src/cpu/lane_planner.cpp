#include "cpu/lane_planner.hpp"

#include <algorithm>

#include "core/factors.hpp"
#include "cpu/cost.hpp"

namespace anyfft::detail::cpu {
namespace {

// A bundle's rows are about this many vectors wide.
constexpr int usual_vectors = 2;

}  // namespace

LineRecipe LanePlanner::recipe(Method method, std::int64_t length, double cycles) const {
  return {.method = method, .length = length, .kernels = &kernels_, .cycles = cycles, .in_lanes = true};
}

// A method that runs `part` so many times, and takes `cycles` besides.
LineRecipe LanePlanner::around(Method method, std::int64_t length, LineRecipe part, double times,
                               double cycles) const {
  LineRecipe result = recipe(method, length, times * part.cycles + cycles);
  result.parts.push_back(std::move(part));
  return result;
}

double LanePlanner::pass_cycles(std::int64_t rows, double per_vector) const {
  return static_cast<double>(rows) / kernels_.lanes *
         (per_vector + memory_cycles(kernels_, 2 * rows * kernels_.vector_bytes()));
}

LineRecipe LanePlanner::columns(std::int64_t length) {
  const Bytes width = usual_vectors * kernels_.vector_bytes();
  ColumnRecipe down = planner_.columns(kernels_, length, {width});
  const double calls =
      call_cycles * static_cast<double>(down.radices.size());  // Short lines share them more widely.
  LineRecipe result =
      recipe(Method::columns, length, (down.cycles - calls) / (usual_vectors * kernels_.lanes));
  result.columns = std::move(down);
  return result;
}

LineRecipe LanePlanner::complex_line(std::int64_t length) {
  const std::int64_t rough = rough_part(length);
  if (rough == 1) return columns(length);
  LineRecipe best = undecided(length);
  if (suits_rader(length))
    best = around(Method::rader, length, columns(length - 1), 2,
                  pass_cycles(length, 2 * row_cycles + product_cycles));
  if (const std::int64_t smooth = length / rough; smooth > 1) {
    LineRecipe across = columns(smooth);
    const double cycles = static_cast<double>(rough) * across.cycles + pass_cycles(length, product_cycles);
    best = around(Method::factored, length, complex_line(rough), static_cast<double>(smooth), cycles);
    best.columns = std::move(across.columns);
  }
  for (const std::int64_t padded : padded_lengths(2 * length - 1)) {
    keep_cheaper(best, around(Method::bluestein, length, columns(padded), 2,
                              pass_cycles(padded + 3 * length, product_cycles)));
  }
  return best;
}

LineRecipe LanePlanner::real_line(std::int64_t length) {
  const auto butterflies = [&](int radix) {
    return pass_cycles(length, column_pass_cycles(kernels_, radix, false) + 1) / 2;
  };
  if (length <= max_radix && kernels_.real_forward[length] != nullptr) {
    LineRecipe result = recipe(Method::real_radix, length, butterflies(static_cast<int>(length)));
    result.first_radix = static_cast<int>(length);
    return result;
  }
  if (length % 2 == 0)
    return around(Method::real_half, length, complex_line(length / 2), 1,
                  pass_cycles(length / 2, row_cycles));
  LineRecipe best = undecided(length);
  for (int radix = 1; radix <= max_radix; radix += 2) {
    if (length % radix != 0) continue;
    const int kept = radix / 2 + 1;
    LineRecipe candidate = around(Method::real_radix, length, complex_line(length / radix), kept,
                                  butterflies(radix) + pass_cycles(length / 2, 1 + row_cycles));
    candidate.first_radix = radix;
    keep_cheaper(best, std::move(candidate));
  }
  return best;
}

}  // namespace anyfft::detail::cpu
