// A real backward transform of several axes that preserves its input, with no third array. A row of n reals
// has room for all of its n / 2 + 1 bins but the last.
#include <algorithm>

#include "cpu/copies.hpp"
#include "cpu/stages/loops.hpp"
#include "cpu/thresholds.hpp"

namespace anyfft::detail::cpu {
namespace {

class ThroughOutputStage final : public Stage {
 public:
  ThroughOutputStage(const Recipe& recipe, Bytes real_bytes, Tables& tables)
      : element_(Format::interleaved, real_bytes),
        rows_(in_bytes(recipe.axis, real_bytes)),
        bins_(in_bytes(recipe.bins, real_bytes)),
        blocks_(recipe.loops[0].length),
        block_rows_(recipe.loops[0].in_stride / recipe.axis.in_stride),
        threads_(static_cast<int>(std::min<std::int64_t>(recipe.form.threads, blocks_))),
        last_bins_bytes_(whole_lines(rows_.length * element_.bytes())),
        buffer_bytes_(odd_lines(std::max(block_rows_, rows_of(blocks_ - 1)) * rows_.in_stride)) {
    for (const Recipe& part : recipe.parts) parts_.push_back(make_stage(part, real_bytes, tables));
    slot_bytes_ = buffer_bytes_ + std::max(parts_[2]->scratch_bytes(), parts_.back()->scratch_bytes());
  }

  void run(const Arrays& arrays, Byte* scratch) const override {
    const Bytes imag = element_.real_bytes;
    Byte* const last_bins = scratch;
    scratch += last_bins_bytes_;
    parts_[0]->run({arrays.in, arrays.out, arrays.in_imag, imag}, scratch);
    parts_[1]->run({arrays.in + (bins_.length - 1) * bins_.in_stride, last_bins, arrays.in_imag, imag},
                   scratch);
    parallel_for(threads_, blocks_, [&](std::int64_t begin, std::int64_t end, int slot) {
      for (std::int64_t block = begin; block < end; ++block)
        finish(block, last_bins, arrays.out, scratch + slot * slot_bytes_);
    });
  }

  [[nodiscard]] Bytes scratch_bytes() const override {
    return last_bins_bytes_ +
           std::max({parts_[0]->scratch_bytes(), parts_[1]->scratch_bytes(), threads_ * slot_bytes_});
  }

 private:
  [[nodiscard]] std::int64_t rows_of(std::int64_t block) const {
    return block + 1 < blocks_ ? block_rows_ : rows_.length - block * block_rows_;
  }

  void finish(std::int64_t block, const Byte* last_bins, Byte* out, Byte* buffer) const {
    const Bytes size = element_.bytes(), imag = element_.real_bytes;
    const std::int64_t first = block * block_rows_, rows = rows_of(block);
    const Grid whole_rows{rows_.in_stride, size, imag};
    out += first * rows_.out_stride;
    copy_grid(element_, out, {rows_.out_stride, size, imag}, buffer, whole_rows, rows, bins_.length - 1);
    copy_grid(element_, last_bins + first * size, {size, size, imag}, buffer + (bins_.length - 1) * size,
              whole_rows, rows, 1);
    (block + 1 < blocks_ ? parts_[2] : parts_.back())->run({buffer, out, imag, imag}, buffer + buffer_bytes_);
  }

  Element element_;
  Axis rows_, bins_;
  std::int64_t blocks_, block_rows_;
  int threads_;
  Bytes last_bins_bytes_, buffer_bytes_, slot_bytes_;
  std::vector<std::unique_ptr<Stage>> parts_;
};

}  // namespace

std::unique_ptr<Stage> make_through_output_stage(const Recipe& recipe, Bytes real_bytes, Tables& tables) {
  return std::make_unique<ThroughOutputStage>(recipe, real_bytes, tables);
}

}  // namespace anyfft::detail::cpu
