// One-dimensional transforms of contiguous, interleaved data, built from a LineRecipe.
#pragma once

#include <algorithm>
#include <bit>
#include <memory>

#include "core/engine.hpp"
#include "cpu/memory.hpp"
#include "cpu/recipe.hpp"

namespace anyfft::detail::cpu {

// Lines in lanes are the columns of a matrix, whose rows are whole vectors. A real side of an even length by
// Method::real_half has a complex row for each two reals.
struct Lanes {
  // Complex rows with no gaps.
  static Lanes dense(std::int64_t count, const Kernels& kernels) {
    return {count, count * kernels.complex_bytes, count * kernels.complex_bytes};
  }

  bool operator==(const Lanes&) const = default;

  std::int64_t count = 1;
  Bytes in_pitch = 0, out_pitch = 0;
  bool claims_out = false;
  bool overwrites_reals = false;  // The real side is a buffer with no gaps, which is needed for nothing else.
};

// Where the line that comes next is read and written. A null side is not fetched.
struct NextLine {
  const Byte *in, *out;
  Bytes size;
};

struct LineForm {
  bool operator==(const LineForm&) const = default;

  bool backward = false;
  double scale = 1;
  bool in_place = false;  // Whether input and output may be the same. Otherwise they never share memory.
  int threads = 1;
  Lanes lanes{};      // If the recipe is in lanes.
  bool cold = false;  // As in Form.
};

class Line {
 public:
  Line() = default;
  Line(const Line&) = delete;
  Line& operator=(const Line&) = delete;
  virtual ~Line() = default;

  // The scratch is aligned to a cache line.
  virtual void run(const Byte* in, Byte* out, Byte* scratch) const = 0;

  // The same, while the next line is fetched into the second-level cache.
  virtual void run_before(const NextLine& next, const Byte* in, Byte* out, Byte* scratch) const;

  virtual void run_many(const Byte* in, Byte* out, Byte* scratch, std::int64_t count, Bytes in_distance,
                        Bytes out_distance) const {
    for (std::int64_t i = 0; i < count; ++i) run(in + i * in_distance, out + i * out_distance, scratch);
  }

  // Whether run_many() fetches cold lines by itself, which then beats run_before().
  [[nodiscard]] virtual bool fetches_ahead() const { return false; }

  // Whole cache lines.
  [[nodiscard]] virtual Bytes scratch_bytes() const = 0;

  [[nodiscard]] virtual Shortcut shortcut() const { return {}; }
};

// The distance between lines of this size in a buffer.
constexpr Bytes buffer_pitch(Bytes line_bytes) {
  return line_bytes > cache_line ? odd_lines(line_bytes) : line_bytes;
}

// How many lines to take at once: at least one, and a power of two, so that they fill the lanes of vectors.
constexpr std::int64_t lines_within(Bytes room, Bytes line_bytes) {
  return static_cast<std::int64_t>(std::bit_floor<std::uint64_t>(std::max<Bytes>(room / line_bytes, 1)));
}

using MakeLine = std::unique_ptr<Line>(const LineRecipe& recipe, const LineForm& form, Tables& tables);

// The first chooses among the others, by the recipe's method.
MakeLine make_line;
MakeLine make_direct, make_whole, make_square, make_mixed_radix, make_columns;
MakeLine make_four_step;
MakeLine make_rader, make_bluestein, make_factored;
MakeLine make_real_half, make_real_radix, make_real_bluestein, make_real_factored, make_real_embedded;

// The same as make_line(), but a plain forward line may be one that another plan has.
std::shared_ptr<const Line> share_line(const LineRecipe& recipe, const LineForm& form, Tables& tables);

// The line of a recipe for Action::lines, with its loads and stores if it has any.
std::unique_ptr<Line> make_fused(const Recipe& recipe, const LineForm& form, Tables& tables);

}  // namespace anyfft::detail::cpu
