// One side of a step: the way between memory and a buffer that holds the points of some lines. It pads,
// crops, rotates and converts, and calls the caller's code.
#pragma once

#include <cstdlib>

#include "cpu/copies.hpp"
#include "cpu/jobs/sweep.hpp"
#include "cpu/kernels/operations.hpp"

namespace anyfft::detail::cpu {

// Elements in memory, and the buffer's rows that they go to or come from, in which they are neighbours.
struct Patch {
  Bytes offset, row_stride, stride;
  Byte* buffer;
  Bytes pitch;
  std::int64_t rows, count;
};

class Port {
 public:
  // Takes the step's Pad, Crop and Rotate on that side. `points` are those of each line.
  Port(const Step& step, bool output, std::int64_t points, const Workshop& workshop);

  [[nodiscard]] Buffer buffer() const { return buffer_; }
  [[nodiscard]] Bytes point_bytes() const { return element_.bytes(); }
  [[nodiscard]] Bytes line_bytes() const { return points_ * point_bytes(); }
  [[nodiscard]] Bytes stride() const { return stride_; }
  [[nodiscard]] bool is_strided() const { return std::abs(stride_) != stored_bytes_ && extent_ > 1; }
  // From a line's first point to that of the next line of a loop.
  [[nodiscard]] Bytes distance(const Loop& loop) const {
    return loop.stride[buffer_] + loop.stride.block * hop_ * stride_;
  }

  // The first of `count` lines of a loop if a transform can work on them where they are, and otherwise null.
  [[nodiscard]] Byte* direct(const JobArrays& arrays, const Position& first, const Loop& loop,
                             std::int64_t count) const;

  // Moves lines from or to the rows of a buffer, whose contents a store spoils.
  void move_lines(const JobArrays& arrays, const Position& first, const Loop& loop, std::int64_t count,
                  Byte* buffer, Bytes pitch) const;
  // The same, with its columns. The step has no blocks.
  void move_columns(const JobArrays& arrays, const Position& first, const Loop& loop, std::int64_t count,
                    Byte* buffer, Bytes pitch) const;

  void move(const JobArrays& arrays, const Patch& patch) const;

 private:
  // Whether the points of these blocks all lie within the line.
  [[nodiscard]] bool is_inside(std::int64_t first_block, std::int64_t last_block) const {
    return first_position_ + first_block * hop_ >= 0 &&
           first_position_ + last_block * hop_ + count_ <= extent_;
  }

  template <class Visit>
  void for_each_run(std::int64_t block, const Visit& visit) const;

  void copy(Byte* memory, const Patch& patch) const;
  void convert(Byte* memory, Bytes stride, Byte* values, std::int64_t count) const;

  bool output_;
  Buffer buffer_;
  Element element_;     // In the buffer.
  Bytes stored_bytes_;  // Of an element in memory.
  ConvertKernel convert_;
  anyfft_strip_function* function_;
  Bytes stride_;

  // As in a Pad and a Crop. Their point p is the transform's point p + shift, modulo the number of points.
  std::int64_t points_, extent_, count_;
  std::int64_t first_point_ = 0, first_position_ = 0, hop_ = 0, mirrored_ = 0, shift_ = 0;
};

}  // namespace anyfft::detail::cpu
