// What the host tells a pass's kernel: a Shape when it is compiled, and Arguments when it is launched.
// Strides count reals.
#pragma once

#include <anyfft/device/step.hpp>

namespace anyfft::detail::gpu {

#if defined(ANYFFT_STEPS)
// NVRTC copies a whole constant each time that it reads a part.
inline constexpr int max_steps = ANYFFT_STEPS;
#else
inline constexpr int max_steps = 11;
#endif
inline constexpr int max_grid_axes = 64;  // More than a problem with 2^59 elements can have.

inline constexpr int least_coarse_roots = 256;  // Which leaves angles below 0.025.

enum class Format {
  pairs,  // Interleaved, and aligned to a complex number.
  parts,  // A pointer for each part.
  real,
};

// How a pass reads its input or writes its output.
//
// A line may be one of many that make up a longer transform, in which case it has an origin there. On a
// side with a spacing above 1, point p has the position origin + p * spacing; on any other, p.
struct Side {
  Format format = Format::pairs;
  long long stride = 0;  // From one position to the next.
  long long row_stride = 0, line_stride = 0;
  long long spacing = 1;
  long long bins_of = 0;  // Memory holds the first half of the bins of this many reals.
  long long period = 1;   // Bins were kept if their position modulo this is at most half of it.
  long long chirped = 0;  // Memory holds this many positions, which are multiplied by Bluestein's chirp.
  bool twiddled = false;  // Point p is multiplied by a root of unity to the power origin * p.
  bool unscaled = false;  // Its factors in the arguments are always 1.
};

// Whether point p is simply at p * stride.
ANYFFT_INLINE constexpr bool is_plain(const Side& side) {
  return side.spacing == 1 && side.bins_of == 0 && side.chirped == 0;
}

struct Shape {
  int threads = 0;
  int resident = 1;  // Groups that should fit a multiprocessor together, which bounds the registers.
  int lines = 1;
  int grid_axes = 1;
  bool wide = false;          // Positions or group numbers need 64 bits.
  long long line_origin = 0;  // From one line of a tile to the next.
  Side in{}, out{};
  // For a twiddled side: power e of the root is coarse[e >> fine_bits], turned by the other bits' small
  // angle.
  long long root_order = 1;
  int fine_bits = 0, coarse_table = 0;
  int twiddle_slot = 0;  // The group's memory after the tile.
  long long chirp_table = 0;
  long long spectrum_pitch = 0;  // From one origin's part of a convolution's table to the next.
  int step_count = 0;
  device::Step steps[max_steps]{};
  int cluster = 1;  // Groups that share a tile.
  int ahead = 0;    // If not 0, the input of the tile so far ahead is prefetched,
  int range = 0;    // as one range with so many reals for each line, unless this is 0.
  // If not 0, the last step gathers lines of so many points in the tile, where `out` has their strides. They
  // are then copied in whole sectors, to lines that are `line_pitch` apart.
  int gathered = 0;
  long long line_pitch = 0;
};

// Axis 0 counts tiles, and the others single lines.
struct GridAxis {
  long long count, in_stride, out_stride, origin;
};

// In both precisions, so that a single-precision kernel has no use for double.
struct Factor {
  double f64;
  float f32;
};

// A kernel takes only as many axes as it has.
template <int Axes = max_grid_axes>
struct Arguments {
  const void *in, *in_imag;
  void *out, *out_imag;
  const void* tables;
  const int* permutation;
  Factor in_imag_factor, out_real_factor, out_imag_factor;  // The scale, and conjugation to go backward.
  long long lines;                                          // Along axis 0.
  long long first_group;
  GridAxis axes[Axes];
};

}  // namespace anyfft::detail::gpu
