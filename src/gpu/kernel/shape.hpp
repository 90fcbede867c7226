// What the host tells a pass's kernel: a Shape when it is compiled, and Arguments when it is launched.
// Strides count reals.
#pragma once

#include <anyfft/device/stage.hpp>

namespace anyfft::detail::gpu {

#if defined(ANYFFT_STAGES)
// NVRTC copies a whole constant each time that it reads a part.
inline constexpr int max_stages = ANYFFT_STAGES;
#else
inline constexpr int max_stages = 11;
#endif

// A static member that stands for a part of the shape. SYCL refuses a reference, and AMD's compiler would put
// a value in scratch memory.
#if defined(__SYCL_DEVICE_ONLY__)
#define ANYFFT_CONSTANT(Type) static constexpr Type
#else
#define ANYFFT_CONSTANT(Type) static constexpr const Type&
#endif

inline constexpr int max_grid_axes = 64;  // More than a problem with 2^59 elements can have.

enum class Format {
  interleaved,  // Complex, and aligned to a complex number.
  split,        // Complex, with a pointer for each part.
  real,
};

// The type of each real in memory.
enum class Stored { native, f16, bf16, i8, i16 };

ANYFFT_INLINE constexpr int stored_bytes(Stored type, int native_bytes) {
  return type == Stored::native ? native_bytes : type == Stored::i8 ? 1 : 2;
}

// Where one side of a tile is in memory.
struct Layout {
  Format format = Format::interleaved;
  bool real_points = false;  // The transform takes or gives reals on this side, whatever memory holds.
  long long stride = 0;      // From one position to the next.
  long long row_stride = 0, line_stride = 0;
  bool is_collected = false;  // The strides are those of the tile: see Shape::collected.
  Stored type = Stored::native;
};

// How a line finds its factors in the call's filter.
struct Filter {
  long long stride;  // From one bin to the next.
  long long is_real, conjugates;
};

// What a stage that filters needs to know. Point p of a line is bin origin + p * spacing.
struct Filtering {
  Filter filter;
  long long spacing;
  long long real_length;  // If not 0, the bins are those of so many reals, and the filter has the first half.
};

struct Shape {
  int threads = 0;
  int resident = 1;  // Groups that should fit a multiprocessor together, which bounds the registers.
  int lines = 1;
  int grid_axes = 1;
  bool wide = false;          // Points or group numbers need 64 bits.
  long long line_origin = 0;  // From one line of a tile to the next.
  Layout in{}, out{};
  int tile_slots = 0;            // The rest of the group's memory is for Twiddle.
  long long spectrum_pitch = 0;  // From one origin's part of a convolution's table to the next.
  int stage_count = 0;
  device::Stage stages[max_stages]{};
  int cluster = 1;  // Groups that share a tile.
  int ahead = 0;    // If not 0, the input of the tile so far ahead is prefetched,
  int range = 0;    // as one range with so many reals for each line, unless this is 0.
  // If not 0, the last stage collects lines of so many points in the tile. They are then copied in whole
  // sectors, to lines that are `line_pitch` apart.
  int collected = 0;
  long long line_pitch = 0;
  bool has_filter = false, has_blocks = false;
  long long line_filter_stride = 0, line_block = 0;  // From one line of a tile to the next.
  Filtering filtering{};
  long long whole_blocks = 0;  // If not 0, only so many blocks have all of their `range`.
  int prefetched_filter = 0;   // If not 0, the stage that filters, whose factors the first stage prefetches.
};

// Axis 0 counts tiles, and the others single lines.
struct GridAxis {
  long long count, in_stride, out_stride, origin, filter_stride, block;
};

// A real number, as its bits in both precisions. So a single-precision kernel has no use for double, and a
// kernel's source spells the number exactly.
struct Scalar {
  long long f64_bits, f32_bits;

  template <class Real>
  [[nodiscard]] ANYFFT_DEVICE Real as() const {
    const auto narrow = static_cast<int>(f32_bits);
#if defined(__CUDACC_RTC__)
    return sizeof(Real) == sizeof(float) ? Real(__int_as_float(narrow))
                                         : Real(__longlong_as_double(f64_bits));
#else
    if constexpr (sizeof(Real) == sizeof(float)) {
      return __builtin_bit_cast(Real, narrow);
    } else {
      return __builtin_bit_cast(Real, f64_bits);
    }
#endif
  }
};

// A kernel takes only as many axes as it has.
template <int Axes = max_grid_axes>
struct Arguments {
  const void *in, *in_imag;
  void *out, *out_imag;
  const void* tables;
  const int* permutation;
  Scalar in_imag_factor, out_real_factor, out_imag_factor;  // For Scale.
  long long lines;                                          // Along axis 0.
  long long first_group;
  const void* filter;
  void* user_data;                // These are for the caller's code,
  long long in_start, out_start;  // whose offsets count from so many reals before `in` and `out`.
  GridAxis axes[Axes];
};

}  // namespace anyfft::detail::gpu
