// What the planner decides, as plain values with no tables.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "core/problem.hpp"
#include "core/step.hpp"
#include "cpu/kernels/kernels.hpp"

namespace anyfft::detail::cpu {

// A transform down the columns of a matrix, one strip at a time.
struct ColumnRecipe {
  const Kernels* kernels = nullptr;
  std::vector<int> radices{};
  Bytes strip_width = 0;  // Whole vectors. Threads may take narrower strips.
  double cycles = 0;      // For all the strips, by the cost model.

  [[nodiscard]] std::int64_t length() const;
};

enum class Method {
  direct,       // One butterfly.
  whole,        // first_radix, then one radix of `columns`, in one kernel.
  square,       // Not one axis: both of a plane whose side is first_radix, in one kernel.
  mixed_radix,  // A transposing pass of first_radix, then `columns`.
  columns,      // In lanes: `columns` alone.
  four_step,    // `columns`, a turn, then `second_columns`: two sweeps over memory.
  rader,        // A prime, as a convolution by parts[0], one shorter.
  bluestein,    // Any length, as a convolution by parts[0], at least twice as long.
  factored,     // parts[0] for the large prime factors, then `columns` for the small ones.
  real_half,    // Even real: the complex parts[0] of half the length, and a pairing of bins.
  real_direct,  // Real: one butterfly.
  real_radix,   // Real, in lanes: butterflies of first_radix on the reals, then the complex parts[0], if any.
  real_four_step,  // Odd real: four_step on pairs of real columns and half of the bins.
  real_bluestein,  // Odd real: bluestein with half of the bins, so parts[0] is a quarter shorter.
  real_factored,   // Odd real: factored, with two rows in each run of parts[0].
  real_embedded,   // Odd real: the complex parts[0] of the same length.
};

// A one-dimensional transform of contiguous, interleaved data.
struct LineRecipe {
  Method method = Method::direct;
  std::int64_t length = 1;
  const Kernels* kernels = nullptr;
  int first_radix = 0;
  ColumnRecipe columns{}, second_columns{};
  std::vector<LineRecipe> parts{};
  double cycles = 0;              // By the cost model.
  ColumnRecipe middle_columns{};  // A third sweep of the four-step methods, if it has radices.
  // Each lane takes a line. `direct` moves them there itself; any other method finds them there, as in Lanes.
  bool in_lanes = false;

  [[nodiscard]] bool is_real() const { return method >= Method::real_half; }
};

// What a stage does, apart from its shape.
struct Form {
  anyfft::kind kind = anyfft::kind::forward;  // Of its transform, so never real_to_real.
  Format in_format = Format::interleaved, out_format = Format::interleaved;
  bool in_place = false;
  double scale = 1;
  int threads = 1;
  bool cold = false;  // Its data is unlikely to be in a core's own caches, so it is fetched ahead.

  [[nodiscard]] bool is_real() const { return detail::is_real(kind); }
  [[nodiscard]] bool is_backward() const { return detail::is_backward(kind); }
};

enum class Action {
  lines,       // `loads`, `line` and `stores` along `axis`, for every index of `loops`.
  columns,     // `columns` along `axis`. The last of `loops` is contiguous.
  lanes,       // `lane_steps` on a bundle of indices of the last of `loops` at a time, each in a lane.
  copy,        // The elements of `loops`, unchanged.
  repeat,      // parts[0] for every index of `loops`. Any parts[1] is for the last turn of the last loop.
  chain,       // parts[0] from input to output, then parts[1] there.
  chain_back,  // parts[0] on the input, then parts[1] from there to the output.
  buffered,    // parts[0] from the input to a buffer, then parts[1] from there to the output.
  // A real backward transform whose output holds all but the last bins meanwhile. parts[0] takes the widest
  // axis there, and parts[1] that of the last bins to a buffer. `axis` then has the rows, and parts[2]
  // finishes a block of them for every index of `loops`. Any parts[3] is for the last block.
  through_output,
};

// A transform along one axis of a tile.
struct LaneStep {
  std::size_t dimension = 0;
  LineRecipe line{};
  Axis axis{};
};

// How lines go through their loads and stores.
enum class Fusion {
  in_turn,  // `line` is the step's transform.
  paired,   // `line` is a complex one of half its length, and the side of the bins also untangles them.
  matrix,   // One product does it all.
};

// A whole problem, as a tree of stages. Strides count reals.
struct Recipe {
  Action action = Action::lines;
  Form form{};
  Axis axis{};
  std::vector<Axis> loops{};
  std::vector<Load> loads{};
  LineRecipe line{};
  std::vector<Store> stores{};
  Fusion fusion = Fusion::in_turn;
  std::int64_t fused_length = 0;  // Of the step's transform.
  std::vector<LaneStep>
      lane_steps{};  // The axes of a tile or a square, from the narrowest, which is the real one if any is.
  int line_threads = 1;  // All of the threads work on each line, or each on lines of its own.
  ColumnRecipe columns{};
  std::int64_t buffer_reals = 0;
  Axis bins{};  // For through_output: those of a row, with their stride in the input.
  std::vector<Recipe> parts{};
  double cycles = 0;  // Of a step, by the cost model.

  [[nodiscard]] bool is_fused() const { return !loads.empty() || !stores.empty(); }
};

// The most that work at once.
int thread_count(const Recipe& recipe);

// As in "rader(1009: radix(1008: 16x7x9))".
std::string describe(const LineRecipe& recipe);
std::string describe(const Recipe& recipe);

}  // namespace anyfft::detail::cpu
