// Smooth lengths that stay in cache. With n = R * M and w = exp(-2 pi i / n),
//
//   X[k + R q] = sum over j < M of w^(R j q) * (w^(j k) * sum over r < R of w^(M r k) * x[j + M r]).
//
// The inner sum and its twiddle are the transposing first pass; the outer sum is a transform down the R
// columns of its result, which leaves the bins in natural order.
#include <algorithm>
#include <array>
#include <cstring>

#include "core/roots.hpp"
#include "cpu/columns.hpp"
#include "cpu/lines/line.hpp"
#include "cpu/pieces.hpp"
#include "cpu/thresholds.hpp"

namespace anyfft::detail::cpu {
namespace {

FirstPass make_first_pass(const LineRecipe& recipe, const LineForm& form, Tables& tables) {
  const int radix = recipe.first_radix, lanes = recipe.kernels->lanes;
  const std::int64_t columns = recipe.length / radix;
  TableWriter twiddles = tables.complex(round_up(columns, lanes) * (radix - 1));
  const Roots roots(recipe.length, form.backward);
  for (std::int64_t next = 0; next < columns; next += lanes) {
    const std::int64_t first = std::min(next, columns - lanes);
    for (int k = 1; k < radix; ++k) {
      for (std::int64_t j = first; j < first + lanes; ++j) twiddles.push(roots[j * k] * form.scale);
    }
  }
  return {.source = Points(radix, columns * recipe.kernels->complex_bytes, form.backward),
          .columns = columns,
          .twiddles = twiddles.begin(),
          .scale = form.scale};
}

// Every line meets the same kernel: a compiler may fuse other products into sums in another.
class DirectLine final : public Line {
 public:
  DirectLine(const LineRecipe& recipe, const LineForm& form)
      : direct_{form.backward, form.scale},
        kernel_(
            (recipe.line_per_lane ? recipe.kernels->direct : recipe.kernels->direct_one_lane)[recipe.length]),
        lanes_(recipe.line_per_lane ? recipe.kernels->lanes : 1),
        line_bytes_(recipe.length * recipe.kernels->complex_bytes) {}

  // With no distance between them, all the lanes take the one line.
  void run(const Byte* in, Byte* out, Byte* /*scratch*/) const override {
    kernel_(direct_, in, out, lanes_, 0, 0);
  }

  void run_many(const Byte* in, Byte* out, Byte* scratch, std::int64_t count, Bytes in_distance,
                Bytes out_distance) const override {
    if ((count & (lanes_ - 1)) == 0) return kernel_(direct_, in, out, count, in_distance, out_distance);
    if (count > lanes_) return run_ragged(in, out, count, in_distance, out_distance);
    for (std::int64_t i = 0; i < count; ++i) run(in + i * in_distance, out + i * out_distance, scratch);
  }

  [[nodiscard]] Bytes scratch_bytes() const override { return 0; }

 private:
  // The last vector of lines overlaps the one before. In place it must be read first, so its bins wait on the
  // stack.
  [[gnu::noinline]] void run_ragged(const Byte* in, Byte* out, std::int64_t count, Bytes in_distance,
                                    Bytes out_distance) const {
    const std::int64_t whole = count & -lanes_, last = count - lanes_;
    // NOLINTNEXTLINE(*-member-init): written before it is read.
    alignas(cache_line) std::array<Byte, max_radix * cache_line> bins;
    kernel_(direct_, in + last * in_distance, bins.data(), lanes_, in_distance, line_bytes_);
    kernel_(direct_, in, out, whole, in_distance, out_distance);
    for (std::int64_t i = whole; i < count; ++i)
      std::memcpy(out + i * out_distance, &bins[(i - last) * line_bytes_], line_bytes_);
  }

  Direct direct_;
  DirectKernel kernel_;
  std::int64_t lanes_;
  Bytes line_bytes_;
};

class WholeLine final : public Line {
 public:
  WholeLine(const LineRecipe& recipe, const LineForm& form, Tables& tables)
      : pass_(make_first_pass(recipe, form, tables)) {
    const auto kernel = std::ranges::find_if(recipe.kernels->whole, [&](const WholeKernel& each) {
      return each.first_radix == recipe.first_radix && each.second_radix == recipe.columns.radices[0];
    });
    kernel_ = form.backward ? kernel->backward : kernel->forward;
  }

  void run(const Byte* in, Byte* out, Byte* /*scratch*/) const override { kernel_(&pass_, in, out); }

  [[nodiscard]] Bytes scratch_bytes() const override { return 0; }
  [[nodiscard]] Shortcut shortcut() const override { return {kernel_, &pass_}; }

 private:
  FirstPass pass_;
  WholeKernel::Function kernel_;
};

class MixedRadixLine final : public Line {
 public:
  MixedRadixLine(const LineRecipe& recipe, const LineForm& form, Tables& tables)
      : complex_bytes_(recipe.kernels->complex_bytes),
        width_(recipe.first_radix * complex_bytes_),
        threads_(threads_within_line(recipe.length * complex_bytes_, form.threads)),
        kernel_(recipe.kernels->first[recipe.first_radix]),
        pass_(make_first_pass(recipe, form, tables)),
        columns_(recipe.columns, {width_, std::nullopt, width_, form.backward, 1}, tables) {
    pass_.target_rows = columns_.input_rows();
  }

  void run(const Byte* in, Byte* out, Byte* scratch) const override {
    if (threads_ > 1) return run_shared(in, out, scratch);
    kernel_(pass_, in, scratch);
    columns_.run(nullptr, out, scratch, width_);
  }

  [[nodiscard]] Bytes scratch_bytes() const override { return columns_.work_bytes(); }

 private:
  [[gnu::noinline]] void run_shared(const Byte* in, Byte* out, Byte* scratch) const {
    in_pieces(threads_, pass_.columns, [&](std::int64_t begin, std::int64_t end) {
      FirstPass piece = pass_;
      piece.columns = end - begin;
      piece.target_rows += begin;
      piece.twiddles += begin * (width_ - complex_bytes_);
      kernel_(piece, in + begin * complex_bytes_, scratch);
    });
    columns_.run_shared(nullptr, out, scratch, width_, threads_);
  }

  Bytes complex_bytes_, width_;
  int threads_;
  FirstKernel kernel_;
  FirstPass pass_;
  Columns columns_;
};

}  // namespace

std::unique_ptr<Line> make_direct(const LineRecipe& recipe, const LineForm& form, Tables& /*tables*/) {
  return std::make_unique<DirectLine>(recipe, form);
}

std::unique_ptr<Line> make_whole(const LineRecipe& recipe, const LineForm& form, Tables& tables) {
  return std::make_unique<WholeLine>(recipe, form, tables);
}

std::unique_ptr<Line> make_mixed_radix(const LineRecipe& recipe, const LineForm& form, Tables& tables) {
  return std::make_unique<MixedRadixLine>(recipe, form, tables);
}

}  // namespace anyfft::detail::cpu
