#include "gpu/plan/matrix.hpp"

#include <complex>

#include "core/problem.hpp"
#include "core/roots.hpp"

namespace anyfft::detail::gpu {
namespace {

using Points = std::vector<std::complex<double>>;

// Calls visit(part, position, factor) for each part of a point that the segments pair with a position.
template <class Visit>
void for_each_part(const std::vector<Segment>& segments, Points& points, const Visit& visit) {
  for (const Segment& each : segments) {
    for (std::int64_t i = 0; i < each.count; ++i) {
      auto* const parts = reinterpret_cast<double*>(&points[each.first_point + i]);
      visit(parts[each.part == Part::imag ? 1 : 0], each.first_position + i * each.position_step,
            each.factor);
    }
  }
}

template <class List>
void apply_multiplies(const List& list, Points& points) {
  Points factors(points.size());
  for (const auto& any : list) {
    if (!std::holds_alternative<Multiply>(any)) continue;
    fill_table(std::get<Multiply>(any), std::ssize(points), factors.data());
    for (std::size_t p = 0; p < points.size(); ++p) points[p] *= factors[p];
  }
}

// Where the transform gives reals, only the real parts count.
Points transformed(const Transform& transform, const Points& points) {
  const Roots roots(transform.length, is_backward(transform.kind));
  Points result(transform.out_points());
  for (std::int64_t p = 0; p < std::ssize(points); ++p) {
    const bool has_mirror = transform.kind == kind::real_backward && 2 * p % transform.length != 0;
    if (points[p] == 0.0) continue;
    for (std::int64_t k = 0; k < std::ssize(result); ++k)
      result[k] += points[p] * roots[p * k % transform.length] * (has_mirror ? 2.0 : 1.0);
  }
  return result;
}

}  // namespace

Matrix matrix_of(const Step& step) {
  const Transform& transform = step.transform.value();
  const std::int64_t size = step.lengths[transform.dimension];
  Matrix matrix{static_cast<int>(size), std::vector<double>(size * size)};
  for (std::int64_t column = 0; column < size; ++column) {
    Points points(transform.in_points());
    for_each_part(
        std::get<Gather>(step.loads.front()).segments, points,
        [&](double& part, std::int64_t position, double factor) { part = position == column ? factor : 0; });
    apply_multiplies(step.loads, points);
    points = transformed(transform, points);
    apply_multiplies(step.stores, points);
    for_each_part(std::get<Scatter>(step.stores.back()).segments, points,
                  [&](double part, std::int64_t row, double factor) {
                    matrix.entries[row * size + column] = part * factor;
                  });
  }
  return matrix;
}

}  // namespace anyfft::detail::gpu
