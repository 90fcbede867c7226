// Long transforms in two sweeps over memory (Gentleman and Sande 1966; Bailey 1990). With n = n1 * n2, the
// input is a matrix of n1 rows. Sweep 1 transforms its columns, strip by strip, and turns each strip into
// rows of a second matrix while it is in cache, twiddling on the way. Sweep 2 transforms that matrix's
// columns, which leaves the bins in natural order.
//
// Real data of odd length takes the same two sweeps. Sweep 1 treats neighbouring real columns as one
// complex column, and the turn separates them and keeps n1 / 2 + 1 bins of each. Sweep 2 then yields every
// bin or its mirror image, and a fold puts each where it belongs. Backward is all of that in reverse.
//
// Every row of a strip is on a page of its own, so the longest transforms would spend their time on page
// tables. They take a third sweep instead, which makes the strips short and wide: n2 = layers * n3, and the
// transform of n2 rows is itself in two steps. A middle sweep transforms across the layers, in place, and
// the other two do one layer after another. Whichever writes the matrix does so in digit-reversed order.
#include <algorithm>
#include <cstring>

#include "cpu/columns.hpp"
#include "cpu/lines/line.hpp"
#include "cpu/lines/turns.hpp"
#include "cpu/threads.hpp"
#include "cpu/thresholds.hpp"

namespace anyfft::detail::cpu {
namespace {

struct Strip {
  std::int64_t group, index;
  Bytes start, width;
  Byte* work;
};

// The strips of the columns of `groups` matrices.
class Sweep {
 public:
  struct Shape {
    std::int64_t groups;
    Bytes row_width;
    std::optional<Bytes> source_pitch, target_pitch;
    bool finishes = false;  // The groups are the phases of a longer transform.
  };

  Sweep(const ColumnRecipe& recipe, const Shape& shape, const LineForm& form, bool claims, Tables& tables)
      : strips_(recipe, shape.row_width, shape.groups > 1 ? 1 : form.threads),
        count_(shape.groups * strips_.count()),
        threads_(static_cast<int>(std::min<std::int64_t>(form.threads, count_))),
        columns_(recipe,
                 {strips_.widest(), shape.source_pitch, shape.target_pitch, form.backward, 1,
                  shape.finishes ? shape.groups : 1, claims},
                 tables) {}

  // Each thread has a work buffer, and `extra` bytes after it.
  template <class Body>
  void for_each_strip(Byte* scratch, Bytes extra, const Body& body) const {
    parallel_for(threads_, count_, [&](std::int64_t begin, std::int64_t end, int slot) {
      for (std::int64_t i = begin; i < end; ++i) {
        const std::int64_t strip = i % strips_.count();
        body(Strip{i / strips_.count(), strip, strips_.start(strip), strips_.width(strip),
                   scratch + slot * (columns_.work_bytes() + extra)});
      }
    });
  }

  [[nodiscard]] const Columns& columns() const { return columns_; }
  [[nodiscard]] const Strips& strips() const { return strips_; }
  [[nodiscard]] Bytes scratch_bytes(Bytes extra = 0) const {
    return threads_ * (columns_.work_bytes() + extra);
  }

 private:
  Strips strips_;
  std::int64_t count_;
  int threads_;
  Columns columns_;
};

// The outer sweep is the one with the turn, on the side of the samples. The inner is on the side of the bins.
class FourStepLine final : public Line {
 public:
  FourStepLine(const LineRecipe& recipe, const LineForm& form, Tables& tables)
      : kernels_(*recipe.kernels),
        real_(recipe.is_real()),
        reversed_(real_ && form.backward),
        claims_(data_bytes(recipe) > max_unclaimed_bytes()),
        cold_(data_bytes(recipe) / form.threads > max_warm_bytes()),
        height_(recipe.columns.length()),
        layers_(recipe.middle_columns.length()),
        rows_(recipe.second_columns.length()),
        layer_width_(rows_ * (real_ ? kernels_.real_bytes() : kernels_.complex_bytes)),
        bins_width_((real_ ? height_ / 2 + 1 : height_) * kernels_.complex_bytes),
        matrix_bytes_(real_ || form.in_place ? layers_ * rows_ * odd_lines(bins_width_) : 0),
        pitch_(matrix_bytes_ != 0 ? odd_lines(bins_width_) : bins_width_),
        layer_pitch_(reversed_ ? rows_ * pitch_ : pitch_),
        row_pitch_(reversed_ ? pitch_ : layers_ * pitch_),
        outer_(recipe.columns,
               {layers_, layer_width_, only_if(!reversed_, layers_ * layer_width_),
                only_if(reversed_, layers_ * layer_width_)},
               form, claims_, tables),
        inner_(recipe.second_columns,
               {layers_, bins_width_, only_if(!reversed_, row_pitch_),
                real_ ? only_if(reversed_, row_pitch_) : layers_ * bins_width_, !reversed_},
               form, claims_, tables),
        turns_(recipe, turn_shape(form), tables) {
    if (layers_ == 1) return;
    middle_.emplace(recipe.middle_columns,
                    Sweep::Shape{rows_, bins_width_, layer_pitch_, layer_pitch_, reversed_}, form, claims_,
                    tables);
  }

  void run(const Byte* in, Byte* out, Byte* scratch) const override {
    Byte* const matrix = matrix_bytes_ != 0 ? scratch : out;
    scratch += matrix_bytes_;
    reversed_ ? unfold(in, matrix, scratch) : turn(in, matrix, scratch);
    if (middle_) cross_layers(*middle_, matrix, scratch);
    reversed_ ? turn_back(matrix, out, scratch) : finish(matrix, out, scratch);
  }

  [[nodiscard]] Bytes scratch_bytes() const override {
    return matrix_bytes_ + std::max({outer_.scratch_bytes(turns_.scratch_bytes()), inner_.scratch_bytes(),
                                     middle_ ? middle_->scratch_bytes() : 0});
  }

 private:
  static Bytes data_bytes(const LineRecipe& recipe) {
    return recipe.length * (recipe.is_real() ? recipe.kernels->real_bytes() : recipe.kernels->complex_bytes);
  }

  [[nodiscard]] const NextStrip* if_cold(const NextStrip& next) const { return cold_ ? &next : nullptr; }

  static std::optional<Bytes> only_if(bool wanted, Bytes pitch) {
    return wanted ? std::optional(pitch) : std::nullopt;
  }

  [[nodiscard]] Turns::Shape turn_shape(const LineForm& form) const {
    const TurnKernel forward = real_ ? kernels_.turn_real : kernels_.turn;
    return {.kernel = reversed_ ? kernels_.turn_back_real : forward,
            .strips = outer_.strips(),
            .strip_rows = reversed_ ? outer_.columns().input_rows() : outer_.columns().output_rows(),
            .bins = bins_width_ / kernels_.complex_bytes,
            .pitch = row_pitch_,
            .backward = form.backward,
            .scale = real_ && !reversed_ ? form.scale / 2 : form.scale};
  }

  void turn_strip(const Strip& strip, Byte* matrix) const {
    turns_.run(strip.group, strip.index, strip.work, matrix + strip.group * layer_pitch_,
               strip.work + outer_.columns().work_bytes());
  }

  void turn(const Byte* in, Byte* matrix, Byte* scratch) const {
    outer_.for_each_strip(scratch, turns_.scratch_bytes(), [&](const Strip& strip) {
      const Byte* const top = in + strip.group * layer_width_ + strip.start;
      // With one layer, the rows that this strip turns into are one block of as many bytes.
      const Byte* const turned =
          layers_ == 1 && !real_ ? matrix + strip.start / kernels_.complex_bytes * row_pitch_ : nullptr;
      const NextStrip next{top + strip.width, turned, layers_ * layer_width_, strip.width};
      outer_.columns().run(top, nullptr, strip.work, strip.width, if_cold(next));
      turn_strip(strip, matrix);
    });
  }

  void turn_back(Byte* matrix, Byte* out, Byte* scratch) const {
    outer_.for_each_strip(scratch, turns_.scratch_bytes(), [&](const Strip& strip) {
      turn_strip(strip, matrix);
      outer_.columns().run(nullptr, out + strip.group * layer_width_ + strip.start, strip.work, strip.width);
    });
  }

  void cross_layers(const Sweep& middle, Byte* matrix, Byte* scratch) const {
    middle.for_each_strip(scratch, 0, [&](const Strip& strip) {
      Byte* const top = matrix + strip.group * row_pitch_ + strip.start;
      const bool ends_row = strip.index + 1 == middle.strips().count();
      const NextStrip next{ends_row ? top - strip.start + row_pitch_ : top + strip.width, nullptr,
                           layer_pitch_};
      middle.columns().run_phase(top, top, strip.work, strip.width, reversed_ ? strip.group : 0,
                                 if_cold(next));
    });
  }

  void finish(const Byte* matrix, Byte* out, Byte* scratch) const {
    inner_.for_each_strip(scratch, 0, [&](const Strip& strip) {
      const Byte* const top = matrix + strip.group * layer_pitch_ + strip.start;
      Byte* const bins = real_ ? nullptr : out + strip.group * bins_width_ + strip.start;
      const NextStrip next{top + strip.width, real_ || matrix == out ? nullptr : bins + strip.width,
                           row_pitch_, layers_ * bins_width_};
      inner_.columns().run_phase(top, bins, strip.work, strip.width, strip.group, if_cold(next));
      if (!real_) return;
      zero_real_bin(strip);
      fold(kernels_.fold, inner_.columns().output_rows(), strip, out);
    });
  }

  void unfold(const Byte* in, Byte* matrix, Byte* scratch) const {
    inner_.for_each_strip(scratch, 0, [&](const Strip& strip) {
      // NOLINTNEXTLINE(cppcoreguidelines-pro-type-const-cast): unfold only reads the spectrum.
      fold(kernels_.unfold, inner_.columns().input_rows(), strip, const_cast<Byte*>(in));
      zero_real_bin(strip);
      inner_.columns().run(nullptr, matrix + strip.group * layer_pitch_ + strip.start, strip.work,
                           strip.width);
    });
  }

  void fold(FoldKernel kernel, const Bytes* strip_rows, const Strip& strip, Byte* spectrum) const {
    kernel({strip_rows, rows_, layers_ * height_}, strip.work, spectrum,
           strip.group * height_ + strip.start / kernels_.complex_bytes, strip.width);
  }

  // Clears the imaginary part of bin 0, which starts the first strip.
  void zero_real_bin(const Strip& strip) const {
    if (strip.group == 0 && strip.start == 0)
      std::memset(strip.work + kernels_.real_bytes(), 0, kernels_.real_bytes());
  }

  const Kernels& kernels_;
  bool real_, reversed_, claims_, cold_;
  std::int64_t height_, layers_, rows_;  // n1, and the two factors of n2.
  Bytes layer_width_, bins_width_;       // Of a row of samples in one layer, and of a row of the matrix.
  Bytes matrix_bytes_;                   // None if the matrix is in the output.
  Bytes pitch_, layer_pitch_, row_pitch_;
  Sweep outer_, inner_;
  std::optional<Sweep> middle_;
  Turns turns_;
};

}  // namespace

std::unique_ptr<Line> make_four_step(const LineRecipe& recipe, const LineForm& form, Tables& tables) {
  return std::make_unique<FourStepLine>(recipe, form, tables);
}

}  // namespace anyfft::detail::cpu
