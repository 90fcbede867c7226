#include "cpu/lines/line.hpp"

#include "cpu/kernels/prefetch.hpp"
#include "cpu/thresholds.hpp"

namespace anyfft::detail::cpu {
namespace {

// Asking for more at once would hold the core up until most of it has come.
constexpr Bytes max_fetched_at_once = 8448;

// For an extreme scale, which is applied afterwards, in double.
class ScaledLine final : public Line {
 public:
  ScaledLine(const LineRecipe& recipe, const LineForm& form, Tables& tables)
      : unscaled_(make_line(recipe, {form.backward, 1, form.in_place, form.threads}, tables)),
        scale_(form.scale),
        single_(recipe.kernels->real_bytes() == 4),
        reals_(!recipe.is_real() ? 2 * recipe.length
               : form.backward   ? recipe.length
                                 : recipe.length / 2 * 2 + 2) {}

  void run(const Byte* in, Byte* out, Byte* scratch) const override {
    unscaled_->run(in, out, scratch);
    single_ ? scale(reinterpret_cast<float*>(out)) : scale(reinterpret_cast<double*>(out));
  }

  [[nodiscard]] Bytes scratch_bytes() const override { return unscaled_->scratch_bytes(); }

 private:
  template <class Real>
  void scale(Real* data) const {
    for (Real& value : std::span(data, reals_)) value = static_cast<Real>(value * scale_);
  }

  std::unique_ptr<Line> unscaled_;
  double scale_;
  bool single_;
  std::int64_t reals_;
};

}  // namespace

void Line::run_before(const NextLine& next, const Byte* in, Byte* out, Byte* scratch) const {
  if (next.size <= max_fetched_at_once) {
    fetch_all(next.in, next.size);
    fetch_all(next.out, next.size);
  }
  run(in, out, scratch);
}

std::unique_ptr<Line> make_line(const LineRecipe& recipe, const LineForm& form, Tables& tables) {
  // A step in lanes has no extreme scale, although its parts may have twice or half of one that nearly is.
  const bool is_contiguous = !recipe.in_lanes || recipe.method == Method::direct;
  if (is_contiguous && is_extreme_scale(form.scale, recipe.kernels->real_bytes()))
    return std::make_unique<ScaledLine>(recipe, form, tables);
  switch (recipe.method) {
    case Method::direct:
    case Method::real_direct:
      return make_direct(recipe, form, tables);
    case Method::whole:
      return make_whole(recipe, form, tables);
    case Method::square:
      return make_square(recipe, form, tables);
    case Method::mixed_radix:
      return make_mixed_radix(recipe, form, tables);
    case Method::columns:
      return make_columns(recipe, form, tables);
    case Method::real_radix:
      return make_real_radix(recipe, form, tables);
    case Method::four_step:
    case Method::real_four_step:
      return make_four_step(recipe, form, tables);
    case Method::rader:
      return make_rader(recipe, form, tables);
    case Method::bluestein:
      return make_bluestein(recipe, form, tables);
    case Method::factored:
      return make_factored(recipe, form, tables);
    case Method::real_half:
      return make_real_half(recipe, form, tables);
    case Method::real_bluestein:
      return make_real_bluestein(recipe, form, tables);
    case Method::real_factored:
      return make_real_factored(recipe, form, tables);
    case Method::real_embedded:
      return make_real_embedded(recipe, form, tables);
  }
  return nullptr;
}

}  // namespace anyfft::detail::cpu
