#include "cpu/line_planner.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <limits>
#include <span>

#include "core/factors.hpp"
#include "cpu/choices.hpp"
#include "cpu/columns.hpp"
#include "cpu/cost.hpp"
#include "cpu/memory.hpp"
#include "cpu/thresholds.hpp"

namespace anyfft::detail::cpu {
namespace {

// A pass after the first: it is twiddled, and its rows of butterflies are about four vectors wide.
double later_pass_cycles(const Kernels& kernels, int radix) {
  return column_pass_cycles(kernels, radix, true) + job_cycles / (4 * radix);
}

// Those from 2 up that divide a length, rising.
class Radices {
 public:
  explicit Radices(std::int64_t length) {
#pragma GCC unroll 32  // So that no division is needed.
    for (int radix = 2; radix <= max_radix; ++radix) {
      radices_[count_] = radix;
      count_ += static_cast<std::uint64_t>(length) % radix == 0 ? 1 : 0;
    }
  }

  [[nodiscard]] const int* begin() const { return radices_.data(); }
  [[nodiscard]] const int* end() const { return radices_.data() + count_; }

 private:
  std::array<int, max_radix> radices_{};
  std::size_t count_ = 0;
};

// The cheapest twiddled passes for a smooth length: one radix of them, and their cost for each vector. Some
// radix has the largest prime factor, and the order makes no difference.
Choice twiddled_chain(const Kernels& kernels, std::int64_t length) {
  static constinit Choices chains;
  if (length == 1) return {};
  return chains.find_or_make(4 * length + kernels.vector_bytes() / 32, [&] {
    Choice best{.cycles = HUGE_VALF};
    const auto prime = static_cast<int>(prime_factors(length).back());
    for (int radix = prime; radix <= max_radix; radix += prime) {
      if (length % radix != 0) continue;
      const auto cycles = static_cast<float>(later_pass_cycles(kernels, radix) +
                                             twiddled_chain(kernels, length / radix).cycles);
      if (cycles < best.cycles) best = {cycles, radix};
    }
    return best;
  });
}

double vectors(const Kernels& kernels, std::int64_t count) {
  return static_cast<double>(ceil_div(count, kernels.lanes));
}

// A pointwise step over `count` numbers.
double sweep_cycles(const Kernels& kernels, std::int64_t count, double per_vector) {
  return call_cycles +
         vectors(kernels, count) * (per_vector + memory_cycles(kernels, 3 * count * kernels.complex_bytes));
}

// The `count` divisors that are nearest to a root of `length`, by their ratio to it.
std::vector<std::int64_t> divisors_near_root(std::int64_t length, int degree, std::size_t count) {
  std::vector<std::int64_t> nearest = divisors(length);
  const auto n = static_cast<double>(length);
  const double root = degree == 2 ? std::sqrt(n) : std::cbrt(n);
  std::ranges::stable_sort(
      nearest, {}, [&](std::int64_t each) { return std::abs(std::log(static_cast<double>(each) / root)); });
  nearest.resize(std::min(nearest.size(), count));
  return nearest;
}

bool is_cold(std::int64_t length, const ColumnSetting& setting) {
  return setting.groups * length * setting.row_width > max_warm_bytes();
}

// What the first or the last pass of a transform of columns loses on the caller's side.
double end_cycles(const Kernels& kernels, std::int64_t length, const ColumnSetting& setting, int radix,
                  std::optional<Bytes> pitch) {
  if (!pitch) return 0;
  const double conflict = stride_cycles(kernels, radix, length / radix * *pitch);
  if (is_cold(length, setting)) return radix > 8 && length > 256 ? cold_rows_cycles : conflict;
  const bool is_mild =
      kernels.vector_bytes() == cache_line && setting.source_pitch && setting.target_pitch && radix <= 16;
  return is_mild ? std::min(conflict, warm_conflict_cycles) : conflict;
}

// As wide as stays in the first-level cache. But the outer caches want several lines from each row, and main
// memory so many that it pays to let the strip spill from the second-level cache into the third. The groups
// of a three-sweep transform are short enough for the widest strips.
Bytes strip_width(const Kernels& kernels, std::int64_t length, const ColumnSetting& setting) {
  constexpr Bytes max_width = 2048;
  const Machine& machine = this_machine();
  const bool grouped = setting.groups > 1;
  const bool is_far = grouped || length * setting.row_width >= far_matrix_bytes();
  const Bytes for_caches = !machine.slow_misses ? std::clamp<Bytes>(machine.l2_bytes / length, 128, 256)
                           : is_cold(length, setting) && crowds_caches(setting.source_pitch)
                               ? std::clamp<Bytes>(machine.l2_bytes / 16 / length, 256, 512)
                               : 128;
  const Bytes in_second_level = std::clamp<Bytes>(machine.l2_bytes / 4 / length, 512, max_width);
  const Bytes for_memory =
      std::clamp<Bytes>(8 * machine.l2_bytes / length, 128, grouped ? max_width : in_second_level);
  const Bytes in_first_level = machine.l1_bytes / (machine.slow_misses ? 4 : 2) / length;
  const Bytes widest = std::clamp(in_first_level, is_far ? for_memory : for_caches, max_width);
  return even_strip_width(kernels, setting.row_width,
                          ceil_div(setting.row_width, widest - widest % cache_line));
}

}  // namespace

std::vector<std::int64_t> padded_lengths(std::int64_t least) {
  // Times a power of two, these are never more than 12% apart.
  constexpr std::array<std::uint64_t, 12> odd_parts{1, 3, 5, 7, 9, 15, 21, 25, 27, 35, 45, 75};
  std::vector<std::int64_t> lengths;
  lengths.reserve(odd_parts.size());
  for (const std::uint64_t odd : odd_parts) {
    const auto padded = static_cast<std::int64_t>(odd * std::bit_ceil((least + odd - 1) / odd));
    if (padded <= 5 * least / 4 + 17) lengths.push_back(padded);
  }
  return lengths;
}

// Its tables hold 32-bit indices.
bool suits_rader(std::int64_t length) {
  return length <= std::numeric_limits<std::uint32_t>::max() && is_smooth(length - 1) &&
         prime_factors(length).size() == 1;
}

const Kernels* LinePlanner::kernels_within(Bytes width) const {
  const auto found =
      std::ranges::find_if(available_, [&](const Kernels& each) { return each.vector_bytes() <= width; });
  return found != available_.end() ? &*found : nullptr;
}

// No transform of columns takes less, for each vector. Its first pass has no twiddles.
double LinePlanner::least_cycles(const Kernels& kernels, std::int64_t length) {
  return length == 1 ? column_pass_cycles(kernels, 1, false)
                     : twiddled_chain(kernels, length).cycles - twiddle_cycles(kernels);
}

// The first pass and the last meet the caller's strides; those between are alike.
LinePlanner::Ends LinePlanner::choose_ends(const Kernels& kernels, std::int64_t length,
                                           const ColumnSetting& setting) {
  if (length == 1) return {1, 1, least_cycles(kernels, length)};
  const auto conflict = [&](int radix, std::optional<Bytes> pitch) {
    return end_cycles(kernels, length, setting, radix, pitch);
  };
  Ends best{1, 1, never};
  const auto offer = [&](int first, int last, double cycles) {
    cycles += twiddled_chain(kernels, length / first / last).cycles - twiddle_cycles(kernels);
    if (cycles < best.cycles) best = {first, last, cycles};
  };
  const Radices radices(length);
  for (const int last : radices) {
    const double end = later_pass_cycles(kernels, last) + conflict(last, setting.target_pitch);
    if (last == length || !setting.source_pitch) {
      offer(1, last, end + conflict(last, setting.source_pitch));
      continue;
    }
    for (const int first : radices) {
      if (length / last % first == 0)
        offer(first, last, end + later_pass_cycles(kernels, first) + conflict(first, setting.source_pitch));
    }
  }
  return best;
}

ColumnRecipe LinePlanner::columns(const Kernels& kernels, std::int64_t length, const ColumnSetting& setting) {
  const Ends chosen = choose_ends(kernels, length, setting);
  std::vector<int> radices;
  radices.reserve(4);
  for (std::int64_t rest = length / chosen.first / chosen.last; rest > 1; rest /= radices.back())
    radices.push_back(twiddled_chain(kernels, rest).radix);
  std::ranges::sort(radices, std::greater{});  // The larger the first, the more twiddles it is spared.
  if (chosen.first > 1) radices.insert(radices.begin(), chosen.first);
  radices.push_back(chosen.last);
  const Bytes width = strip_width(kernels, length, setting);
  const auto pass_count = static_cast<double>(radices.size());
  const double vector_cycles =
      chosen.cycles + pass_count * memory_cycles(kernels, 2 * setting.groups * length * setting.row_width);
  const double cycles =
      vector_cycles * static_cast<double>(length * ceil_div(setting.row_width, kernels.vector_bytes())) +
      pass_count * call_cycles * static_cast<double>(ceil_div(setting.row_width, width));
  return {&kernels, std::move(radices), width, cycles * static_cast<double>(setting.groups)};
}

void LinePlanner::offer_direct(LineRecipe& best, std::int64_t count) const {
  if (best.length > max_radix) return;
  const auto radix = static_cast<int>(best.length);
  keep_cheaper(best, {.method = Method::direct,
                      .length = radix,
                      .kernels = available_.data(),
                      .cycles = single_cycles(radix, false)});
  for (const Kernels& kernels : available_) {
    if (kernels.direct[radix] == nullptr || count < kernels.lanes) continue;
    const double cycles = direct_transposition_cycles(kernels, radix) +
                          column_pass_cycles(kernels, radix, false) * radix / kernels.lanes;
    keep_cheaper(
        best,
        {.method = Method::direct, .length = radix, .kernels = &kernels, .cycles = cycles, .in_lanes = true});
  }
}

// The first radices are tried in the order of a lower bound, since few are worth planning the rest for.
void LinePlanner::offer_mixed_radix(LineRecipe& best, const Kernels& kernels) {
  struct Start {
    int radix;
    double cycles, least_cycles;  // Of the first pass, and of all.
  };
  const std::int64_t length = best.length;
  const Bytes size = kernels.complex_bytes;
  const double memory = memory_cycles(kernels, 4 * length * size);
  std::array<Start, max_radix> starts;  // NOLINT(*-member-init): written before it is read.
  auto* end = starts.begin();
  for (const int radix : Radices(length)) {
    const std::int64_t rest = length / radix;
    if (kernels.first[radix] == nullptr || rest == 1) continue;
    const double first =
        vectors(kernels, rest) * radix *
        (first_pass_cycles(kernels, radix) + stride_cycles(kernels, radix, rest * size) + memory);
    const bool whole = rest <= max_radix && std::ranges::any_of(kernels.whole, [&](const WholeKernel& each) {
                         return each.first_radix == radix && each.second_radix == rest;
                       });
    if (whole) {
      const double second =
          vectors(kernels, length) * column_pass_cycles(kernels, static_cast<int>(rest), false);
      keep_cheaper(best, {Method::whole,
                          length,
                          &kernels,
                          radix,
                          {&kernels, {static_cast<int>(rest)}},
                          {},
                          {},
                          whole_share * (first + second)});
    } else if (rest >= kernels.lanes) {
      *end++ = {
          radix, call_cycles + first,
          2 * call_cycles + first +
              vectors(kernels, radix) * static_cast<double>(rest) * (least_cycles(kernels, rest) + memory)};
    }
  }
  std::ranges::sort(starts.begin(), end, {},
                    [](const Start& each) { return std::pair(each.least_cycles, each.radix); });
  for (const Start& start : std::span(starts.begin(), end)) {
    if (start.least_cycles >= best.cycles) break;
    ColumnRecipe rows = columns(kernels, length / start.radix,
                                {.row_width = start.radix * size, .target_pitch = start.radix * size});
    const double cycles = start.cycles + rows.cycles;
    keep_cheaper(best, {Method::mixed_radix, length, &kernels, start.radix, std::move(rows), {}, {}, cycles});
  }
}

// The sides of the matrix are `height` and the rest, which a middle sweep of `layers` shortens.
void LinePlanner::offer_sweeps(LineRecipe& best, bool real, std::int64_t height, std::int64_t layers) {
  const std::int64_t length = best.length, width = length / height / layers;
  const std::int64_t bins = real ? height / 2 + 1 : height;
  const Bytes size = available_[0].complex_bytes, in_width = real ? width * size / 2 : width * size;
  const Bytes out_width = bins * size, pitch = real ? odd_lines(out_width) : out_width;
  const Kernels* const kernels = kernels_within(std::min(in_width, out_width));
  if (kernels == nullptr) return;
  const std::optional<Bytes> out_pitch = real ? std::nullopt : std::optional(layers * pitch);
  LineRecipe candidate{real ? Method::real_four_step : Method::four_step,
                       length,
                       kernels,
                       0,
                       columns(*kernels, height, {in_width, layers * in_width, {}, layers}),
                       columns(*kernels, width, {out_width, layers * pitch, out_pitch, layers})};
  if (layers > 1) candidate.middle_columns = columns(*kernels, layers, {out_width, pitch, pitch, width});

  const double side = std::pow(static_cast<double>(length), layers > 1 ? 1.0 / 3 : 0.5);
  const double lopsided = 1 + 0.02 * std::abs(std::log2(static_cast<double>(height) / side));
  candidate.cycles =
      12 * call_cycles +
      lopsided *
          (candidate.columns.cycles + candidate.middle_columns.cycles + candidate.second_columns.cycles +
           sweep_cycles(*kernels, bins * layers * width, turn_cycles + (real ? product_cycles : 0)));
  keep_cheaper(best, std::move(candidate));
}

// Only sides of nearly the same length keep every sweep's strips in cache.
void LinePlanner::offer_four_step(LineRecipe& best, bool real) {
  const std::int64_t length = best.length;
  if (length * available_[0].complex_bytes / (real ? 2 : 1) <= max_two_sweep_bytes) {
    for (const std::int64_t height : divisors_near_root(length, 2, 6)) offer_sweeps(best, real, height, 1);
    return;
  }
  for (const std::int64_t height : divisors_near_root(length, 3, 4)) {
    for (const std::int64_t layers : divisors_near_root(length / height, 2, 4))
      offer_sweeps(best, real, height, layers);
  }
}

LineRecipe LinePlanner::smooth_line(std::int64_t length, std::int64_t count) {
  LineRecipe best = undecided(length);
  if (length * available_[0].complex_bytes > max_one_sweep_bytes()) {
    offer_four_step(best, false);
    return best;
  }
  offer_direct(best, count);
  for (const Kernels& kernels : available_) {
    // Narrower vectors can only win where the wide ones are partly empty.
    if (best.cycles == never || (length < max_radix * max_radix && &kernels <= &available_[0] + 1))
      offer_mixed_radix(best, kernels);
  }
  return best;
}

double LinePlanner::smooth_cycles(std::int64_t length) {
  static constinit Choices lines;
  const Kernels& widest = available_[0];
  const auto choose = [&] { return Choice{static_cast<float>(smooth_line(length, 1).cycles)}; };
  return lines.find_or_make(8 * length + widest.vector_bytes() / 32 * 2 + widest.complex_bytes / 16, choose)
      .cycles;
}

void LinePlanner::offer_around(LineRecipe& best, Method method, LineRecipe&& part, double cycles,
                               ColumnRecipe columns) const {
  if (!(cycles < best.cycles)) return;
  best = {method, best.length, available_.data(), 0, std::move(columns), {}, {}, cycles};
  best.parts.push_back(std::move(part));
}

void LinePlanner::offer_rader(LineRecipe& best) {
  const std::int64_t length = best.length;
  if (!suits_rader(length)) return;
  const Kernels& kernels = available_[0];
  const double cycles = 2 * smooth_cycles(length - 1) + sweep_cycles(kernels, length, product_cycles) +
                        2 * sweep_cycles(kernels, length, move_cycles * kernels.lanes);
  offer_around(best, Method::rader, undecided(length - 1), cycles);
}

void LinePlanner::offer_bluestein(LineRecipe& best, bool real) {
  const std::int64_t length = best.length;
  const Kernels& kernels = available_[0];
  std::vector<std::pair<double, std::int64_t>> estimates;
  const std::vector<std::int64_t> lengths = padded_lengths(real ? length + length / 2 : 2 * length - 1);
  estimates.reserve(lengths.size());
  for (const std::int64_t padded : lengths)
    estimates.emplace_back(2 * vectors(kernels, padded) * least_cycles(kernels, padded), padded);
  std::ranges::sort(estimates);
  // Short ones differ more by how they fill the lanes.
  estimates.resize(std::min<std::size_t>(estimates.size(), length < 200 ? 3 : 2));
  for (const auto& [least, padded] : estimates) {
    if (least >= best.cycles) break;
    const double cycles = 2 * smooth_cycles(padded) + sweep_cycles(kernels, padded, product_cycles) +
                          (real ? 4 : 3) * sweep_cycles(kernels, length, product_cycles);
    offer_around(best, real ? Method::real_bluestein : Method::bluestein, undecided(padded), cycles);
  }
}

void LinePlanner::offer_factored(LineRecipe& best, bool real) {
  const std::int64_t length = best.length, row_length = rough_part(length), rows = length / row_length;
  if (rows == 1) return;
  const Kernels& kernels = available_[0];
  const Bytes width = row_length * kernels.complex_bytes;
  LineRecipe row = rough_outline(row_length);
  ColumnRecipe down = columns(kernels, rows, {width, odd_lines(width), width});
  const std::int64_t convolutions = real ? rows / 2 + 1 : rows;
  const double cycles =
      static_cast<double>(convolutions) * (row.cycles + call_cycles) + down.cycles +
      sweep_cycles(kernels, length, product_cycles + (real ? 2 : 1) * move_cycles * kernels.lanes);
  offer_around(best, real ? Method::real_factored : Method::factored, std::move(row), cycles,
               std::move(down));
}

LineRecipe LinePlanner::rough_outline(std::int64_t length) {
  LineRecipe best = undecided(length);
  offer_rader(best);
  offer_factored(best, false);
  offer_bluestein(best, false);
  return best;
}

void LinePlanner::complete(LineRecipe& outline) {
  for (LineRecipe& part : outline.parts) {
    if (part.cycles == never) part = smooth_line(part.length, 1);
    complete(part);
  }
}

LineRecipe LinePlanner::complex_line(std::int64_t length, std::int64_t count) {
  if (is_smooth(length)) return smooth_line(length, count);
  LineRecipe best = rough_outline(length);
  complete(best);
  return best;
}

LineRecipe LinePlanner::square(std::int64_t side) const {
  const std::int64_t length = side * side;
  for (const Kernels& kernels : available_) {
    if (side > max_radix || kernels.square_forward[side] == nullptr) continue;
    const auto radix = static_cast<int>(side);
    const double pass =
        vectors(kernels, length) * (first_pass_cycles(kernels, radix) - twiddle_cycles(kernels));
    return {.method = Method::square,
            .length = length,
            .kernels = &kernels,
            .first_radix = radix,
            .cycles = whole_share * 2 * pass};
  }
  return undecided(length);
}

LineRecipe LinePlanner::real_line(std::int64_t length, std::int64_t count) {
  const Kernels& kernels = available_[0];
  const bool even = length % 2 == 0;
  LineRecipe best = undecided(length);
  if (length <= max_radix && kernels.single_real_forward[length] != nullptr) {
    best = {.method = Method::real_direct,
            .length = length,
            .kernels = &kernels,
            .cycles = single_cycles(static_cast<int>(length), true)};
    if (!even || count == 1) return best;
  }
  LineRecipe complex = undecided(length);
  if (even || is_smooth(length)) {
    if (!even) offer_four_step(best, true);
    complex = even ? complex_line(length / 2, count) : complex_line(length, 1);
  } else {
    offer_factored(best, true);
    offer_bluestein(best, true);
    offer_rader(complex);
  }
  const double pairing =
      pair_cycles * (length / 4 < kernels.lanes ? kernels.lanes : 1);  // Too few go one by one.
  const double cycles = complex.cycles + (even ? sweep_cycles(kernels, length / 2, pairing)
                                               : 3 * call_cycles + move_cycles * static_cast<double>(length));
  offer_around(best, even ? Method::real_half : Method::real_embedded, std::move(complex), cycles);
  complete(best);
  return best;
}

}  // namespace anyfft::detail::cpu
