#include "cpu/lines/factored.hpp"

#include <algorithm>

#include "core/roots.hpp"
#include "cpu/copies.hpp"
#include "cpu/threads.hpp"
#include "cpu/thresholds.hpp"

namespace anyfft::detail::cpu {

Factored::Factored(const LineRecipe& recipe, const LineForm& form, std::int64_t convolutions, Tables& tables)
    : kernels_(*recipe.kernels),
      rows_(recipe.columns.length()),
      row_length_(recipe.parts[0].length),
      convolutions_(convolutions),
      width_(row_length_ * kernels_.complex_bytes),
      pitch_(odd_lines(width_)),
      row_threads_(convolutions >= form.threads ? form.threads : 1),
      column_threads_(form.threads),
      strips_(recipe.columns, width_, form.threads),
      row_(
          make_line(recipe.parts[0], {form.backward, form.scale, true, form.threads / row_threads_}, tables)),
      columns_(
          recipe.columns,
          {strips_.widest(), pitch_, width_, form.backward, 1, 1, rows_ * width_ > max_unclaimed_bytes()},
          tables) {
  TableWriter twiddles = tables.complex((rows_ - 1) * row_length_);
  twiddles_ = twiddles.begin();
  // A table of every root is quicker for short rows, but would triple the memory of a long line.
  constexpr std::int64_t max_tabled_length = 8192;
  const Roots roots(recipe.length, form.backward);
  if (recipe.length <= max_tabled_length) {
    const RootTable all(roots);
    for (std::int64_t row = 1; row < rows_; ++row)
      twiddles.push_each(row_length_, [&](std::int64_t k) { return all[row * k]; });
    return;
  }
  for (std::int64_t row = 1; row < rows_; ++row) {
    roots.for_each(0, row, row_length_, [&](std::int64_t k, std::complex<double> root) {
      twiddles.set((row - 1) * row_length_ + k, root);
    });
  }
}

void Factored::transform(const Byte* in, Byte* out, Byte* scratch) const {
  Byte* const matrix = scratch;
  Byte* const rest = scratch + rows_ * pitch_;
  parallel_for(row_threads_, convolutions_, [&](std::int64_t begin, std::int64_t end, int slot) {
    transform_rows(in, matrix, rest + slot * row_scratch_bytes(), begin, end);
  });
  parallel_for(column_threads_, strips_.count(), [&](std::int64_t begin, std::int64_t end, int slot) {
    for (std::int64_t strip = begin; strip < end; ++strip) {
      const Bytes start = strips_.start(strip);
      columns_.run(matrix + start, out + start, rest + slot * columns_.work_bytes(), strips_.width(strip));
    }
  });
}

void Factored::twiddle(Byte* matrix, std::int64_t index) const {
  Byte* const row = row_of(matrix, index);
  if (index > 0) kernels_.product(twiddles_ + (index - 1) * width_, row, row, row_length_);
}

Bytes Factored::scratch_bytes() const {
  return rows_ * pitch_ +
         std::max(row_threads_ * row_scratch_bytes(), column_threads_ * columns_.work_bytes());
}

namespace {

class FactoredLine final : public Factored {
 public:
  FactoredLine(const LineRecipe& recipe, const LineForm& form, Tables& tables)
      : Factored(recipe, form, recipe.columns.length(), tables) {}

  void run(const Byte* in, Byte* out, Byte* scratch) const override { transform(in, out, scratch); }

 private:
  static constexpr std::int64_t rows_at_once = 16;  // They share the input's cache lines.

  void transform_rows(const Byte* in, Byte* matrix, Byte* scratch, std::int64_t begin,
                      std::int64_t end) const override {
    const Bytes size = kernels().complex_bytes, imag = kernels().real_bytes();
    for (std::int64_t index = begin; index < end; ++index) {
      Byte* const own = row_of(matrix, index);
      if ((index - begin) % rows_at_once == 0) {
        copy_grid({Format::interleaved, imag}, in + index * size, {size, rows() * size, imag}, own,
                  {pitch(), size, imag}, std::min(rows_at_once, end - index), row_length());
      }
      row().run(own, own, scratch);
      twiddle(matrix, index);
    }
  }
};

// The same in lanes. The buffer has the S transformed rows side by side, and its A rows are the phases of the
// columns.
class FactoredLanes final : public Line {
 public:
  FactoredLanes(const LineRecipe& recipe, const LineForm& form, Tables& tables)
      : lanes_(form.lanes),
        rows_(recipe.columns.length()),
        row_length_(recipe.parts[0].length),
        width_(lanes_.count * recipe.kernels->complex_bytes),
        buffer_bytes_(whole_lines(recipe.length * width_)),
        row_(make_line(recipe.parts[0],
                       {.backward = form.backward,
                        .scale = form.scale,
                        .lanes = {lanes_.count, rows_ * lanes_.in_pitch, rows_ * width_}},
                       tables)),
        columns_(recipe.columns,
                 {width_, width_, row_length_ * lanes_.out_pitch, form.backward, 1, row_length_,
                  lanes_.claims_out},
                 tables) {}

  void run(const Byte* in, Byte* out, Byte* scratch) const override {
    row_->run_many(in, scratch, scratch + buffer_bytes_, rows_, lanes_.in_pitch, width_);
    columns_.run_many(scratch, out, scratch + buffer_bytes_, width_, row_length_, rows_ * width_,
                      lanes_.out_pitch);
  }

  [[nodiscard]] Bytes scratch_bytes() const override {
    return buffer_bytes_ + std::max(row_->scratch_bytes(), columns_.work_bytes());
  }

 private:
  Lanes lanes_;
  std::int64_t rows_, row_length_;
  Bytes width_, buffer_bytes_;
  std::unique_ptr<Line> row_;
  Columns columns_;
};

}  // namespace

std::unique_ptr<Line> make_factored(const LineRecipe& recipe, const LineForm& form, Tables& tables) {
  if (recipe.in_lanes) return std::make_unique<FactoredLanes>(recipe, form, tables);
  return std::make_unique<FactoredLine>(recipe, form, tables);
}

}  // namespace anyfft::detail::cpu
