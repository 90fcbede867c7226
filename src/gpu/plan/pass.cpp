// Spells a tiling out as a Shape: the order of each stage's loops, the tile's padding, and the tables'
// places.
#include "gpu/plan/pass.hpp"

#include <algorithm>
#include <cstdlib>
#include <span>
#include <utility>

#include "core/factors.hpp"
#include "gpu/plan/cost.hpp"
#include "gpu/plan/sketch.hpp"

namespace anyfft::detail::gpu {
namespace {

using device::Butterfly;
using device::Loop;
using device::Stage;
using device::Twiddles;

// The tile's dimensions are its digits and, after them, its lines.
using PerDimension = std::array<int, max_digits + 1>;

// Where a tile's points are in the group's memory.
struct TileLayout {
  PerDimension order{};  // The dimensions, from the fastest on.
  PerDimension padding{}, strides{};
};

Layout layout_of(const Side& side, const Task& task, const Dimension& lines,
                 std::int64_t Dimension::* stride) {
  return {.format = side.format,
          .real_points = side.real_points,
          .stride = task.axis.*stride / side.spacing(),
          .row_stride = task.rows.*stride,
          .line_stride = lines.*stride,
          .type = side.type};
}

class StageWriter {
 public:
  StageWriter(const Task& task, const Tiling& tiling, const Sketches& sketches, const Target& target)
      : task_(task), tiling_(tiling), sketches_(sketches), target_(target), line_(tiling.digit_count) {
    for (TileLayout& layout : layouts_) {
      for (int i = 0; i <= line_; ++i) layout.order[i] = i < line_ ? line_ - 1 - i : line_;
    }
    if (tiling.cluster > 1) order_for_sending();
  }

  // Tries each padding of each dimension in turn, and keeps those that remove bank conflicts.
  void choose_layout(int most_slots) {
    const int banks = 64 / target_.real_bytes;
    double fewest = lay_out();
    for (int sweep = 0; sweep < 2 && sketches_.size() > 1; ++sweep) {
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

  [[nodiscard]] Stage stage(int index) const {
    const Sketch& sketch = sketches_[index];
    const PerDimension &strides = layout(sketch).strides, &sent = layouts_[0].strides;
    const device::Item step = sketch.digit < 0 ? device::Item{} : moved(sketch.digit, sketch.digit > 0);
    const bool folds = task_.is_plane() && has_mirrored_bins(task_, tiling_) && sketch.digit > 0 &&
                       step.point * sketch.radix == tiling_.length;
    Stage stage{.radix = sketch.radix,
                .butterfly = sketch.butterfly,
                .twiddles = sketch.twiddles,
                .items = sketch.items,
                .held = held_items(sketches_, index, tiling_, target_),
                .slot_stride = sketch.digit < 0 ? 0 : strides[sketch.digit],
                .point_stride = step.point,
                .table = 0,
                .table_pitch = sketch.twiddles != Twiddles::none ? weight(sketch.digit, false) : 0,
                .zero_slot = tiling_.method == Method::rader && sketch.butterfly == Butterfly::convolve
                                 ? zero_slot_
                                 : 0,
                .loop_count = 0,
                .loops = {},
                .member = {},
                .share = 0,
                .sent_stride = 0,
                .row_stride = step.row,
                .folds_input = folds && task_.out.real_points,
                .folds_output = folds && task_.in.real_points};
    if (sketch.butterfly == Butterfly::permute) add_loop(stage, {tiling_.length + 1, {0, 0, 0, 0, 1, 0}});
    for (int digit = line_ - 1; digit >= 0 && sketch.butterfly != Butterfly::permute; --digit) {
      if (digit != sketch.digit) add_loop(stage, digit_loop(sketch, digit));
    }
    add_loop(stage, {tiling_.lines, {strides[line_], 0, 1, 0, 0, sent[line_]}});
    if (sketch.divided >= 0) {
      const auto [extent, each] = digit_loop(sketch, sketch.divided);
      stage.member = {0, extent * each.entry, 0, extent * each.row, extent * each.point, extent * each.sent};
    }
    if (sketch.sends) {
      stage.share = sketch.radix / tiling_.cluster;
      stage.sent_stride = sent[sketch.digit];
    }
    std::stable_sort(stage.loops, stage.loops + stage.loop_count,
                     [&](const Loop& a, const Loop& b) { return distance(index, a) < distance(index, b); });
    if (sketch.butterfly == Butterfly::convolve) {
      stage.table_pitch = 1;
      for (Loop& loop : std::span(stage.loops, stage.loop_count)) {
        if (loop.stride.line != 0) continue;
        loop.stride.entry = stage.table_pitch;
        stage.table_pitch *= loop.extent;
      }
    }
    if (sketch.butterfly == Butterfly::unfold) add_mirrors(stage);
    return stage;
  }

  [[nodiscard]] int slots() const { return sketches_.size() > 1 ? slots_ : 0; }
  [[nodiscard]] std::vector<int> digit_strides() const {
    return {layouts_[0].strides.begin(), layouts_[0].strides.begin() + line_};
  }

 private:
  // A cluster's tile has a second layout until it is sent.
  [[nodiscard]] const TileLayout& layout(const Sketch& sketch) const {
    return layouts_[sketch.divided != sketches_[sketches_.size() - 1].divided ? 1 : 0];
  }

  static void add_loop(Stage& stage, const Loop& loop) {
    if (loop.extent > 1) stage.loops[stage.loop_count++] = loop;
  }

  // Points reach another member quickly only in long runs. So the tile that receives them is in the order of
  // the output, or of the input if the first stage sends, but with the digits that members divide last.
  void order_for_sending() {
    const Sketch& sender = *std::ranges::find_if(sketches_, &Sketch::sends);
    const bool first = &sender == sketches_.begin(), of_bins = first == is_reversed(task_, tiling_);
    const auto stride = first ? &Dimension::in_stride : &Dimension::out_stride;
    std::ranges::stable_sort(std::span(layouts_[0].order).first(line_ + 1), {}, [&](int dimension) {
      if (dimension == line_)
        return std::pair(tiling_.lines > 1 ? 0 : 3, std::abs(task_.lines[tiling_.line_axis].*stride));
      return std::pair(dimension == sender.digit               ? 2
                       : dimension == sender.divided && !first ? 1
                                                               : 0,
                       std::abs(in_memory(moved(dimension, of_bins), stride)));
    });
  }

  // The mirror of a bin has the first digit's negative, and every other digit's complement.
  void add_mirrors(Stage& stage) const {
    const PerDimension& strides = layouts_[0].strides;
    stage.table_pitch = tiling_.digits[0].radix;
    stage.table = strides[0];
    for (int digit = 0; digit < line_; ++digit)
      stage.table += (tiling_.digits[digit].radix - 1) * strides[digit];
    for (Loop& loop : std::span(stage.loops, stage.loop_count)) {
      loop.stride.entry = loop.stride.line != 0 ? loop.stride.slot : -loop.stride.slot;
    }
  }

  // What one unit of a digit adds to the index along its axis.
  [[nodiscard]] int weight(int digit, bool of_bins) const {
    of_bins = of_bins && tiling_.method != Method::matrices;
    int product = 1;
    for (int other = of_bins ? 0 : digit + 1; other < (of_bins ? digit : line_); ++other) {
      if (tiling_.digits[other].along == tiling_.digits[digit].along) product *= tiling_.digits[other].radix;
    }
    return product;
  }

  // And to an item's point or row.
  [[nodiscard]] device::Item moved(int digit, bool of_bins) const {
    const Along along = tiling_.digits[digit].along;
    device::Item item{};
    (along == Along::axis ? item.point : item.row) =
        weight(digit, of_bins) * static_cast<int>(along == Along::layers ? task_.length(Along::rows) : 1);
    return item;
  }

  [[nodiscard]] Loop digit_loop(const Sketch& sketch, int digit) const {
    const bool of_bins = digit < sketch.finished;
    const bool turns = sketch.twiddles != Twiddles::none && digit > sketch.digit &&
                       tiling_.digits[digit].along == tiling_.digits[sketch.digit].along;
    device::Item stride = moved(digit, of_bins);
    stride.slot = layout(sketch).strides[digit];
    stride.entry = turns ? weight(digit, of_bins) : 0;
    stride.sent = layouts_[0].strides[digit];
    return {sketches_.extent(digit, sketch), stride};
  }

  [[nodiscard]] std::int64_t in_memory(const device::Item& item, std::int64_t Dimension::* stride) const {
    return item.line * task_.lines[tiling_.line_axis].*stride + item.row * task_.rows.*stride +
           item.point * task_.axis.*stride;
  }

  // How far a loop moves in whatever is slowest to reach: memory if the stage touches it, else the tile.
  [[nodiscard]] std::int64_t distance(int index, const Loop& loop) const {
    if (index > 0 && task_.filtering && sketches_[index].butterfly == Butterfly::filter) {
      const Dimension& lines = task_.lines[tiling_.line_axis];
      const std::int64_t bins =
          loop.stride.line * lines.origin + loop.stride.point * task_.filtering->spacing;
      return std::abs(loop.stride.line * lines.filter_stride + bins * task_.filtering->filter.stride);
    }
    if (index > 0 && index + 1 < sketches_.size())
      return sketches_[index].sends ? loop.stride.sent : loop.stride.slot;
    const bool is_last = index + 1 == sketches_.size();
    return std::abs(in_memory(loop.stride, is_last ? &Dimension::out_stride : &Dimension::in_stride));
  }

  // Sets the strides from the padding, and returns the slots that they span.
  int place_digits(TileLayout& layout, const Sketch& sketch) {
    int stride = 1;
    for (const int dimension : std::span(layout.order).first(line_ + 1)) {
      if (dimension == line_ && tiling_.method == Method::rader) zero_slot_ = stride++;
      const int extent = dimension == line_ ? tiling_.lines : sketches_.tile_extent(dimension, sketch);
      layout.strides[dimension] = stride + (stride > 1 && extent > 1 ? layout.padding[dimension] : 0);
      stride = layout.strides[dimension] * extent;
    }
    return stride;
  }

  // Returns the shared-memory cycles that a tile takes with the present padding.
  double lay_out() {
    slots_ = place_digits(layouts_[0], sketches_[sketches_.size() - 1]);
    if (tiling_.cluster > 1) slots_ = std::max(slots_, place_digits(layouts_[1], sketches_[0])) + 1;
    double cycles = 0.5 * slots_;  // So that padding has to earn its room.
    for (int i = 0; i < sketches_.size(); ++i) {
      const Sketch& sketch = sketches_[i];
      if (sketch.butterfly == Butterfly::permute) continue;
      const Stage written = stage(i);
      const int accesses = (i > 0 ? 1 : 0) + (i + 1 < sketches_.size() && !sketch.sends ? 1 : 0);
      const double sending = sketch.sends ? sending_factor(written) : 0;
      cycles += (conflict_factor(written) * accesses + sending) * sketch.items * sketch.radix;
    }
    return cycles;
  }

  // The banks serve 128 bytes of a warp's access at a time. Averages a few such groups of threads.
  [[nodiscard]] double conflict_factor(const Stage& stage) const {
    const int banks = 64 / target_.real_bytes;
    const int groups = std::min(6, static_cast<int>(ceil_div(stage.items, banks)));
    int cycles = 0;
    for (int group = 0; group < groups; ++group) {
      std::array<int, 16> uses{};
      for (int i = group * banks; i < std::min(stage.items, (group + 1) * banks); ++i) {
        ++uses[device::locate(stage, i).slot & (banks - 1)];
      }
      cycles += std::ranges::max(uses);
    }
    return static_cast<double>(cycles) / groups;
  }

  // Between members, each aligned 128 bytes that a warp touches is a message, and costs several such cycles.
  [[nodiscard]] double sending_factor(const Stage& stage) const {
    constexpr double message_cycles = 4;
    const int banks = 64 / target_.real_bytes, items = std::min(stage.items, 4 * warp_threads);
    int messages = 0;
    for (int i = 0, previous = 0; i < items; ++i) {
      const int line = (device::locate(stage, i, 1).sent + (stage.share - 1) * stage.sent_stride) / banks;
      if (std::exchange(previous, line) != line || i % warp_threads == 0) ++messages;
    }
    return message_cycles * messages * banks / items;
  }

  const Task& task_;
  const Tiling& tiling_;
  const Sketches& sketches_;
  const Target& target_;
  int line_;
  std::array<TileLayout, 2> layouts_{};
  int slots_ = 0, zero_slot_ = 0;
};

// The grid runs through memory in order, so that groups which run together share its pages and sectors.
// On a side with an Interleave, that gets from one origin to another, and not a stride.
std::vector<Dimension> grid_of(const Task& task, const Tiling& tiling) {
  std::vector<Dimension> grid = task.lines;
  std::swap(grid[0], grid[tiling.line_axis]);
  std::sort(grid.begin() + 1, grid.end(), [](const Dimension& a, const Dimension& b) {
    return std::min(std::abs(a.in_stride), std::abs(a.out_stride)) <
           std::min(std::abs(b.in_stride), std::abs(b.out_stride));
  });
  for (Dimension& each : grid) {
    if (each.origin != 0 && task.in.has<Interleave>()) each.in_stride = 0;
    if (each.origin != 0 && task.out.has<Interleave>()) each.out_stride = 0;
  }
  return grid;
}

// Far enough to hide the wait for memory. From three times as far, prefetched data is evicted unread. Groups
// that have a multiprocessor each run together, so theirs is for the next wave, and comes later.
int tiles_ahead(const Task& task, const Tiling& tiling, const Target& target) {
  if (tiling.resident == 1)
    return static_cast<int>(ceil_div(target.limits.multiprocessors * 3, 5 * tiling.cluster));
  const std::int64_t kilobytes =
      prefetched_range(task, tiling, target.limits) != 0 ? 42 : 22;  // For each multiprocessor.
  const bool real = task.in.real_points || (task.in.has<HalfSpectrum>() && task.in.spacing() == 1);
  const std::int64_t reals =
      task.in.is_opaque && task.in.spacing() == 1
          ? std::max<std::int64_t>(1, task.in.hop != 0 ? task.in.hop : task.in.positions) *
                (task.in.format == Format::real ? 1 : 2)
          : task.axis.length * task.rows.length * (real ? 1 : 2);
  const std::int64_t bytes = reals * tiling.lines * stored_bytes(task.in.type, target.real_bytes);
  return static_cast<int>(ceil_div(target.limits.multiprocessors * (kilobytes << 10), bytes));
}

// Returns where the next so many entries of a pass's tables start.
std::int64_t take_entries(Pass& pass, std::int64_t entries) {
  return std::exchange(pass.table_entries, pass.table_entries + round_up(entries, 16));
}

// These come first, since a stage reaches them by a 32-bit offset. Only the last is ever long.
void place_stage_tables(Pass& pass, const Sketches& sketches) {
  Shape& shape = pass.shape;
  std::array<int, max_digits> of_digit{};
  of_digit.fill(-1);
  for (int i = 0; i < sketches.size(); ++i) {
    Stage& stage = shape.stages[i];
    if (stage.twiddles == Twiddles::none) continue;
    const int rows = device::twiddle_row_count(std::min(stage.inputs(), stage.outputs()));
    int& table = of_digit[sketches[i].digit];
    if (table < 0) table = static_cast<int>(take_entries(pass, std::int64_t{rows} * stage.table_pitch));
    stage.table = table;
  }
  const bool whole_lines = pass.tiling.method != Method::convolution;
  for (Stage& stage : std::span(shape.stages, shape.stage_count)) {
    if (stage.butterfly != Butterfly::convolve) continue;
    stage.table =
        static_cast<int>(take_entries(pass, whole_lines ? pass.tiling.length : pass.task.bluestein.padded));
    shape.spectrum_pitch = whole_lines ? 0 : pass.tiling.length;
  }
}

void place_matrices(Pass& pass, const Sketches& sketches) {
  for (int i = 0; i < sketches.size(); ++i) {
    if (sketches[i].butterfly != Butterfly::matrix) continue;
    pass.shape.stages[i].table = static_cast<int>(pass.matrices.size());
    for (const double entry : pass.task.matrices[sketches[i].digit].entries)
      pass.matrices.push_back(scalar(entry));
  }
}

// The stage that filters, if no other tile reads its factors and they are so worth prefetching. Otherwise 0.
int prefetched_filter(const Task& task, const Sketches& sketches) {
  const auto shares = [](const Dimension& each) { return each.filter_stride == 0 && each.origin == 0; };
  if (!task.filtering || std::ranges::any_of(task.lines, shares)) return 0;
  return static_cast<int>(std::ranges::find(sketches, Butterfly::filter, &Sketch::butterfly) -
                          sketches.begin());
}

std::int64_t place_table(Pass& pass, const std::shared_ptr<const Table>& table) {
  const auto placed = std::ranges::find(pass.operation_tables, table, &PlacedTable::table);
  if (placed != pass.operation_tables.end()) return placed->first_entry;
  pass.operation_tables.push_back({take_entries(pass, table->entries), table});
  return pass.operation_tables.back().first_entry;
}

// A side's operations, with the fields that depend on the pass. `stage` is the one next to them.
std::vector<AnyOperation> chain_of(Side side, const Stage& stage, Pass& pass) {
  if (auto* const twiddle = side.find<Twiddle>()) {
    twiddle->radix = stage.radix;
    twiddle->point_stride = stage.point_stride;
    twiddle->sets = pass.shape.line_origin != 0 ? pass.shape.lines : 1;
    twiddle->first_slot = pass.shape.tile_slots;
  }
  std::vector<AnyOperation> chain;
  for (PlannedOperation& planned : side.chain) {
    const auto set_table = [&](auto& each) {
      if constexpr (requires { each.table; }) each.table = place_table(pass, planned.table);
    };
    std::visit(set_table, planned.operation);
    chain.push_back(planned.operation);
  }
  return chain;
}

// The largest number that a kernel works out for a side.
std::int64_t reach(const Task& task, const Side& side) {
  return std::max<std::int64_t>(
      {task.axis.length * side.spacing(), side.reach, side.has<Twiddle>() ? side.find<Twiddle>()->order : 0});
}

}  // namespace

Pass make_pass(Task task, const Tiling& tiling, const Target& target) {
  if (tiling.method == Method::bluestein) {
    const std::int64_t length = task.axis.length;
    task.bluestein = {length, tiling.length, task.in.stored_points(length), task.out.stored_points(length)};
    const auto chirp = chirp_table(length, std::max(task.bluestein.inputs, task.bluestein.outputs));
    add_chirp(task.in, length, chirp);
    add_chirp(task.out, length, chirp);
  }
  if (is_halved(task, tiling) && !task.out.real_points && !tiling.copies_last)
    task.out.find<HalfSpectrum>()->period = tiling.digits[0].radix;
  if (is_halved(task, tiling) && task.is_plane())
    (task.in.real_points ? task.out : task.in).find<HalfSpectrum>()->is_folded = 1;

  const Limits& limits = target.limits;
  const Sketches sketches(task, tiling);
  const int slot_bytes = 2 * target.real_bytes;
  const int room = std::min(limits.shared_bytes,
                            limits.resident_shared_bytes / tiling.resident - limits.reserved_shared_bytes);
  StageWriter writer(task, tiling, sketches, target);
  // Padding takes from the L1 cache, so a large tile has little.
  const int padded =
      sketches.tile_slots() + std::max(sketches.tile_slots() / 7, (8 << 10) / tiling.resident / slot_bytes);
  writer.choose_layout(std::min(padded, room / slot_bytes - sketches.twiddle_slots()));

  Pass pass{.task = task,
            .tiling = tiling,
            .shape = {},
            .grid = grid_of(task, tiling),
            .shared_bytes = (writer.slots() + sketches.twiddle_slots()) * slot_bytes,
            .registers = allowed_registers(tiling, limits),
            .slot_strides = writer.digit_strides()};
  std::int64_t groups = ceil_div(pass.grid[0].length, tiling.lines);
  for (std::size_t i = 1; i < pass.grid.size(); ++i) groups *= pass.grid[i].length;
  pass.shape = {.threads = tiling.threads,
                .resident = tiling.resident,
                .lines = tiling.lines,
                .grid_axes = static_cast<int>(pass.grid.size()),
                .wide = std::max<std::int64_t>({groups, task.bluestein.padded, reach(task, task.in),
                                                reach(task, task.out)}) > limits.max_groups,
                .line_origin = pass.grid[0].origin,
                .in = layout_of(task.in, task, pass.grid[0], &Dimension::in_stride),
                .out = layout_of(task.out, task, pass.grid[0], &Dimension::out_stride),
                .tile_slots = writer.slots(),
                .stage_count = sketches.size(),
                .cluster = tiling.cluster,
                .has_filter = task.has_filter(),
                .has_blocks = task.in.hop != 0 || task.out.hop != 0,
                .line_filter_stride = pass.grid[0].filter_stride,
                .line_block = pass.grid[0].block,
                .filtering = task.filtering.value_or(Filtering{})};
  if (tiling.prefetches) {
    pass.shape.ahead = tiles_ahead(task, tiling, target);
    pass.shape.range = prefetched_range(task, tiling, limits);
    pass.shape.whole_blocks = task.in.whole_blocks;
    pass.shape.prefetched_filter = prefetched_filter(task, sketches);
  }
  if (tiling.collects) {
    pass.shape.collected = static_cast<int>(task.out.elements(task.axis.length) * task.rows.length);
    pass.shape.out.is_collected = true;
    pass.shape.line_pitch =
        std::exchange(pass.shape.out.line_stride, task.axis.out_stride * pass.shape.collected);
  }
  for (int i = 0; i < sketches.size(); ++i) pass.shape.stages[i] = writer.stage(i);
  place_stage_tables(pass, sketches);
  place_matrices(pass, sketches);
  pass.loads = chain_of(task.in, pass.shape.stages[0], pass);
  pass.stores = chain_of(task.out, pass.shape.stages[sketches.size() - 1], pass);
  return pass;
}

std::string describe(const Pass& pass) {
  constexpr std::array methods{"", "rader ", "bluestein ", "convolve ", "filter ", "matrices "};
  const Tiling& tiling = pass.tiling;
  std::string text = pass.task.in.has<Chirp>() && tiling.method == Method::direct ? "chirp " : "";
  if (pass.shape.in.real_points || pass.shape.out.real_points) text += "real ";
  text += methods.at(static_cast<std::size_t>(tiling.method));
  for (const Along along : {Along::layers, Along::rows}) {
    if (pass.task.length(along) > 1) text += std::to_string(pass.task.length(along)) + "x";
  }
  text += std::to_string(pass.task.axis.length) + "(";
  for (int i = 0; i < tiling.digit_count; ++i)
    text += (i > 0 ? "*" : "") + std::to_string(tiling.digits[i].radix);
  text += "; " + std::to_string(tiling.lines) + " on ";
  if (tiling.cluster > 1) text += std::to_string(tiling.cluster) + "x";
  return text + std::to_string(tiling.threads) + " threads)";
}

}  // namespace anyfft::detail::gpu
