// What one pass over memory has to do, and the ways to do it.
#pragma once

#include <array>
#include <cstdint>
#include <limits>
#include <optional>
#include <vector>

#include "core/filters.hpp"
#include "gpu/kernel/shape.hpp"
#include "gpu/plan/limits.hpp"
#include "gpu/plan/matrix.hpp"
#include "gpu/plan/side.hpp"

namespace anyfft::detail::gpu {

struct Dimension {
  std::int64_t length = 1, in_stride = 0, out_stride = 0;
  std::int64_t origin = 0;  // What moving one along it adds to a line's origin.
  bool chunked = false;     // Its length shrinks in proportion for the last chunk of a batch.
  std::int64_t filter_stride = 0;
  std::int64_t block = 0;  // 1 if it counts the blocks of a signal.
};

enum class Along { axis, rows, layers };

// Forward transforms along `axis`, and along `rows` too if that is longer than 1. Only those along `axis`
// can be real.
struct Task {
  Dimension axis{}, rows{};
  std::int64_t layers = 1;  // If more, the rows make up so many layers, along which it transforms too.
  std::vector<Dimension> lines{};
  Side in{}, out{};
  // Set for the middle pass of a long Bluestein transform, which convolves each line with its part of the
  // filter.
  Bluestein bluestein{};
  // If set, each line is transformed, multiplied by the call's filter, conjugated and transformed again.
  std::optional<Filtering> filtering{};
  // If there are any, a line is a row-major block of reals, which is multiplied by one along each of its
  // axes.
  std::vector<Matrix> matrices{};

  [[nodiscard]] bool is_plane() const { return rows.length > 1; }
  [[nodiscard]] std::int64_t length(Along along) const {
    return along == Along::axis ? axis.length : along == Along::rows ? rows.length / layers : layers;
  }
  [[nodiscard]] bool has_filter() const { return filtering || out.has<Product>(); }
};

// What stays the same for all the passes of a problem.
struct Target {
  Limits limits;
  int real_bytes = 4;
  int lanes = 1;  // Chunks that share the device.
};

enum class Method { direct, rader, bluestein, convolution, filter, matrices };

inline constexpr int max_digits = 5;
inline constexpr int max_radix = 32;  // Twice this for an even radix on real data.
inline constexpr int warp_threads = 32;
inline constexpr int sector_bytes = 32;  // Memory is read and written in aligned blocks of this size.
inline constexpr double impossible = std::numeric_limits<double>::infinity();

struct Digit {
  int radix = 1;
  Along along = Along::axis;
};

struct Tiling {
  Method method = Method::direct;
  int length = 1;  // Along the axis, in the tile: a convolution's own.
  int digit_count = 0;
  std::array<Digit, max_digits> digits{};          // In the order of decimation in frequency.
  bool copies_first = false, copies_last = false;  // A copying stage comes before or after those.
  bool collects = false;  // The last stage leaves the output in the tile, to be copied out in whole sectors.
  bool prefetches = false;
  int line_axis = 0;  // Which of the task's lines a tile runs along.
  int lines = 1;
  // Groups that share the tile. On the side of the bins they divide digit `split`, and on the other the next.
  int cluster = 1, split = 0;
  int threads = 0, resident = 1;
  double clocks = impossible;
};

// Whether the first digit's butterflies are real, so that half the tile is never made.
inline bool is_halved(const Task& task, const Tiling& tiling) {
  if (tiling.method == Method::filter) return task.in.real_points;
  return tiling.method == Method::direct && ((task.in.real_points && task.out.has<HalfSpectrum>()) ||
                                             (task.out.real_points && task.in.has<HalfSpectrum>()));
}

// Whether the bins of a row of reals take several digits, so that some of those that it keeps are mirror
// images.
inline bool has_mirrored_bins(const Task& task, const Tiling& tiling) {
  return is_halved(task, tiling) && tiling.digit_count > 1 && tiling.digits[1].along == Along::axis;
}

// A halved tile runs its stages in reverse when only its output is real.
inline bool is_reversed(const Task& task, const Tiling& tiling) {
  return !task.in.real_points && is_halved(task, tiling);
}

// The cheapest way to do a task in one pass. Its clocks are `impossible` if there is none.
Tiling choose_tiling(const Task& task, const Target& target);

// The lengths worth trying for a convolution that needs at least `least` points.
std::vector<std::int64_t> paddings(std::int64_t least, std::size_t count);

// The shortest cyclic convolution that gives Bluestein's algorithm so many outputs from so many inputs.
inline std::int64_t least_padding(std::int64_t inputs, std::int64_t outputs) {
  return inputs + outputs - (inputs == outputs ? 2 : 1);  // The chirp is even, so equal ends can coincide.
}

// The reals in a line if a tile's input is one range that the device can prefetch whole, and otherwise 0.
inline int prefetched_range(const Task& task, const Tiling& tiling, const Limits& limits) {
  const std::int64_t element = task.in.format == Format::real ? 1 : 2;
  const Side& in = task.in;
  if (in.hop != 0 && (in.whole_blocks == 0 || in.hop > task.axis.length)) return 0;
  const std::int64_t row = element * (in.hop != 0 ? in.hop : in.elements(task.axis.length)),
                     line = row * task.rows.length;
  const bool whole = in.spacing() == 1 && task.axis.in_stride == element &&
                     (in.hop == 0 || tiling.lines == 1 || task.lines[tiling.line_axis].block != 0) &&
                     (task.rows.length == 1 || task.rows.in_stride == row) &&
                     (tiling.lines == 1 || task.lines[tiling.line_axis].in_stride == line);
  return whole && limits.prefetches_ranges ? static_cast<int>(line) : 0;
}

}  // namespace anyfft::detail::gpu
