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

// Of about `count` strips that are alike, in whole vectors and cache lines.
Bytes even_strip_width(const Kernels& kernels, Bytes row_width, std::int64_t count);

// Cuts a row into strips, as many for each thread. The last takes in a remainder that is narrower than a
// vector.
class Strips {
 public:
  Strips(const ColumnRecipe& recipe, Bytes row_width, int threads);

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
    // Above 1, these are the last passes of a transform that many times as long. Its earlier passes have left
    // `phases` bins of each decimated sequence, and a run joins the bins of one index, its phase.
    std::int64_t phases = 1;
    bool claims_target = false;
    bool dense_work = false;  // The work buffer has no padding, so the target can serve as it.
  };

  Columns(const ColumnRecipe& recipe, const Shape& shape, Tables& tables);

  // The width is at least one vector. Source and target may be the same.
  void run(const Byte* source, Byte* target, Byte* work, Bytes width, const NextStrip* next = nullptr) const {
    if (overlaps_itself(source, target, width)) return run_ragged(passes_[0], target, work, width, 1);
    for (const Call& call : calls_)
      call.run(passes_[call.level], source, target, work, width, fetches_ ? next : nullptr);
  }
  void run_phase(const Byte* source, Byte* target, Byte* work, Bytes width, std::int64_t phase,
                 const NextStrip* next = nullptr) const;
  // The same as run(), with the butterflies of each pass shared among threads.
  void run_shared(const Byte* source, Byte* target, Byte* work, Bytes width, int threads) const;
  // The same strip of `count` matrices. If there are phases, they are those, and are not in place.
  void run_many(const Byte* source, Byte* target, Byte* work, Bytes width, std::int64_t count,
                Bytes source_distance, Bytes target_distance) const;

  [[nodiscard]] Bytes work_bytes() const { return work_bytes_; }
  // One entry more than the length: the first again.
  [[nodiscard]] const Bytes* input_rows() const { return input_rows_.data(); }
  [[nodiscard]] const Bytes* output_rows() const { return output_rows_.data(); }

 private:
  struct Call {
    ColumnKernel kernel;
    std::size_t level;
    std::int64_t first_job, end_job;

    void run(const ColumnPass& pass, const Byte* source, Byte* target, Byte* work, Bytes width,
             const NextStrip* next) const {
      kernel(pass, pass.source_is_work ? work : source, pass.target_is_work ? work : target, width, first_job,
             end_job, next);
    }
  };
  // One pass. It joins `radix` neighbouring blocks of `span` rows, which lie `pitch` apart.
  struct Level {
    int radix;
    std::int64_t span;
    Bytes pitch;
    ColumnKernel kernel = nullptr;
  };

  static std::vector<Level> lay_out(const ColumnRecipe& recipe, const Shape& shape);
  void add_pass(Level& level, const Shape& shape, std::span<const std::int64_t> inputs, Tables& tables);
  void add_twiddles(const Shape& shape, Tables& tables);
  void share_out_fetches();
  void schedule(std::size_t top, std::int64_t first_row);

  // In a single pass in place, an overlapping last vector would read what its neighbour has written.
  [[nodiscard]] bool overlaps_itself(const Byte* source, const Byte* target, Bytes width) const {
    return (width & ragged_mask_) != 0 && source == target;
  }
  void run_ragged(const ColumnPass& pass, Byte* data, Byte* work, Bytes width, std::int64_t count) const;

  const Kernels& kernels_;
  std::int64_t length_, phases_;
  bool uses_work_, fetches_;
  Bytes ragged_mask_;
  std::vector<Level> levels_;
  std::vector<ColumnPass> passes_;
  std::vector<Call> calls_;
  std::span<Bytes> input_rows_, output_rows_;
  Bytes work_bytes_ = 0;
};

}  // namespace anyfft::detail::cpu
