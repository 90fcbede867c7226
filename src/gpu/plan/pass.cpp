// Spells a tiling out as a Shape: the order of each step's loops, the tile's padding, and the tables' places.
#include "gpu/plan/pass.hpp"

#include <algorithm>
#include <bit>
#include <cstdlib>
#include <span>
#include <utility>

#include "core/factors.hpp"
#include "gpu/plan/cost.hpp"
#include "gpu/plan/stages.hpp"

namespace anyfft::detail::gpu {
namespace {

using device::Butterfly;
using device::Loop;
using device::Step;
using device::Twiddles;

// The tile's dimensions are its digits and, after them, its lines.
using PerDimension = std::array<int, max_digits + 1>;

// Where a tile's points are in the group's memory.
struct Layout {
  PerDimension order{};  // The dimensions, from the fastest on.
  PerDimension padding{}, strides{};
};

// A side with its strides. Its points run along the axis that its step transforms.
Side placed(Side side, const Task& task, const Dimension& lines, bool along_rows,
            std::int64_t Dimension::* stride) {
  side.stride = (along_rows ? task.rows : task.axis).*stride / side.spacing;
  side.row_stride = (along_rows ? task.axis : task.rows).*stride;
  side.line_stride = lines.*stride;
  return side;
}

class StepWriter {
 public:
  StepWriter(const Task& task, const Tiling& tiling, const Stages& stages, const Target& target)
      : task_(task), tiling_(tiling), stages_(stages), target_(target), line_(tiling.digit_count) {
    for (Layout& layout : layouts_) {
      for (int i = 0; i <= line_; ++i) layout.order[i] = i < line_ ? line_ - 1 - i : line_;
    }
    if (tiling.cluster > 1) order_for_sending();
  }

  // Tries each padding of each dimension in turn, and keeps those that remove bank conflicts.
  void choose_layout(int most_slots) {
    const int banks = 64 / target_.real_bytes;
    double fewest = lay_out();
    for (int sweep = 0; sweep < 2 && stages_.size() > 1; ++sweep) {
      for (int i = 0; i < (tiling_.cluster > 1 ? 2 : 1) * (line_ + 1); ++i) {
        int& chosen = layouts_[i / (line_ + 1)].padding[i % (line_ + 1)];
        int best = chosen;
        for (int padding = 0; padding < banks; ++padding) {
          chosen = padding;
          const double cost = lay_out();
          if (slots_ <= most_slots && cost < fewest) {
            fewest = cost;
            best = padding;
          }
        }
        chosen = best;
      }
    }
    lay_out();
  }

  [[nodiscard]] Step step(int index) const {
    const Stage& stage = stages_[index];
    const PerDimension &strides = layout(stage).strides, &sent = layouts_[0].strides;
    Step step{.radix = stage.radix,
              .butterfly = stage.butterfly,
              .twiddles = stage.twiddles,
              .items = stage.items,
              .held = held_items(stages_, index, tiling_, target_),
              .slot_stride = stage.digit < 0 ? 0 : strides[stage.digit],
              .point_stride = stage.digit < 0 ? 0 : weight(stage.digit, stage.digit > 0),
              .table = 0,
              .table_pitch = stage.twiddles != Twiddles::none ? weight(stage.digit, false) : 0,
              .zero_slot =
                  tiling_.method == Method::rader && stage.butterfly == Butterfly::convolve ? zero_slot_ : 0,
              .loop_count = 0,
              .loops = {},
              .member = {},
              .share = 0,
              .sent_stride = 0};
    if (stage.butterfly == Butterfly::permute) add_loop(step, {tiling_.length + 1, {0, 0, 0, 0, 1, 0}});
    for (int digit = line_ - 1; digit >= 0 && stage.butterfly != Butterfly::permute; --digit) {
      if (digit != stage.digit) add_loop(step, digit_loop(stage, digit));
    }
    add_loop(step, {tiling_.lines, {strides[line_], 0, 1, 0, 0, sent[line_]}});
    if (stage.divided >= 0) {
      const auto [extent, each] = digit_loop(stage, stage.divided);
      step.member = {0, extent * each.entry, 0, extent * each.row, extent * each.point, extent * each.sent};
    }
    if (stage.sends) {
      step.share = stage.radix / tiling_.cluster;
      step.sent_stride = sent[stage.digit];
    }
    std::stable_sort(step.loops, step.loops + step.loop_count,
                     [&](const Loop& a, const Loop& b) { return distance(index, a) < distance(index, b); });
    if (stage.butterfly == Butterfly::convolve) {
      step.table_pitch = 1;
      for (Loop& loop : std::span(step.loops, step.loop_count)) {
        if (loop.stride.line != 0) continue;
        loop.stride.entry = step.table_pitch;
        step.table_pitch *= loop.extent;
      }
    }
    if (stage.butterfly == Butterfly::unfold) add_mirrors(step);
    return step;
  }

  [[nodiscard]] bool along_rows(int index) const {
    return stages_[index].digit >= 0 && tiling_.digits[stages_[index].digit].of_rows;
  }
  [[nodiscard]] int slots() const { return stages_.size() > 1 ? slots_ : 0; }
  [[nodiscard]] std::vector<int> digit_strides() const {
    return {layouts_[0].strides.begin(), layouts_[0].strides.begin() + line_};
  }

 private:
  // A cluster's tile has a second layout until it is sent.
  [[nodiscard]] const Layout& layout(const Stage& stage) const {
    return layouts_[stage.divided != stages_[stages_.size() - 1].divided ? 1 : 0];
  }

  static void add_loop(Step& step, const Loop& loop) {
    if (loop.extent > 1) step.loops[step.loop_count++] = loop;
  }

  // Points reach another member quickly only in long runs. So the tile that receives them is in the order of
  // the output, or of the input if the first step sends, but with the digits that members divide last.
  void order_for_sending() {
    const Stage& sender = *std::ranges::find_if(stages_, &Stage::sends);
    const bool first = &sender == stages_.begin(), of_bins = first == is_reversed(task_, tiling_);
    const auto stride = first ? &Dimension::in_stride : &Dimension::out_stride;
    std::ranges::stable_sort(std::span(layouts_[0].order).first(line_ + 1), {}, [&](int dimension) {
      if (dimension == line_)
        return std::pair(tiling_.lines > 1 ? 0 : 3, std::abs(task_.lines[tiling_.line_axis].*stride));
      const Dimension& axis = tiling_.digits[dimension].of_rows ? task_.rows : task_.axis;
      return std::pair(dimension == sender.digit               ? 2
                       : dimension == sender.divided && !first ? 1
                                                               : 0,
                       std::abs(weight(dimension, of_bins) * axis.*stride));
    });
  }

  // The mirror of a bin has the first digit's negative, and every other digit's complement.
  void add_mirrors(Step& step) const {
    const PerDimension& strides = layouts_[0].strides;
    step.table_pitch = tiling_.digits[0].radix;
    step.table = strides[0];
    for (int digit = 0; digit < line_; ++digit)
      step.table += (tiling_.digits[digit].radix - 1) * strides[digit];
    for (Loop& loop : std::span(step.loops, step.loop_count)) {
      loop.stride.entry = loop.stride.line != 0 ? loop.stride.slot : -loop.stride.slot;
    }
  }

  // What one unit of a digit adds to the index along its axis.
  [[nodiscard]] int weight(int digit, bool of_bins) const {
    int product = 1;
    for (int other = of_bins ? 0 : digit + 1; other < (of_bins ? digit : line_); ++other) {
      if (tiling_.digits[other].of_rows == tiling_.digits[digit].of_rows)
        product *= tiling_.digits[other].radix;
    }
    return product;
  }

  [[nodiscard]] Loop digit_loop(const Stage& stage, int digit) const {
    const bool same_axis =
        stage.digit < 0 || tiling_.digits[digit].of_rows == tiling_.digits[stage.digit].of_rows;
    const int index = weight(digit, digit < stage.finished);
    const bool turns = stage.twiddles != Twiddles::none && same_axis && digit > stage.digit;
    return {stages_.extent(digit, stage),
            {layout(stage).strides[digit], turns ? index : 0, 0, same_axis ? 0 : index, same_axis ? index : 0,
             layouts_[0].strides[digit]}};
  }

  // How far a loop moves in whatever is slowest to reach: memory if the step touches it, else the tile.
  [[nodiscard]] std::int64_t distance(int index, const Loop& loop) const {
    if (index > 0 && index + 1 < stages_.size())
      return stages_[index].sends ? loop.stride.sent : loop.stride.slot;
    const auto in_memory = [&](std::int64_t Dimension::* stride) {
      const bool rows = along_rows(index);
      return std::abs(loop.stride.line * task_.lines[tiling_.line_axis].*stride +
                      loop.stride.row * (rows ? task_.axis : task_.rows).*stride +
                      loop.stride.point * (rows ? task_.rows : task_.axis).*stride);
    };
    return in_memory(index + 1 == stages_.size() ? &Dimension::out_stride : &Dimension::in_stride);
  }

  // Sets the strides from the padding, and returns the slots that they span.
  int place_digits(Layout& layout, const Stage& stage) {
    int stride = 1;
    for (const int dimension : std::span(layout.order).first(line_ + 1)) {
      if (dimension == line_ && tiling_.method == Method::rader) zero_slot_ = stride++;
      const int extent = dimension == line_ ? tiling_.lines : stages_.tile_extent(dimension, stage);
      layout.strides[dimension] = stride + (stride > 1 && extent > 1 ? layout.padding[dimension] : 0);
      stride = layout.strides[dimension] * extent;
    }
    return stride;
  }

  // Returns the shared-memory cycles that a tile takes with the present padding.
  double lay_out() {
    slots_ = place_digits(layouts_[0], stages_[stages_.size() - 1]);
    if (tiling_.cluster > 1) slots_ = std::max(slots_, place_digits(layouts_[1], stages_[0])) + 1;
    double cycles = 0.5 * slots_;  // So that padding has to earn its room.
    for (int i = 0; i < stages_.size(); ++i) {
      const Stage& stage = stages_[i];
      if (stage.butterfly == Butterfly::permute) continue;
      const Step written = step(i);
      const int accesses = (i > 0 ? 1 : 0) + (i + 1 < stages_.size() && !stage.sends ? 1 : 0);
      const double sending = stage.sends ? sending_factor(written) : 0;
      cycles += (conflict_factor(written) * accesses + sending) * stage.items * stage.radix;
    }
    return cycles;
  }

  // The banks serve 128 bytes of a warp's access at a time. Averages a few such groups of threads.
  [[nodiscard]] double conflict_factor(const Step& step) const {
    const int banks = 64 / target_.real_bytes;
    const int groups = std::min(6, static_cast<int>(ceil_div(step.items, banks)));
    int cycles = 0;
    for (int group = 0; group < groups; ++group) {
      std::array<int, 16> uses{};
      for (int i = group * banks; i < std::min(step.items, (group + 1) * banks); ++i) {
        ++uses[device::locate(step, i).slot & (banks - 1)];
      }
      cycles += std::ranges::max(uses);
    }
    return static_cast<double>(cycles) / groups;
  }

  // Between members, each aligned 128 bytes that a warp touches is a message, and costs several such cycles.
  [[nodiscard]] double sending_factor(const Step& step) const {
    constexpr double message_cycles = 4;
    const int banks = 64 / target_.real_bytes, items = std::min(step.items, 4 * warp_threads);
    int messages = 0;
    for (int i = 0, previous = 0; i < items; ++i) {
      const int line = (device::locate(step, i, 1).sent + (step.share - 1) * step.sent_stride) / banks;
      if (std::exchange(previous, line) != line || i % warp_threads == 0) ++messages;
    }
    return message_cycles * messages * banks / items;
  }

  const Task& task_;
  const Tiling& tiling_;
  const Stages& stages_;
  const Target& target_;
  int line_;
  std::array<Layout, 2> layouts_{};
  int slots_ = 0, zero_slot_ = 0;
};

// The grid runs through memory in order, so that groups which run together share its pages and sectors.
// A side that has spaced positions gets from one origin to another through those, not by a stride.
std::vector<Dimension> grid_of(const Task& task, const Tiling& tiling) {
  std::vector<Dimension> grid = task.lines;
  std::swap(grid[0], grid[tiling.line_axis]);
  std::sort(grid.begin() + 1, grid.end(), [](const Dimension& a, const Dimension& b) {
    return std::min(std::abs(a.in_stride), std::abs(a.out_stride)) <
           std::min(std::abs(b.in_stride), std::abs(b.out_stride));
  });
  for (Dimension& each : grid) {
    if (each.origin != 0 && task.in.side.spacing > 1) each.in_stride = 0;
    if (each.origin != 0 && task.out.side.spacing > 1) each.out_stride = 0;
  }
  return grid;
}

// Far enough to hide the wait for memory. From three times as far, prefetched data is evicted unread. Groups
// that have a multiprocessor each run in step, so theirs is for the next wave, and comes later.
int tiles_ahead(const Task& task, const Tiling& tiling, const Target& target) {
  if (tiling.resident == 1)
    return static_cast<int>(ceil_div(target.limits.multiprocessors * 3, 5 * tiling.cluster));
  const std::int64_t kilobytes =
      prefetched_range(task, tiling, target.limits) != 0 ? 42 : 22;  // For each multiprocessor.
  const bool real =
      task.in.side.format == Format::real || (task.in.side.bins_of != 0 && task.in.side.spacing == 1);
  const std::int64_t bytes =
      task.axis.length * task.rows.length * tiling.lines * target.real_bytes * (real ? 1 : 2);
  return static_cast<int>(ceil_div(target.limits.multiprocessors * (kilobytes << 10), bytes));
}

// The tables that 32-bit offsets reach come first. Only one of the others is ever long.
void place_tables(Pass& pass, const Stages& stages) {
  Shape& shape = pass.shape;
  const auto take = [&](std::int64_t entries) {
    return std::exchange(pass.table_entries, pass.table_entries + round_up(entries, 16));
  };
  std::array<int, max_digits> of_digit{};
  of_digit.fill(-1);
  for (int i = 0; i < stages.size(); ++i) {
    Step& step = shape.steps[i];
    if (step.twiddles == Twiddles::none) continue;
    const int rows = device::twiddle_row_count(std::min(step.inputs(), step.outputs()));
    int& table = of_digit[stages[i].digit];
    if (table < 0) table = static_cast<int>(take(std::int64_t{rows} * step.table_pitch));
    step.table = table;
  }
  if (shape.in.twiddled || shape.out.twiddled) {
    shape.root_order = pass.task.root_order;
    shape.fine_bits = std::max(
        0,
        static_cast<int>(std::bit_width(static_cast<std::uint64_t>(shape.root_order / least_coarse_roots))) -
            1);
    shape.coarse_table = static_cast<int>(take(((pass.task.root_order - 1) >> shape.fine_bits) + 1));
  }
  const bool whole_lines = pass.tiling.method != Method::convolution;
  for (Step& step : std::span(shape.steps, shape.step_count)) {
    if (step.butterfly != Butterfly::convolve) continue;
    step.table = static_cast<int>(take(whole_lines ? pass.tiling.length : pass.task.chirp.padded));
    shape.spectrum_pitch = whole_lines ? 0 : pass.tiling.length;
  }
  shape.chirp_table = take(std::max(shape.in.chirped, shape.out.chirped));
}

}  // namespace

Pass make_pass(Task task, const Tiling& tiling, const Target& target) {
  if (tiling.method == Method::bluestein) {
    task.in.side.chirped = stored_points(task.in.side, task.axis.length);
    task.out.side.chirped = stored_points(task.out.side, task.axis.length);
    task.chirp = {task.axis.length, tiling.length, task.in.side.chirped, task.out.side.chirped};
  }
  if (is_halved(task, tiling) && !tiling.staged_last) task.out.side.period = tiling.digits[0].radix;

  const Limits& limits = target.limits;
  const Stages stages(task, tiling);
  const int slot_bytes = 2 * target.real_bytes;
  const int room =
      std::min(limits.shared_bytes, limits.resident_shared_bytes / tiling.resident - reserved_shared_bytes);
  StepWriter writer(task, tiling, stages, target);
  // Padding takes from the L1 cache, so a large tile has little.
  const int padded =
      stages.tile_slots() + std::max(stages.tile_slots() / 7, (8 << 10) / tiling.resident / slot_bytes);
  writer.choose_layout(std::min(padded, room / slot_bytes - stages.twiddle_slots()));

  Pass pass{.task = task,
            .tiling = tiling,
            .shape = {},
            .grid = grid_of(task, tiling),
            .shared_bytes = (writer.slots() + stages.twiddle_slots()) * slot_bytes,
            .slot_strides = writer.digit_strides()};
  std::int64_t groups = ceil_div(pass.grid[0].length, tiling.lines);
  for (std::size_t i = 1; i < pass.grid.size(); ++i) groups *= pass.grid[i].length;
  pass.shape = {
      .threads = tiling.threads,
      .resident = tiling.resident,
      .lines = tiling.lines,
      .grid_axes = static_cast<int>(pass.grid.size()),
      .wide = std::max<std::int64_t>({groups, task.root_order, task.chirp.padded,
                                      task.axis.length * task.in.side.spacing,
                                      task.axis.length * task.out.side.spacing}) > limits.max_groups,
      .line_origin = pass.grid[0].origin,
      .in = placed(task.in.side, task, pass.grid[0], writer.along_rows(0), &Dimension::in_stride),
      .out = placed(task.out.side, task, pass.grid[0], writer.along_rows(stages.size() - 1),
                    &Dimension::out_stride),
      .twiddle_slot = writer.slots(),
      .step_count = stages.size(),
      .cluster = tiling.cluster};
  pass.shape.in.unscaled = limits.specialised && !task.opens;
  pass.shape.out.unscaled = limits.specialised && !task.closes && !task.rescales;
  if (tiling.prefetches) {
    pass.shape.ahead = tiles_ahead(task, tiling, target);
    pass.shape.range = prefetched_range(task, tiling, limits);
  }
  if (tiling.gathers) {
    pass.shape.gathered = static_cast<int>(stored_points(task.out.side, task.axis.length));
    pass.shape.line_pitch = std::exchange(pass.shape.out.line_stride, 2 * pass.shape.gathered);
  }
  for (int i = 0; i < stages.size(); ++i) pass.shape.steps[i] = writer.step(i);
  place_tables(pass, stages);
  return pass;
}

std::string describe(const Pass& pass) {
  constexpr std::array methods{"", "rader ", "bluestein ", "convolve "};
  const Tiling& tiling = pass.tiling;
  std::string text = pass.shape.in.chirped != 0 && tiling.method == Method::direct ? "chirp " : "";
  if (pass.shape.in.format == Format::real || pass.shape.out.format == Format::real) text += "real ";
  text += methods.at(static_cast<std::size_t>(tiling.method));
  if (pass.task.rows.length > 1) text += std::to_string(pass.task.rows.length) + "x";
  text += std::to_string(pass.task.axis.length) + "(";
  for (int i = 0; i < tiling.digit_count; ++i)
    text += (i > 0 ? "*" : "") + std::to_string(tiling.digits[i].radix);
  text += "; " + std::to_string(tiling.lines) + " on ";
  if (tiling.cluster > 1) text += std::to_string(tiling.cluster) + "x";
  return text + std::to_string(tiling.threads) + " threads)";
}

}  // namespace anyfft::detail::gpu
