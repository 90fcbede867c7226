// Neighbouring lengths are padded to the same one, whose tables would be a third of the time to plan each.
#include "core/lru_cache.hpp"
#include "cpu/lines/line.hpp"

namespace anyfft::detail::cpu {
namespace {

struct WithTables {
  explicit WithTables(const LineRecipe& recipe)
      : tables(recipe.kernels->complex_bytes), line(make_line(recipe, {}, tables)) {}

  Tables tables;
  std::unique_ptr<Line> line;
};

// All that a recipe of Method::mixed_radix says of its line. It keeps nothing alive, and so counts as no
// bytes.
struct Known {
  const Kernels* kernels;
  int first_radix;
  std::vector<int> radices;
  std::weak_ptr<const WithTables> made;
};

constexpr std::size_t max_known = 64;

}  // namespace

std::shared_ptr<const Line> share_line(const LineRecipe& recipe, const LineForm& form, Tables& tables) {
  if (recipe.method != Method::mixed_radix || form != LineForm{}) return make_line(recipe, form, tables);
  static auto* const known = new LruCache<const Known>(max_known, 0);
  const auto found = known->find(
      [&](const Known& each) {
        return each.kernels == recipe.kernels && each.first_radix == recipe.first_radix &&
               each.radices == recipe.columns.radices && !each.made.expired();
      },
      recipe.length);
  std::shared_ptr<const WithTables> made = found != nullptr ? found->made.lock() : nullptr;
  if (made == nullptr) {
    made = std::make_shared<const WithTables>(recipe);
    known->insert(std::make_shared<const Known>(
                      Known{recipe.kernels, recipe.first_radix, recipe.columns.radices, made}),
                  0, 0, recipe.length);
  }
  tables.add_shared(made->tables);
  return {made, made->line.get()};
}

}  // namespace anyfft::detail::cpu
