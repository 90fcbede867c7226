// A transform down the columns of a strip: decimation in time, in place in a work buffer, depth first.
//
// The first pass reads the source and the last writes the target, so neither side is ever just copied.
// The work buffer starts in digit-reversed order and ends in natural order. Its rows are found through
// tables, which lets every level be padded so that a butterfly's points do not share cache sets.
#pragma once

#include <algorithm>
#include <optional>
#include <span>
#include <vector>

#include "cpu/memory.hpp"
#include "cpu/recipe.hpp"

namespace anyfft::detail::cpu {

// Cuts a row into strips. The last takes in a remainder that is narrower than a vector.
class Strips {
 public:
  Strips(const ColumnRecipe& recipe, Bytes row_width);

  [[nodiscard]] std::int64_t count() const { return count_; }
  [[nodiscard]] Bytes start(std::int64_t strip) const { return strip * width_; }
  [[nodiscard]] Bytes width(std::int64_t strip) const {
    return strip + 1 < count_ ? width_ : row_width_ - start(strip);
  }
  [[nodiscard]] Bytes widest() const { return std::max(width(0), width(count_ - 1)); }

 private:
  Bytes row_width_, width_;
  std::int64_t count_;
};

class Columns {
 public:
  struct Shape {
    Bytes max_width;
    // The distance between rows. Without one, that side is the work buffer, at input_rows() or output_rows().
    std::optional<Bytes> source_pitch, target_pitch;
    bool backward;
    double scale;
  };

  Columns(const ColumnRecipe& recipe, const Shape& shape, Tables& tables);

  // The width is at least one vector. With a single radix and both sides given, source and target may only
  // be the same if it is whole vectors.
  void run(const Byte* source, Byte* target, Byte* work, Bytes width) const {
    if (rows_ahead_ != 0) return run_prefetching(source, target, work, width);
    for (const Call& call : calls_) {
      const ColumnPass& pass = passes_[call.level];
      call.kernel(pass, pass.source_is_work ? work : source, pass.target_is_work ? work : target, width,
                  call.first_job, call.end_job);
    }
  }

  [[nodiscard]] Bytes work_bytes() const { return work_bytes_; }
  // One entry more than the length: the first again.
  [[nodiscard]] const Bytes* input_rows() const { return input_rows_.data(); }
  [[nodiscard]] const Bytes* output_rows() const { return output_rows_.data(); }

 private:
  struct Call {
    ColumnKernel kernel;
    std::size_t level;
    int radix;
    std::int64_t first_job, end_job;
  };
  struct Level;

  static std::vector<Level> lay_out(const ColumnRecipe& recipe, Bytes max_width);
  void run_prefetching(const Byte* source, Byte* target, Byte* work, Bytes width) const;
  void schedule(const std::vector<Level>& levels, std::size_t top, std::int64_t first_row);

  std::vector<ColumnPass> passes_;
  std::vector<Call> calls_;
  std::span<Bytes> input_rows_, output_rows_;
  Bytes work_bytes_ = 0, complex_bytes_;
  std::int64_t length_;
  std::int64_t rows_ahead_;  // Of the butterflies, that are being fetched.
};

}  // namespace anyfft::detail::cpu
