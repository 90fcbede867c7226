// The calls and times of `anyfft run --report`. The command and all of the program's processes map one Tally,
// so a process has nothing to do at its end, and one that is killed loses nothing.
#pragma once

#include <anyfft/anyfft.h>

#include <array>
#include <atomic>
#include <cstdint>

namespace anyfft::run {

// Holds the path of the Tally's file.
inline constexpr const char* tally_variable = "ANYFFT_RUN_TALLY";

// Problems that differ only in strides, scale or the sign of a complex transform have one shape.
struct Shape {
  std::int64_t kind, precision, placement, batch, rank;
  std::array<std::int64_t, ANYFFT_MAX_RANK> lengths, r2r_kinds;
};

struct Counter {
  std::atomic<std::uint64_t> count, nanoseconds;
};

struct Row {
  std::atomic<std::uint64_t> hash;  // Of the shape, for which it stands. It is 0 while the row is free.
  Shape shape;
  Counter plans, calls;
};

// It starts as zeros, but for the mark.
struct Tally {
  static constexpr std::uint64_t expected_mark = 0x31'54'46'46'79'6e'41;  // "AnyFFT1"

  std::uint64_t mark;
  Row others;  // The shapes that found no free row.
  std::array<Row, 16384> rows;
};

}  // namespace anyfft::run
