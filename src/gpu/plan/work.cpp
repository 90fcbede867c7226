// Counts a tile's work. cost.cpp puts a price on it.
#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdlib>

#include "core/factors.hpp"
#include "gpu/plan/cost.hpp"

namespace anyfft::detail::gpu {
namespace {

using device::Butterfly;
using device::Twiddles;

// With fused multiply-adds.
double butterfly_instructions(int radix) {
  static const auto table = [] {
    std::array<double, max_radix + 1> counts{};
    for (int n = 2; n <= max_radix; ++n) {
      for (const std::int64_t p : prime_factors(n)) {
        counts[n] += n * (p == 2 ? 2.4 : static_cast<double>((p - 1) * (p + 4)) / static_cast<double>(p));
      }
    }
    return counts;
  }();
  return table[radix];
}

struct ItemWork {
  double points, arithmetic, table_accesses;
};

ItemWork item_work(const Sketch& sketch) {
  const int radix = sketch.radix;
  ItemWork work{static_cast<double>(radix), 0, 0};
  if (has_reals(sketch.butterfly)) {
    const int half = radix / 2;
    work.points = half + 1;
    work.arithmetic =
        radix % 2 == 0 ? butterfly_instructions(half) + 3.0 * radix : 0.8 * butterfly_instructions(radix);
  } else if (sketch.butterfly == Butterfly::matrix) {
    work.arithmetic = radix * radix;
  } else if (sketch.butterfly == Butterfly::convolve || sketch.butterfly == Butterfly::filter) {
    work.arithmetic = 2 * butterfly_instructions(radix) + 4.0 * radix;
    work.table_accesses = radix;
  } else {
    work.arithmetic = butterfly_instructions(radix);
    work.table_accesses = sketch.butterfly == Butterfly::permute ? 2 : 0;  // With the conflicts that follow.
  }
  if (sketch.twiddles != Twiddles::none) {
    const int count = static_cast<int>(work.points), loaded = device::twiddle_row_count(count);
    work.table_accesses += loaded;
    work.arithmetic += 4.0 * (2 * (count - 1) - loaded);
  }
  return work;
}

struct Spread {
  double count, stride_bytes;
};

// The longest stretch that these dimensions cover with gaps too small to matter.
double run_bytes(std::array<Spread, 3> spreads, double element_bytes) {
  std::ranges::sort(spreads, {}, &Spread::stride_bytes);
  double run = element_bytes;
  for (const auto [count, stride] : spreads) {
    if (count > 1 && stride <= 1.25 * run) run = std::max(run, count * stride);
  }
  return run;
}

// How many neighbours along its axis a member of a cluster has, if the members divide this digit.
double member_run(const Tiling& tiling, int divided, bool folded) {
  if (folded) return tiling.digits[0].radix / 2.0;  // The mirrored bins between them are another member's.
  const bool of_bins = divided == tiling.split;
  double run = 1.0 / tiling.cluster;
  for (int digit = of_bins ? 0 : divided; digit < (of_bins ? divided + 1 : tiling.digit_count); ++digit) {
    if (tiling.digits[digit].along == tiling.digits[divided].along) run *= tiling.digits[digit].radix;
  }
  return run;
}

Traffic count_traffic(const Task& task, const Tiling& tiling, const Sketch& sketch, bool output,
                      int native_bytes) {
  const Side& side = output ? task.out : task.in;
  const int real_bytes = stored_bytes(side.type, native_bytes);
  const auto stride = [&](const Dimension& each) {
    return static_cast<double>(std::abs(output ? each.out_stride : each.in_stride) * real_bytes);
  };
  // Elements a few apart share sectors, so they count as large neighbours.
  double element = sector_bytes;
  if (task.axis.length > 1) element = std::min(element, stride(task.axis));
  for (const Dimension& each : task.lines) {
    if (each.length > 1) element = std::min(element, stride(each));
  }
  element = std::max(element, side.format == Format::interleaved ? 2.0 * real_bytes : real_bytes);

  const bool halved = side.has<HalfSpectrum>() && side.spacing() == 1;
  auto points = static_cast<double>(halved ? task.axis.length / 2 + 1 : task.axis.length);
  if (side.has<Chirp>()) points = static_cast<double>(ceil_div(side.find<Chirp>()->count, side.spacing()));
  if (side.is_opaque)
    points = static_cast<double>(ceil_div(std::max<std::int64_t>(1, side.positions), side.spacing()));
  std::array<Spread, 3> spreads{{{points, stride(task.axis)},
                                 {static_cast<double>(task.rows.length), stride(task.rows)},
                                 {static_cast<double>(tiling.lines), stride(task.lines[tiling.line_axis])}}};
  Traffic traffic;
  traffic.bytes = points * spreads[1].count * tiling.lines * element * (side.format == Format::split ? 2 : 1);
  const bool folded =
      side.has<HalfSpectrum>() && has_mirrored_bins(task, tiling) && sketch.butterfly != Butterfly::unfold;
  if (sketch.divided >= 0) {
    traffic.bytes /= tiling.cluster;
    spreads[tiling.digits[sketch.divided].along == Along::axis ? 0 : 1].count =
        member_run(tiling, sketch.divided, folded);
  }
  // Blocks that overlap come from memory once, but each makes its own requests.
  const double accessed = traffic.bytes;
  if (side.hop != 0 && side.hop < side.positions)
    traffic.bytes *= static_cast<double>(side.hop) / static_cast<double>(side.positions);
  traffic.runs = traffic.bytes / run_bytes(spreads, element);

  if (output && tiling.collects) {
    traffic.requests = traffic.bytes / std::min(traffic.bytes / traffic.runs, warp_threads * element);
    traffic.sectors = traffic.bytes / sector_bytes + traffic.runs;
    return traffic;
  }
  if (sketch.radix > 1) {
    const Along along = tiling.digits[sketch.digit].along;
    const auto length = static_cast<double>(along == Along::axis   ? tiling.length
                                            : along == Along::rows ? task.length(along)
                                                                   : task.rows.length);
    double& count = spreads[along == Along::axis ? 0 : 1].count;
    count = sketch.divided >= 0 ? std::min(count, length / sketch.radix) : length / sketch.radix;
  }
  if (folded) {
    const int kept = tiling.digits[0].radix / 2 + 1;
    spreads[0].count = std::min<double>(spreads[0].count, kept);
  }
  const double run = run_bytes(spreads, element);
  const double request = std::min(run, warp_threads * element);
  // Segments may reach every other position.
  const bool skips = side.has<Segments>() && stride(task.axis) == element &&
                     std::abs(side.find<Segments>()->segments[0].position_step) > 1;
  traffic.requests = accessed / request * (skips ? 2 : 1);
  traffic.folded = folded ? traffic.requests : 0;
  // Where a run starts within a sector is decided by the smallest stride that it does not cover.
  bool aligned =
      std::fmod(run, sector_bytes) == 0 && (!side.has<HalfSpectrum>() || (task.is_plane() && !folded));
  for (const Spread& each : spreads) {
    aligned = aligned && (each.stride_bytes < run || std::fmod(each.stride_bytes, sector_bytes) == 0);
  }
  traffic.sectors = traffic.requests * (request + (aligned ? 0 : sector_bytes - element)) / sector_bytes;
  return traffic;
}

// What an operation adds to each point. One that is not listed counts as free.
struct PointWork {
  double arithmetic = 0, other_instructions = 0, shared_accesses = 0, table_accesses = 0;
};

PointWork work_of(const Operation& /*any*/) { return {}; }
PointWork work_of(const Multiply& /*multiply*/) { return {.arithmetic = 4, .table_accesses = 1}; }
PointWork work_of(const Segments& /*segments*/) { return {.arithmetic = 1, .other_instructions = 3}; }
PointWork work_of(const Range& range) {
  return {.other_instructions = range.mirrored != 0 ? 10.0 : range.extent != 0 ? 2 : 0};
}
PointWork work_of(const Window& /*window*/) {
  return {.arithmetic = 1, .other_instructions = 1, .table_accesses = 0.5};
}
PointWork work_of(const Magnitude& magnitude) { return {.arithmetic = magnitude.squared != 0 ? 2.0 : 10}; }
PointWork work_of(const Product& /*product*/) { return {.arithmetic = 4, .table_accesses = 1}; }
PointWork work_of(const HalfSpectrum& /*half*/) { return {.other_instructions = 2}; }
PointWork work_of(const Twiddle& /*twiddle*/) { return {.arithmetic = 8, .shared_accesses = 1}; }
PointWork work_of(const Chirp& /*chirp*/) {
  return {.arithmetic = 3, .other_instructions = 1, .table_accesses = 0.5};
}

void count_side(const Side& side, double points, Work& work) {
  work.arithmetic += points;
  if (!side.code.empty()) work.other_instructions += 8 * points;  // As for a window.
  if (side.type != Stored::native) {
    work.other_instructions += 2 * points;
    work.converts = true;
  }
  for (const PlannedOperation& planned : side.chain) {
    const PointWork each = std::visit([](const auto& any) { return work_of(any); }, planned.operation);
    work.arithmetic += points * each.arithmetic;
    work.other_instructions += points * each.other_instructions;
    work.shared_accesses += points * each.shared_accesses;
    work.table_accesses += points * each.table_accesses;
  }
}

}  // namespace

int needed_registers(const Sketches& sketches, const Target& target, int threads) {
  const int real_bytes = target.real_bytes, least = target.limits.least_registers;
  int most = 0;
  for (const Sketch& sketch : sketches) {
    // A large prime's sums and differences stay live until its last bin is made.
    const bool large_prime = sketch.radix > 13 && smallest_factor(sketch.radix) == sketch.radix;
    const auto held = sketch.holds ? ceil_div(sketch.items, threads) : 1;
    most = std::max(
        most, data_registers(sketch, real_bytes) * (static_cast<int>(held) * 8 + (large_prime ? 4 : 1)) / 8);
  }
  if (least == 0) return static_cast<int>(round_up(most + 12 + 4 * real_bytes, 8));
  // With less room than this, Intel's compiler spills some of the largest butterflies.
  return std::max(least, static_cast<int>(std::bit_ceil(most * 3U / 2 + 16 + 4 * real_bytes)));
}

int allowed_registers(const Tiling& tiling, const Limits& limits) {
  // Registers belong to the four schedulers, and each takes whole warps.
  const auto threads =
      round_up(std::int64_t{tiling.threads} * tiling.resident, std::int64_t{4} * warp_threads);
  const auto share = static_cast<unsigned>(limits.resident_registers / threads);
  return std::min<int>(limits.most_registers,
                       limits.least_registers == 0 ? share / 8 * 8 : std::bit_floor(share));
}

int held_items(const Sketches& sketches, int index, const Tiling& tiling, const Target& target) {
  const Sketch& sketch = sketches[index];
  if (!target.limits.specialised && sketch.radix > 1) return 1;
  const auto rounds = ceil_div(sketch.items, tiling.threads);
  if (sketch.holds) return static_cast<int>(rounds);
  // Loads from memory are worth every spare register. Loads from the tile need only a few in flight.
  const int room = index == 0 ? std::min(64, allowed_registers(tiling, target.limits) - 32) : 12;
  const int most = std::clamp(room / data_registers(sketch, target.real_bytes), 1, 16);
  return static_cast<int>(ceil_div(rounds, ceil_div(rounds, most)));
}

Work count_tile(const Task& task, const Tiling& tiling, const Sketches& sketches, const Target& target) {
  const int last = sketches.size() - 1;
  Work work{.in = count_traffic(task, tiling, sketches[0], false, target.real_bytes),
            .out = count_traffic(task, tiling, sketches[last], true, target.real_bytes)};
  work.tile_bytes = (sketches.tile_slots() + sketches.twiddle_slots()) * 2 * target.real_bytes;

  // A convolution has a spectrum and a chirp. Of the twiddles, those of the first digit are by far the most.
  const double first_radix = tiling.digits[0].radix;
  const double twiddles =
      2 * std::sqrt(is_halved(task, tiling) ? first_radix / 2 + 1 : first_radix) / first_radix;
  work.table_bytes = (tiling.method == Method::direct ? twiddles : 1.6) *
                     static_cast<double>(tiling.length + (task.is_plane() ? task.length(Along::rows) : 0)) *
                     2 * target.real_bytes;

  const std::int64_t along = task.lines[tiling.line_axis].length;
  work.filled = static_cast<double>(along) / static_cast<double>(round_up(along, tiling.lines));
  work.tiles = target.lanes * tiling.cluster / (tiling.lines * work.filled);
  for (const Dimension& each : task.lines) work.tiles *= static_cast<double>(each.length);
  return work;
}

Work count_stages(Work work, const Task& task, const Tiling& tiling, const Sketches& sketches,
                  const Target& target) {
  constexpr double instructions_to_locate = 16, root_instructions = 24;
  constexpr double instructions_to_interpret = 200;  // For a butterfly, in a kernel that is not specialised.
  const int last = sketches.size() - 1;
  work.prefetches_points = tiling.prefetches && prefetched_range(task, tiling, target.limits) == 0;
  for (int i = 0; i <= last; ++i) {
    const ItemWork item = item_work(sketches[i]);
    const auto warps = static_cast<double>(ceil_div(sketches[i].items, warp_threads));
    const auto rounds = ceil_div(sketches[i].items, tiling.threads);
    const double before = work.arithmetic + work.other_instructions;
    work.arithmetic += warps * item.arithmetic;
    work.other_instructions += warps * (2 * item.points + item.table_accesses + instructions_to_locate);
    if (!target.limits.specialised && sketches[i].radix > 1)
      work.other_instructions += warps * instructions_to_interpret;
    work.shared_accesses += warps * item.points * ((i > 0 ? 1 : 0) + (i < last ? 1 : 0));
    work.table_accesses += warps * item.table_accesses;
    if (i == 0) count_side(task.in, warps * item.points, work);
    if (i == last) count_side(task.out, warps * item.points, work);
    if ((i == 0 && task.in.has<Twiddle>()) || (i == last && task.out.has<Twiddle>())) {
      const double roots = warps + 1.0 * sketches.twiddle_slots() / warp_threads;
      work.table_accesses += 2 * roots;
      work.other_instructions += root_instructions * roots;
    }
    if (i == 0 && work.prefetches_points)
      work.other_instructions += warps * (item.points + instructions_to_locate);
    if (i == last && tiling.collects) {
      work.shared_accesses += 2 * warps * item.points;
      work.other_instructions += 4 * warps * item.points;
    }
    const double instructions = work.arithmetic + work.other_instructions - before;
    work.serial_instructions += instructions / warps * static_cast<double>(rounds);
    const int held = held_items(sketches, i, tiling, target);
    if (target.limits.specialised) work.code += instructions / warps * held;
    work.holds = work.holds || sketches[i].holds;
    if (i == 0) work.load_rounds = static_cast<double>(ceil_div(rounds, held));
  }
  return work;
}

}  // namespace anyfft::detail::gpu
