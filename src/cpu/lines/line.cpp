#include "cpu/lines/line.hpp"

namespace anyfft::detail::cpu {

std::unique_ptr<Line> make_line(const LineRecipe& recipe, const LineForm& form, Tables& tables) {
  switch (recipe.method) {
    case Method::direct:
      return make_direct(recipe, form, tables);
    case Method::whole:
      return make_whole(recipe, form, tables);
    case Method::mixed_radix:
      return make_mixed_radix(recipe, form, tables);
    case Method::four_step:
      return make_four_step(recipe, form, tables);
    case Method::rader:
      return make_rader(recipe, form, tables);
    case Method::bluestein:
      return make_bluestein(recipe, form, tables);
    case Method::factored:
      return make_factored(recipe, form, tables);
    case Method::real_half:
      return make_real_half(recipe, form, tables);
    case Method::real_four_step:
      return make_real_four_step(recipe, form, tables);
    case Method::real_embedded:
      return make_real_embedded(recipe, form, tables);
  }
  return nullptr;
}

}  // namespace anyfft::detail::cpu
