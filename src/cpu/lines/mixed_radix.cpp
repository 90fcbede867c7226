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

FirstPass make_first_pass(const LineRecipe& recipe, int radix, const LineForm& form, Tables& tables) {
  const int lanes = recipe.kernels->lanes;
  const std::int64_t columns = recipe.length / radix;
  TableWriter twiddles = tables.complex(round_up(columns, lanes) * (radix - 1));
  const RootTable roots(Roots(recipe.length, form.backward));
  for (std::int64_t next = 0; next < columns; next += lanes) {
    const std::int64_t first = std::max<std::int64_t>(0, std::min(next, columns - lanes));
    for (int k = 1; k < radix; ++k) {
      twiddles.push_each(lanes, [&, scale = form.scale](std::int64_t lane) {
        return roots[std::min(first + lane, columns - 1) * k] * scale;
      });
    }
  }
  return {.source = Points(radix, columns * recipe.kernels->complex_bytes, form.backward),
          .columns = columns,
          .twiddles = twiddles.begin(),
          .scale = form.scale};
}

// A line that is one call of a kernel.
class KernelLine final : public Line {
 public:
  KernelLine(LineKernel kernel, const LineRecipe& recipe, const LineForm& form,
             const Byte* twiddles = nullptr)
      : kernel_(kernel), one_{{form.backward, form.scale}, twiddles} {
    const Bytes size = recipe.length * recipe.kernels->complex_bytes;
    const bool can_ask = recipe.method == Method::whole || recipe.method == Method::square;
    if (form.cold && can_ask && size <= Lines::max_asking_bytes)
      lines_ahead_ = fetched_ahead_bytes / size + 1;
  }

  void run(const Byte* in, Byte* out, Byte* /*scratch*/) const override { kernel_(&one_, in, out); }

  void run_many(const Byte* in, Byte* out, Byte* /*scratch*/, std::int64_t count, Bytes in_distance,
                Bytes out_distance) const override {
    const Lines many{one_.direct,
                     one_.twiddles,
                     count,
                     in_distance,
                     out_distance,
                     lines_ahead_ * in_distance,
                     in == out ? 0 : lines_ahead_ * out_distance};
    if (count > 0) kernel_(&many, in, out);
  }

  [[nodiscard]] bool fetches_ahead() const override { return lines_ahead_ > 0; }
  [[nodiscard]] Bytes scratch_bytes() const override { return 0; }
  [[nodiscard]] Shortcut shortcut() const override { return {kernel_, &one_}; }

 private:
  LineKernel kernel_;
  Lines one_;
  std::int64_t lines_ahead_ = 0;
};

// Every line meets the same kernel: a compiler may fuse other products into sums in another.
class DirectLine final : public Line {
 public:
  DirectLine(const LineRecipe& recipe, const LineForm& form)
      : direct_(form.backward, form.scale),
        kernel_(recipe.kernels->direct[recipe.length]),
        lanes_(recipe.kernels->lanes),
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

// The rows must be whole vectors. Without padding, vectors narrower than a cache line may evict each other.
bool gains_by_dense_work(const LineRecipe& recipe) {
  const Kernels& kernels = *recipe.kernels;
  const Bytes size = recipe.length * kernels.complex_bytes;
  const int last = recipe.columns.radices.back();
  return recipe.first_radix % kernels.lanes == 0 && size >= min_dense_work_bytes &&
         size <= max_dense_work_bytes() &&
         (kernels.vector_bytes() == cache_line || lines_per_cache_set(last, size / last) <= 8);
}

// If it can, the output serves as the work buffer, so that the caches hold one array fewer.
class MixedRadixLine final : public Line {
 public:
  MixedRadixLine(const LineRecipe& recipe, const LineForm& form, Tables& tables)
      : complex_bytes_(recipe.kernels->complex_bytes),
        width_(recipe.first_radix * recipe.kernels->complex_bytes),
        size_(recipe.length * recipe.kernels->complex_bytes),
        threads_(threads_within_line(size_, form.threads)),
        works_in_output_(!form.in_place && gains_by_dense_work(recipe)),
        kernel_(recipe.kernels->first[recipe.first_radix]),
        pass_(make_first_pass(recipe, recipe.first_radix, form, tables)),
        columns_(recipe.columns,
                 {.max_width = width_,
                  .source_pitch = std::nullopt,
                  .target_pitch = width_,
                  .backward = form.backward,
                  .scale = 1,
                  .claims_target = !works_in_output_ && size_ > max_unclaimed_bytes() / 2,
                  .dense_work = works_in_output_},
                 tables) {
    pass_.target_rows = columns_.input_rows();
    pass_.claims_target = size_ > 5 * max_unclaimed_bytes();  // Below that, its loads hide the misses.
  }

  void run(const Byte* in, Byte* out, Byte* scratch) const override { transform(in, out, scratch, nullptr); }

  void run_before(const NextLine& next, const Byte* in, Byte* out, Byte* scratch) const override {
    const NextStrip strip{next.in, next.out, width_, width_};
    transform(in, out, scratch, &strip);
  }

  [[nodiscard]] Bytes scratch_bytes() const override { return columns_.work_bytes(); }

 private:
  void transform(const Byte* in, Byte* out, Byte* scratch, const NextStrip* next) const {
    Byte* const work = works_in_output_ && starts_cache_line(out) ? out : scratch;
    if (threads_ > 1) return run_shared(in, out, work);
    kernel_(pass_, in, work);
    columns_.run(nullptr, out, work, width_, next);
  }

  [[gnu::noinline]] void run_shared(const Byte* in, Byte* out, Byte* work) const {
    in_pieces(threads_, pass_.columns, [&](std::int64_t begin, std::int64_t end) {
      FirstPass piece = pass_;
      piece.columns = end - begin;
      piece.target_rows += begin;
      piece.twiddles += begin * (width_ - complex_bytes_);
      kernel_(piece, in + begin * complex_bytes_, work);
    });
    columns_.run_shared(nullptr, out, work, width_, threads_);
  }

  Bytes complex_bytes_, width_, size_;
  int threads_;
  bool works_in_output_;
  FirstKernel kernel_;
  FirstPass pass_;
  Columns columns_;
};

class ColumnsLine final : public Line {
 public:
  ColumnsLine(const LineRecipe& recipe, const LineForm& form, Tables& tables)
      : width_(form.lanes.count * recipe.kernels->complex_bytes),
        columns_(recipe.columns,
                 {width_, form.lanes.in_pitch, form.lanes.out_pitch, form.backward, form.scale, 1,
                  form.lanes.claims_out},
                 tables) {}

  void run(const Byte* in, Byte* out, Byte* scratch) const override {
    columns_.run(in, out, scratch, width_);
  }

  void run_many(const Byte* in, Byte* out, Byte* scratch, std::int64_t count, Bytes in_distance,
                Bytes out_distance) const override {
    columns_.run_many(in, out, scratch, width_, count, in_distance, out_distance);
  }

  [[nodiscard]] Bytes scratch_bytes() const override { return columns_.work_bytes(); }

 private:
  Bytes width_;
  Columns columns_;
};

}  // namespace

std::unique_ptr<Line> make_direct(const LineRecipe& recipe, const LineForm& form, Tables& /*tables*/) {
  if (recipe.in_lanes) return std::make_unique<DirectLine>(recipe, form);
  const Kernels& kernels = *recipe.kernels;
  const auto& by_length = !recipe.is_real() ? kernels.single
                          : form.backward   ? kernels.single_real_backward
                                            : kernels.single_real_forward;
  return std::make_unique<KernelLine>(by_length[recipe.length], recipe, form);
}

std::unique_ptr<Line> make_whole(const LineRecipe& recipe, const LineForm& form, Tables& tables) {
  const auto kernel = std::ranges::find_if(recipe.kernels->whole, [&](const WholeKernel& each) {
    return each.first_radix == recipe.first_radix && each.second_radix == recipe.columns.radices[0];
  });
  const int twiddled_radix = kernel->twiddles_late ? kernel->second_radix : kernel->first_radix;
  return std::make_unique<KernelLine>(form.backward ? kernel->backward : kernel->forward, recipe, form,
                                      make_first_pass(recipe, twiddled_radix, form, tables).twiddles);
}

std::unique_ptr<Line> make_square(const LineRecipe& recipe, const LineForm& form, Tables& /*tables*/) {
  const auto& by_side = form.backward ? recipe.kernels->square_backward : recipe.kernels->square_forward;
  return std::make_unique<KernelLine>(by_side[recipe.first_radix], recipe, form);
}

std::unique_ptr<Line> make_columns(const LineRecipe& recipe, const LineForm& form, Tables& tables) {
  return std::make_unique<ColumnsLine>(recipe, form, tables);
}

std::unique_ptr<Line> make_mixed_radix(const LineRecipe& recipe, const LineForm& form, Tables& tables) {
  return std::make_unique<MixedRadixLine>(recipe, form, tables);
}

}  // namespace anyfft::detail::cpu
