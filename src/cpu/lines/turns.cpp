#include "cpu/lines/turns.hpp"

#include <algorithm>
#include <functional>

#include "core/roots.hpp"
#include "cpu/thresholds.hpp"

namespace anyfft::detail::cpu {

Turns::Turns(const LineRecipe& recipe, const Shape& shape, Tables& tables)
    : kernels_(*recipe.kernels),
      shape_(shape),
      length_(recipe.columns.length()),
      column_bytes_(recipe.is_real() ? kernels_.real_bytes() : kernels_.complex_bytes),
      period_(recipe.columns.strip_width / column_bytes_),
      periods_(ceil_div(recipe.second_columns.length(), period_)) {
  const std::int64_t columns = recipe.second_columns.length(), layers = recipe.middle_columns.length();
  const std::int64_t widest = shape.strips.widest() / column_bytes_;
  const bool stores_all = layers == 1 && recipe.length * column_bytes_ <= max_tabled_bytes();
  const Roots roots(recipe.length, shape.backward);

  const auto factors = [&](std::int64_t row_length, double scale, const auto& bin) {
    const auto rows = [&](std::int64_t count, double factor, const auto& column) {
      TableWriter table = tables.complex(count * row_length);
      for (std::int64_t row = 0; row < count; ++row) {
        const std::int64_t j = column(row);
        for (std::int64_t i = 0; i < row_length; ++i) table.push(roots[j * bin(i)] * factor);
      }
      return table.begin();
    };
    Factors result{row_length,
                   rows(stores_all ? columns : std::min(columns, period_), scale, std::identity{})};
    if (stores_all) return result;
    result.by_period = rows(layers * periods_, 1, [&](std::int64_t row) {
      return row / periods_ * columns + row % periods_ * period_;
    });
    result.scratch_bytes = whole_lines(widest * row_length * kernels_.complex_bytes + table_slack);
    return result;
  };
  blocks_ = factors(ceil_div(shape.bins, turn_block), shape.scale,
                    [&](std::int64_t block) { return turn_block_start(block, shape.bins, kernels_.lanes); });
  steps_ = factors(std::min(turn_block, shape.bins), 1, std::identity{});
}

void Turns::run(std::int64_t layer, std::int64_t strip, Byte* work, Byte* matrix, Byte* scratch) const {
  const Bytes width = shape_.strips.width(strip);
  const std::int64_t first = shape_.strips.start(strip) / column_bytes_;
  const auto rows = [&](const Factors& factors, Byte* products) -> const Byte* {
    const Bytes row = factors.row_length * kernels_.complex_bytes;
    if (factors.by_period == nullptr) return factors.by_column + first * row;
    for (std::int64_t j = first; j < first + width / column_bytes_; ++j) {
      kernels_.product(factors.by_period + (layer * periods_ + j / period_) * row,
                       factors.by_column + j % period_ * row, products + (j - first) * row,
                       factors.row_length);
    }
    return products;
  };
  const Turn turn{.strip_rows = shape_.strip_rows,
                  .length = length_,
                  .bins = shape_.bins,
                  .matrix_pitch = shape_.pitch,
                  .block_roots = rows(blocks_, scratch),
                  .step_roots = rows(steps_, scratch + blocks_.scratch_bytes)};
  shape_.kernel(turn, work, matrix + first * shape_.pitch, 0, width);
}

}  // namespace anyfft::detail::cpu
