// Long transforms in two sweeps over memory (Gentleman and Sande 1966; Bailey 1990). With n = n1 * n2, the
// input is a matrix of n1 rows. Sweep 1 transforms its columns, strip by strip, and turns each strip into
// rows of a second matrix while it is in cache, twiddling on the way. Sweep 2 transforms that matrix's
// columns, which leaves the bins in natural order.
//
// Real data takes the same two sweeps, for odd lengths too. Sweep 1 treats neighbouring real columns as one
// complex column, and the turn separates them and keeps n1 / 2 + 1 bins of each. Sweep 2 then yields every
// bin or its mirror image, and a fold puts each where it belongs. Backward is all of that in reverse.
#include <algorithm>
#include <cstring>

#include "core/roots.hpp"
#include "cpu/columns.hpp"
#include "cpu/lines/line.hpp"
#include "cpu/threads.hpp"

namespace anyfft::detail::cpu {
namespace {

Turn make_turn(const LineRecipe& recipe, std::int64_t bins, bool backward, double scale, Tables& tables) {
  const std::int64_t length = recipe.columns.length(), columns = recipe.length / length;
  const std::int64_t blocks = ceil_div(bins, turn_block), steps = std::min(turn_block, bins);
  TableWriter block_roots = tables.complex(columns * blocks), step_roots = tables.complex(columns * steps);
  const Roots roots(recipe.length, backward);
  for (std::int64_t j = 0; j < columns; ++j) {
    for (std::int64_t block = 0; block < blocks; ++block) {
      block_roots.push(roots[j * turn_block_start(block, bins, recipe.kernels->lanes)] * scale);
    }
    for (std::int64_t k = 0; k < steps; ++k) step_roots.push(roots[j * k]);
  }
  return {
      .length = length, .bins = bins, .block_roots = block_roots.begin(), .step_roots = step_roots.begin()};
}

// The strips of a matrix's columns, with a work buffer for each thread.
class Sweep {
 public:
  Sweep(const ColumnRecipe& recipe, Bytes row_width, std::optional<Bytes> source_pitch,
        std::optional<Bytes> target_pitch, const LineForm& form, Tables& tables)
      : strips_(recipe, row_width),
        threads_(static_cast<int>(std::min<std::int64_t>(form.threads, strips_.count()))),
        columns_(recipe, {strips_.widest(), source_pitch, target_pitch, form.backward, 1}, tables) {}

  // Calls body(start, width, work) for every strip.
  template <class Body>
  void for_each_strip(Byte* scratch, const Body& body) const {
    parallel_for(threads_, strips_.count(), [&](std::int64_t begin, std::int64_t end, int slot) {
      for (std::int64_t strip = begin; strip < end; ++strip) {
        body(strips_.start(strip), strips_.width(strip), scratch + slot * columns_.work_bytes());
      }
    });
  }

  [[nodiscard]] const Columns& columns() const { return columns_; }
  [[nodiscard]] Bytes scratch_bytes() const { return threads_ * columns_.work_bytes(); }

 private:
  Strips strips_;
  int threads_;
  Columns columns_;
};

class FourStepLine final : public Line {
 public:
  FourStepLine(const LineRecipe& recipe, const LineForm& form, Tables& tables)
      : kernels_(*recipe.kernels),
        turn_(make_turn(recipe, recipe.columns.length(), form.backward, form.scale, tables)),
        in_width_(recipe.second_columns.length() * kernels_.complex_bytes),
        out_width_(turn_.length * kernels_.complex_bytes),
        pitch_(form.in_place ? odd_lines(out_width_) : out_width_),
        matrix_bytes_(form.in_place ? recipe.second_columns.length() * pitch_ : 0),
        first_(recipe.columns, in_width_, in_width_, std::nullopt, form, tables),
        second_(recipe.second_columns, out_width_, pitch_, out_width_, form, tables) {
    turn_.strip_rows = first_.columns().output_rows();
    turn_.matrix_pitch = pitch_;
  }

  void run(const Byte* in, Byte* out, Byte* scratch) const override {
    Byte* const matrix = matrix_bytes_ != 0 ? scratch : out;
    first_.for_each_strip(scratch + matrix_bytes_, [&](Bytes start, Bytes width, Byte* work) {
      first_.columns().run(in + start, nullptr, work, width);
      kernels_.turn(turn_, work, matrix, start / kernels_.complex_bytes, width);
    });
    second_.for_each_strip(scratch + matrix_bytes_, [&](Bytes start, Bytes width, Byte* work) {
      second_.columns().run(matrix + start, out + start, work, width);
    });
  }

  [[nodiscard]] Bytes scratch_bytes() const override {
    return matrix_bytes_ + std::max(first_.scratch_bytes(), second_.scratch_bytes());
  }

 private:
  const Kernels& kernels_;
  Turn turn_;
  Bytes in_width_, out_width_, pitch_, matrix_bytes_;
  Sweep first_, second_;
};

class RealFourStepLine final : public Line {
 public:
  RealFourStepLine(const LineRecipe& recipe, const LineForm& form, Tables& tables)
      : kernels_(*recipe.kernels),
        backward_(form.backward),
        turn_(make_turn(recipe, recipe.columns.length() / 2 + 1, backward_,
                        backward_ ? form.scale : form.scale / 2, tables)),
        fold_{.rows = recipe.second_columns.length(), .row_bins = turn_.length},
        real_width_(fold_.rows * kernels_.real_bytes()),
        pitch_(odd_lines(turn_.bins * kernels_.complex_bytes)),
        reals_(recipe.columns, real_width_, only_if(!backward_, real_width_), only_if(backward_, real_width_),
               form, tables),
        bins_(recipe.second_columns, turn_.bins * kernels_.complex_bytes, only_if(!backward_, pitch_),
              only_if(backward_, pitch_), form, tables) {
    turn_.strip_rows = backward_ ? reals_.columns().input_rows() : reals_.columns().output_rows();
    turn_.matrix_pitch = pitch_;
    fold_.strip_rows = backward_ ? bins_.columns().input_rows() : bins_.columns().output_rows();
  }

  void run(const Byte* in, Byte* out, Byte* scratch) const override {
    backward_ ? run_backward(in, out, scratch) : run_forward(in, out, scratch);
  }

  [[nodiscard]] Bytes scratch_bytes() const override {
    return matrix_bytes() + std::max(reals_.scratch_bytes(), bins_.scratch_bytes());
  }

 private:
  static std::optional<Bytes> only_if(bool wanted, Bytes pitch) {
    return wanted ? std::optional(pitch) : std::nullopt;
  }

  [[nodiscard]] Bytes matrix_bytes() const { return fold_.rows * pitch_; }

  void run_forward(const Byte* in, Byte* out, Byte* matrix) const {
    reals_.for_each_strip(matrix + matrix_bytes(), [&](Bytes start, Bytes width, Byte* work) {
      reals_.columns().run(in + start, nullptr, work, width);
      kernels_.turn_real(turn_, work, matrix, start / kernels_.real_bytes(), width);
    });
    bins_.for_each_strip(matrix + matrix_bytes(), [&](Bytes start, Bytes width, Byte* work) {
      bins_.columns().run(matrix + start, nullptr, work, width);
      zero_real_bins(work, start, width);
      kernels_.fold(fold_, work, out, start / kernels_.complex_bytes, width);
    });
  }

  void run_backward(const Byte* in, Byte* out, Byte* matrix) const {
    bins_.for_each_strip(matrix + matrix_bytes(), [&](Bytes start, Bytes width, Byte* work) {
      // NOLINTNEXTLINE(cppcoreguidelines-pro-type-const-cast): unfold only reads the spectrum.
      kernels_.unfold(fold_, work, const_cast<Byte*>(in), start / kernels_.complex_bytes, width);
      zero_real_bins(work, start, width);
      bins_.columns().run(nullptr, matrix + start, work, width);
    });
    reals_.for_each_strip(matrix + matrix_bytes(), [&](Bytes start, Bytes width, Byte* work) {
      kernels_.turn_back_real(turn_, work, matrix, start / kernels_.real_bytes(), width);
      reals_.columns().run(nullptr, out + start, work, width);
    });
  }

  // Clears the imaginary parts of bins 0 and n / 2, if this strip holds them.
  void zero_real_bins(Byte* work, Bytes start, Bytes width) const {
    const Bytes vector = kernels_.vector_bytes(), last_place = round_up(width, vector) - vector;
    const auto zero = [&](std::int64_t bin) {
      Byte* const imag = work + fold_.strip_rows[bin / fold_.row_bins] + kernels_.real_bytes();
      const Bytes column = bin % fold_.row_bins * kernels_.complex_bytes - start;
      if (column < 0 || column >= width) return;
      if (column < last_place) std::memset(imag + column, 0, kernels_.real_bytes());
      const Bytes in_last_vector = column - (width - vector);
      if (in_last_vector >= 0) std::memset(imag + last_place + in_last_vector, 0, kernels_.real_bytes());
    };
    zero(0);
    if (const std::int64_t length = fold_.rows * fold_.row_bins; length % 2 == 0) zero(length / 2);
  }

  const Kernels& kernels_;
  bool backward_;
  Turn turn_;
  Fold fold_;
  Bytes real_width_, pitch_;
  Sweep reals_, bins_;
};

}  // namespace

std::unique_ptr<Line> make_four_step(const LineRecipe& recipe, const LineForm& form, Tables& tables) {
  return std::make_unique<FourStepLine>(recipe, form, tables);
}

std::unique_ptr<Line> make_real_four_step(const LineRecipe& recipe, const LineForm& form, Tables& tables) {
  return std::make_unique<RealFourStepLine>(recipe, form, tables);
}

}  // namespace anyfft::detail::cpu
