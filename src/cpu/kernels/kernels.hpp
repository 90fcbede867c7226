// The vector kernels, as plain functions on bytes: one table for each instruction set and precision.
// Nothing outside this folder is compiled more than once.
//
// Data is interleaved everywhere. Against separate real and imaginary vectors that costs a shuffle per
// twiddle, and saves converting at both ends, half the live registers, and a kernel for each layout.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>
#include <utility>
#include <vector>

namespace anyfft::detail::cpu {

using Byte = unsigned char;
using Bytes = std::int64_t;  // A size or a signed distance.

inline constexpr Bytes cache_line = 64;
inline constexpr int max_radix = 32;

// Where a butterfly reads: point 0 at p, point r at p + wrap + r * stride. A backward DFT is the forward
// one of the points in reverse order, so direction is data and no kernel exists twice.
struct Points {
  Points() = default;
  Points(int radix, Bytes distance, bool backward)
      : wrap(backward ? radix * distance : 0), stride(backward ? -distance : distance) {}

  Bytes wrap = 0, stride = 0;
};

// A strip is a few neighbouring columns. Its rows are covered by whole vectors; when the width is not a
// multiple of one, the last vector overlaps the one before. A work buffer gives that vector its own place.

// The strip that comes next. Hardware does not follow its rows, so the passes over this one fetch it into the
// second-level cache, a few rows with each butterfly. A null side is not fetched.
struct NextStrip {
  const Byte *source = nullptr, *target = nullptr;
  Bytes source_pitch = 0, target_pitch = 0;
};

// One butterfly for every vector of a strip's width, for each of a list of jobs.
struct ColumnPass {
  Points source;
  Bytes target_stride = 0;
  const Bytes* source_rows = nullptr;              // Of each job's point 0.
  const Bytes* target_rows = nullptr;              // Of each job's bin 0.
  Bytes source_distance = 0, target_distance = 0;  // Between the jobs, if there are no such tables.
  bool source_is_work = true, target_is_work = true;
  bool claims_target = false;  // See claim() in prefetch.hpp.
  // Twiddled kernels: radix - 1 complex numbers for each job, cyclically, and the factor of point 0.
  const Byte* twiddles = nullptr;
  const Byte* twiddles_end = nullptr;
  double scale = 1;
  // The rows of the next strip that this pass fetches, and how many of them each job does.
  std::int64_t first_fetched = 0, end_fetched = 0, fetched_by_job = 0;
};
using ColumnKernel = void (*)(const ColumnPass&, const Byte* source, Byte* target, Bytes width,
                              std::int64_t first_job, std::int64_t end_job, const NextStrip* next);

// Butterflies down the columns of a contiguous radix x columns matrix, twiddled, and stored transposed:
// column j becomes row j of a work buffer.
struct FirstPass {
  Points source;
  std::int64_t columns = 0;
  const Bytes* target_rows = nullptr;
  const Byte* twiddles = nullptr;  // For each vector of columns, a vector for each of the bins from 1 up.
  double scale = 1;                // The factor of bin 0.
  bool claims_target = false;
};
using FirstKernel = void (*)(const FirstPass&, const Byte* source, Byte* work);

// Whole contiguous transforms, each a single butterfly. `count` is a multiple of the kernel's lanes.
struct Direct {
  Direct(bool backward, double scale)
      : backward(backward),
        conjugates_or_scales(backward || scale != 1),
        scales(static_cast<float>(scale), scale) {}

  // Converting it would be a visible part of the shortest transforms.
  template <class Real>
  [[nodiscard]] Real scale() const {
    return std::get<Real>(scales);
  }

  bool backward, conjugates_or_scales;
  std::pair<float, double> scales;
};
using DirectKernel = void (*)(const Direct&, const Byte* source, Byte* target, std::int64_t count,
                              Bytes source_distance, Bytes target_distance);

// Contiguous transforms, one after another, each with every stride a constant. The context is a Lines.
struct Lines {
  Direct direct;
  const Byte* twiddles = nullptr;  // Of a WholeKernel's FirstPass.
  std::int64_t count = 1;          // At least 1.
  Bytes source_distance = 0, target_distance = 0;
  // Unless 0, each line asks for the data that is so far on. Only whole kernels and squares do, up to this
  // size.
  Bytes source_ahead = 0, target_ahead = 0;
  static constexpr Bytes max_asking_bytes = 1024;
};
using LineKernel = void (*)(const void* context, const Byte* source, Byte* target);

// A FirstPass and one ColumnPass.
struct WholeKernel {
  int first_radix, second_radix;
  LineKernel forward, backward;
  // After the transposition, so it takes the twiddles of a FirstPass of the second radix.
  bool twiddles_late;
};

// The middle of a four-step transform: row k, column j of a strip, times a root of unity to the power jk,
// is row j, column k of a matrix. The k come in blocks that start at turn_block_start(), so that the
// root is the product of two from small tables.
struct Turn {
  const Bytes* strip_rows = nullptr;  // length + 1 of them; the last is the first again.
  std::int64_t length = 0;
  std::int64_t bins = 0;  // The length, or length / 2 + 1 if the columns are real.
  Bytes matrix_pitch = 0;
  const Byte* block_roots = nullptr;  // For each j, the root of each block's start.
  const Byte* step_roots = nullptr;   // For each j, the roots of k below min(turn_block, bins).
};
inline constexpr std::int64_t turn_block = 64;
constexpr std::int64_t turn_block_start(std::int64_t block, std::int64_t bins, int lanes) {
  return block * turn_block < bins - lanes ? block * turn_block : bins - lanes;
}
using TurnKernel = void (*)(const Turn&, Byte* strip, Byte* matrix, std::int64_t first_column, Bytes width);

// Row r, column c of a strip is bin c + r * row_bins of a real transform of rows * row_bins points.
// Bins past the middle are kept conjugated, at their mirror image.
struct Fold {
  const Bytes* strip_rows = nullptr;
  std::int64_t rows = 0, row_bins = 0;
};
using FoldKernel = void (*)(const Fold&, Byte* strip, Byte* spectrum, std::int64_t first_column, Bytes width);

// Between half of the complex transform of `half` points, so that differences stay finite, and the real one
// of twice as many. Takes 1 - i w^k for k = first ... last, or for the way back half its conjugate.
// Does the pairs k and half - k from `first` to `last`, and with the first of all the two real bins.
using PairKernel = void (*)(const Byte* factors, const Byte* source, Byte* target, std::int64_t half,
                            std::int64_t first, std::int64_t last);

// The same for all the bins of `count` short lines, where `half` is an even number of vectors. The side of
// the complex transform is met only in those vectors, so that no load has to wait for two stores. The factors
// start at k = 0.
struct ShortPairing {
  const Byte* factors;
  std::int64_t half;
};
using ShortPairKernel = void (*)(const ShortPairing&, const Byte* source, Byte* target, std::int64_t count,
                                 Bytes source_distance, Bytes target_distance);

// target[i] = source[i] * factors[i]
using ProductKernel = void (*)(const Byte* factors, const Byte* source, Byte* target, std::int64_t count);

// The kernels below are for lines in lanes: each is a column of a matrix, whose rows are whole vectors.

// Butterflies between `radix` rows of reals and radix / 2 + 1 rows of bins, which are twice as wide.
struct RealPass {
  Bytes real_pitch = 0, bin_pitch = 0;
  Bytes real_distance = 0, bin_distance = 0;  // Between the jobs.
  Bytes real_width = 0;
  const Byte* twiddles = nullptr;  // Null, or for an odd radix those of each job's bins from 1 up.
  double scale = 1;
  bool claims_target = false;
};
using RealKernel = void (*)(const RealPass&, const Byte* source, Byte* target, std::int64_t jobs);

struct Rows {
  Bytes source_pitch = 0, target_pitch = 0, width = 0;
};

// A PairKernel for all the bins, and a ProductKernel with one factor for each row.
using RowKernel = void (*)(const Rows&, const Byte* factors, const Byte* source, Byte* target,
                           std::int64_t count);

// Row i of the target is row order[i] of the source, as treatments[i] says unless that is null.
enum class Treatment : std::uint8_t { keep, conjugate, real_part };
using GatherKernel = void (*)(const Rows&, const std::uint32_t* order, const Treatment* treatments,
                              const Byte* source, Byte* target, std::int64_t count);

// Between `count` rows of complex numbers and rows of their real and imaginary parts, which lie `imag` apart.
// The width is that of the parts. It is at least a vector, and need not be whole ones.
using SplitKernel = void (*)(const Rows&, Bytes imag, const Byte* source, Byte* target, std::int64_t count);

// Between `count` contiguous lines and the columns of a matrix. Spare columns get the last line again.
struct Transposition {
  std::int64_t length = 0;
  Bytes distance = 0, pitch = 0;  // Between the lines, and between the matrix's rows, which have no gaps.
};
using TranspositionKernel = void (*)(const Transposition&, const Byte* source, Byte* target,
                                     std::int64_t count);

// Kernels read up to this far past the end of a table.
inline constexpr Bytes table_slack = 8;

// Entries are null where a radix does not fill the lanes.
struct Kernels {
  template <class Kernel>
  using ByRadix = std::array<Kernel, max_radix + 1>;

  std::string_view name;
  int lanes = 0;  // Complex numbers in a vector.
  Bytes complex_bytes = 0;

  ByRadix<ColumnKernel> column{}, twiddled_column{};
  ByRadix<FirstKernel> first{};
  ByRadix<DirectKernel> direct{};
  // One butterfly on each line.
  ByRadix<LineKernel> single{}, single_real_forward{}, single_real_backward{};
  std::vector<WholeKernel> whole;
  ByRadix<LineKernel> square_forward{}, square_backward{};  // By their side.
  TurnKernel turn = nullptr, turn_real = nullptr, turn_back_real = nullptr;
  FoldKernel fold = nullptr, unfold = nullptr;
  PairKernel pair = nullptr, unpair = nullptr;
  ShortPairKernel pair_short = nullptr, unpair_short = nullptr;
  ProductKernel product = nullptr, conjugate_product = nullptr;  // The second conjugates its source.

  ByRadix<RealKernel> real_forward{}, real_backward{};
  RowKernel pair_rows = nullptr, unpair_rows = nullptr;
  RowKernel row_product = nullptr, conjugate_row_product = nullptr;
  GatherKernel gather_rows = nullptr;
  SplitKernel interleave = nullptr, deinterleave = nullptr;
  TranspositionKernel reals_to_lanes = nullptr, reals_from_lanes = nullptr;
  TranspositionKernel complex_to_lanes = nullptr, complex_from_lanes = nullptr;

  [[nodiscard]] Bytes real_bytes() const { return complex_bytes / 2; }
  [[nodiscard]] Bytes vector_bytes() const { return lanes * complex_bytes; }
};

// One for each source file of kernels. `target` is one of Highway's.
void add_column_kernels(std::int64_t target, Kernels& kernels);
void add_first_kernels(std::int64_t target, Kernels& kernels);
void add_direct_kernels(std::int64_t target, Kernels& kernels);
void add_real_kernels(std::int64_t target, Kernels& kernels);
void add_row_kernels(std::int64_t target, Kernels& kernels);
void add_sweep_kernels(std::int64_t target, Kernels& kernels);

}  // namespace anyfft::detail::cpu
