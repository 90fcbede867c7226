// How a group of threads transforms a tile: some lines, or some planes, held in the group's memory.
//
// A length is a product of radices, so an index is a list of digits and the tile is an array with one
// dimension for each digit and one for the lines. A stage runs butterflies along one digit, in place, with
// the twiddles of decimation in frequency (Gentleman and Sande 1966). The first stage reads the caller's
// data and the last writes it, each in the order that suits that data, so reordering and transposing cost
// nothing. The same stages in reverse, with the twiddles first, are decimation in time.
//
// A cluster of groups can share a tile, each member holding a range of one digit. One stage sends its results
// to the members, which divides the tile along that stage's digit instead of the next one's.
#ifndef ANYFFT_DEVICE_STAGE_HPP
#define ANYFFT_DEVICE_STAGE_HPP

#include <anyfft/device/constants.hpp>

#if defined(__CUDACC_RTC__)
#define ANYFFT_DEVICE __device__ __forceinline__
#elif defined(__CUDACC__) || defined(__SYCL_DEVICE_ONLY__) || defined(ANYFFT_SHAPE)
#define ANYFFT_DEVICE ANYFFT_INLINE
#else
#define ANYFFT_DEVICE inline
#endif

#if defined(__CUDA_ARCH__)
#define ANYFFT_UNROLLED _Pragma("unroll")
#define ANYFFT_ROLLED _Pragma("unroll 1")
#elif defined(__SYCL_DEVICE_ONLY__) || defined(ANYFFT_SHAPE)
#define ANYFFT_UNROLLED _Pragma("clang loop unroll(full)")  // Or not at all, if the count is not a constant.
#define ANYFFT_ROLLED _Pragma("unroll 1")
#else
#define ANYFFT_UNROLLED
#define ANYFFT_ROLLED
#endif

// Marks what is a constant in a kernel that is compiled for one shape. The compiler then passes over the
// branches that the shape does not take, which is a good part of a commit.
#if defined(__CUDACC_RTC__) || defined(ANYFFT_SHAPE)
#define ANYFFT_FIXED constexpr
#else
#define ANYFFT_FIXED
#endif

namespace anyfft::detail::device {

inline constexpr int max_loops = 6;

// Where one butterfly's first point is.
struct Item {
  int slot;   // In the tile.
  int entry;  // In the stage's table.
  int line, row, point;
  int sent;  // The slot at the members that it is sent to.
};

// A dimension that a stage does not transform, and what moving one along it adds to an item.
struct Loop {
  int extent;
  Item stride;
};

enum class Butterfly {
  complex,
  from_real,  // Gives bins 0 to radix / 2. Later stages work on those alone.
  to_real,    // The reverse.
  convolve,   // A butterfly, a product with the table, and a second butterfly.
  permute,    // Radix 1, with each point's slot taken from a list: the order of Rader's algorithm.
  // Radix 1, giving a real transform's bins in order. One that was not kept is the conjugate of the one in
  // slot `table + entry`. The real radix is in `table_pitch`.
  unfold,
  filter,  // As `convolve`, but the product is data.filter(code, item, x).
  matrix,  // Multiplies reals by the matrix that starts at entry `table` of the kernel's constants.
};

ANYFFT_INLINE constexpr bool has_reals(Butterfly butterfly) {
  return butterfly == Butterfly::from_real || butterfly == Butterfly::to_real;
}

enum class Twiddles { none, before, after };

// Radix 1 only copies, which lets a tile of short lines be read or written as one run.
struct Stage {
  int radix;
  Butterfly butterfly;
  Twiddles twiddles;
  int items;                      // The product of the loops' extents.
  int held;                       // How many items a thread loads before it works on the first.
  int slot_stride, point_stride;  // Between a butterfly's points.
  int table, table_pitch;
  int zero_slot;  // Rader's convolution: where each line keeps its point 0. Otherwise 0.
  int loop_count;
  Loop loops[max_loops];  // Neighbouring threads are neighbours in the first.
  Item member;            // From one member's items to the next one's.
  int share;              // If the stage sends: how many of a butterfly's points go to each member,
  int sent_stride;        // and how far apart they are there.
  int row_stride = 0;     // In place of `point_stride`, if the butterflies run across a plane's rows.
  // In a plane of reals, the stage that has a row's bins in order: see fold().
  bool folds_input = false, folds_output = false;

  [[nodiscard]] ANYFFT_INLINE constexpr int inputs() const {
    return butterfly == Butterfly::to_real ? radix / 2 + 1 : radix;
  }
  [[nodiscard]] ANYFFT_INLINE constexpr int outputs() const {
    return butterfly == Butterfly::from_real ? radix / 2 + 1 : radix;
  }
};

// Of the powers of a twiddle below `count`, a table has a row for each one below this split and for each
// multiple of it. The others are one product away, which is cheaper than the cache traffic.
ANYFFT_INLINE constexpr int twiddle_split(int count) {
  return count <= 4 ? count : count <= 9 ? 3 : count <= 20 ? 4 : 6;
}

ANYFFT_INLINE constexpr int twiddle_row_count(int count) {
  return twiddle_split(count) - 1 + (count - 1) / twiddle_split(count);
}

ANYFFT_INLINE constexpr Item locate(const Stage& stage, unsigned index, int member = 0) {
  const Item& each = stage.member;
  Item item{0, member * each.entry, 0, member * each.row, member * each.point, member * each.sent};
  ANYFFT_UNROLLED
  for (int i = 0; i < stage.loop_count; ++i) {
    const Loop& loop = stage.loops[i];
    const auto at = static_cast<int>(i + 1 < stage.loop_count ? index % loop.extent : index);
    index /= loop.extent;
    item.slot += at * loop.stride.slot;
    item.entry += at * loop.stride.entry;
    item.line += at * loop.stride.line;
    item.row += at * loop.stride.row;
    item.point += at * loop.stride.point;
    item.sent += at * loop.stride.sent;
  }
  return item;
}

}  // namespace anyfft::detail::device

#endif  // ANYFFT_DEVICE_STAGE_HPP
