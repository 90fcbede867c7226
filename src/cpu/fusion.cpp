#include "cpu/fusion.hpp"

#include <algorithm>
#include <cstdlib>

#include "cpu/kernels/available.hpp"
#include "cpu/operations/merged.hpp"
#include "cpu/thresholds.hpp"

namespace anyfft::detail::cpu {
namespace {

// A matrix takes a product for each vector of a line, for each result. Its sums of more than 64 terms would
// be less accurate than a transform.
bool suits_matrix(const Step& step, const Kernels& kernels) {
  const Transform& transform = *step.transform;
  const std::int64_t n = step.lengths[transform.dimension];
  const bool is_awkward = n % 2 != 0 || transform.length > n || !is_smooth(n, 7) ||
                          std::abs(step.to.strides[transform.dimension]) != 1;
  const std::int64_t vectors = is_awkward ? 8 : 4;
  return n <= std::min<std::int64_t>(64, vectors * operation_kernels(kernels.complex_bytes).vector_reals);
}

}  // namespace

void choose_fusion(Recipe& recipe, const Step& step, LinePlanner& planner, std::int64_t count) {
  const Transform& transform = *step.transform;
  recipe.fused_length = transform.length;
  const auto loads = RealSide::of(recipe.loads), stores = RealSide::of(recipe.stores);
  if (loads && stores) {
    recipe.line = planner.complex_line(1, 1);
    const Kernels& kernels = *recipe.line.kernels;
    if (suits_matrix(step, kernels) && !is_extreme_scale(recipe.form.scale, kernels.real_bytes())) {
      recipe.fusion = Fusion::matrix;
      return;
    }
    if (is_real(transform.kind) && transform.length % 2 == 0 &&
        can_pair(is_backward(transform.kind) ? *loads : *stores, transform.length / 2)) {
      recipe.fusion = Fusion::paired;
      recipe.line = planner.complex_line(transform.length / 2, count);
      return;
    }
  }
  recipe.line = is_real(transform.kind) ? planner.real_line(transform.length, count)
                                        : planner.complex_line(transform.length, count);
}

}  // namespace anyfft::detail::cpu
