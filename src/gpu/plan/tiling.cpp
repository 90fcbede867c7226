// Searches for the cheapest tiling of a task: the method, the radices, the lines and the threads.
#include <algorithm>
#include <bit>
#include <cstdlib>
#include <utility>

#include "core/factors.hpp"
#include "gpu/plan/cost.hpp"
#include "gpu/plan/sketch.hpp"
#include "gpu/plan/task.hpp"

namespace anyfft::detail::gpu {
namespace {

using Radices = std::vector<int>;

constexpr int long_run_bytes = 256;
// A stage with few butterflies on each line reaches memory in short pieces, which a copy can collect.
constexpr int short_piece_bytes = 64;
constexpr double spilling_slowdown = 4;

bool has_radix(const Limits& limits, int radix) {
  return limits.specialised || radix <= max_general_radix || smallest_factor(radix) == radix;
}

// Every way to write n as `count` falling radices up to `most`, after those in `so_far`.
void list_products(int n, int count, int most, Radices& so_far, std::vector<Radices>& found) {
  if (count == 1) {
    if (n > most || (n == 1 && !so_far.empty())) return;
    found.push_back(so_far);
    found.back().push_back(n);
    return;
  }
  for (int radix = std::min(most, n / 2); radix >= 2; --radix) {
    std::int64_t reach = 1;
    for (int i = 0; i < count; ++i) reach *= radix;
    if (reach < n) break;
    if (n % radix != 0) continue;
    so_far.push_back(radix);
    list_products(n / radix, count - 1, radix, so_far, found);
    so_far.pop_back();
  }
}

// The most even factorisation into the fewest radices, and into one more, which needs fewer registers. For a
// cluster, the first two radices are multiples of its size.
std::vector<Radices> factorisations(int n, int most_digits, const Limits& limits, int cluster = 1) {
  const auto divisible = [&](int radix) { return radix % cluster == 0; };
  std::vector<Radices> chosen;
  for (int count = 1; count <= most_digits && chosen.size() < 2; ++count) {
    Radices so_far;
    std::vector<Radices> found;
    list_products(n, count, max_radix, so_far, found);
    std::erase_if(found, [&](const Radices& radices) {
      return (cluster > 1 && std::ranges::count_if(radices, divisible) < 2) ||
             !std::ranges::all_of(radices, [&](int radix) { return has_radix(limits, radix); });
    });
    if (found.empty()) continue;
    std::stable_partition(found.back().begin(), found.back().end(), divisible);
    chosen.push_back(found.back());
  }
  return chosen;
}

class Search {
 public:
  Search(const Task& task, const Target& target)
      : task_(task), target_(target), slot_bytes_(2 * target.real_bytes) {
    // A tile runs along the lines that are closest together in the input, or those in the output.
    for (const auto stride : {&Dimension::in_stride, &Dimension::out_stride}) {
      const auto closest = std::ranges::min_element(task.lines, {}, [&](const Dimension& each) {
        return each.*stride == 0 ? INT64_MAX : std::abs(each.*stride);
      });
      add_line_axis(closest);
      across_lines_ = across_lines_ ||
                      (closest->length > 1 && std::abs((*closest).*stride) < std::abs(task.axis.*stride));
    }
    if (task.lines[line_axes_[0]].length < 8)
      add_line_axis(std::ranges::max_element(task.lines, {}, &Dimension::length));
  }

  void try_length(Method method, std::int64_t length) {
    if (length / cluster_ > target_.limits.shared_bytes / target_.real_bytes) return;
    Tiling tiling{.method = method, .length = static_cast<int>(length), .cluster = cluster_};
    if (is_halved(task_, tiling)) {
      for (const Radices& radices : real_factorisations(tiling.length, cluster_))
        try_radices(tiling, radices);
      return;
    }
    for (Radices& radices : factorisations(tiling.length, max_digits, target_.limits, cluster_)) {
      try_radices(tiling, radices);
      if (radices.front() == radices.back()) continue;
      // A cluster reaches memory in the longest runs when the digits that it divides are in the middle.
      cluster_ > 1 ? void(std::rotate(radices.begin(), radices.end() - 1, radices.end()))
                   : void(std::ranges::reverse(radices));
      try_radices(tiling, radices);
    }
  }

  // The last matrix leaves each thread with neighbouring reals, so a copy follows.
  void try_matrices() {
    Tiling tiling{
        .method = Method::matrices, .length = static_cast<int>(task_.axis.length), .copies_last = true};
    for (const Matrix& each : task_.matrices) tiling.digits[tiling.digit_count++] = {each.size};
    for (const bool copies_first : {false, true}) {
      tiling.copies_first = copies_first;
      try_lines(tiling);
    }
  }

  void try_plane() {
    const Limits& limits = target_.limits;
    const Tiling tiling{.length = static_cast<int>(task_.axis.length), .cluster = cluster_};
    const bool real = is_halved(task_, tiling);
    const std::int64_t room = limits.shared_bytes / (real ? target_.real_bytes : slot_bytes_);
    if (task_.axis.length * task_.rows.length / cluster_ > room) return;
    const auto ways = [&](Along along) {
      const auto length = static_cast<int>(task_.length(along));
      if (along == Along::layers && length == 1) return std::vector<Radices>(1);
      return along == Along::axis && real ? real_factorisations(length, 1)
                                          : factorisations(length, 3, limits);
    };
    for (const Radices& inner : ways(Along::axis)) {
      for (const Radices& rows : ways(Along::rows)) {
        for (const Radices& layers : ways(Along::layers)) {
          if (inner.size() + rows.size() + layers.size() <= max_digits)
            try_digits(tiling, inner, rows, layers);
        }
      }
    }
  }

  // Whether to search on with clusters of the next size. They are for tiles that would crowd a
  // multiprocessor.
  bool next_cluster() {
    const std::int64_t points = task_.axis.length * task_.rows.length;
    const std::int64_t widest = across_lines_ ? points * long_run_bytes / 2 : points * slot_bytes_;
    do ++cluster_;
    while (cluster_ <= target_.limits.max_cluster && points % (cluster_ * cluster_) != 0);
    return cluster_ <= target_.limits.max_cluster && widest > target_.limits.resident_shared_bytes / 3;
  }

  [[nodiscard]] const Tiling& best() const { return best_; }

 private:
  void add_line_axis(std::vector<Dimension>::const_iterator axis) {
    const auto index = static_cast<int>(axis - task_.lines.begin());
    if (std::ranges::count(line_axes_, index) == 0) line_axes_.push_back(index);
  }

  // The real radix keeps radix / 2 + 1 of its bins, so the larger it is, the less is wasted.
  [[nodiscard]] std::vector<Radices> real_factorisations(int length, int cluster) const {
    constexpr int worth_trying = 4;
    std::vector<Radices> found;
    int tried = 0;
    for (int first = std::min(2 * max_radix, length); first >= 1 && tried < worth_trying; --first) {
      if (length % first != 0 || (first > max_radix && first % 2 != 0)) continue;
      if (!has_radix(target_.limits, first)) continue;
      if (first == 1 && length > 1) break;
      ++tried;
      if (first == length) {
        // A real butterfly cannot be the one that filters.
        found.push_back(task_.filtering ? Radices{first, 1} : Radices{first});
        continue;
      }
      for (Radices& radices : factorisations(length / first, max_digits - 1, target_.limits, cluster)) {
        radices.insert(radices.begin(), first);
        found.push_back(std::move(radices));
      }
    }
    return found;
  }

  // The digits of the widest stride come first and last, where their stages can run along the whole of the
  // other axes. But reals need theirs first.
  void try_digits(Tiling tiling, const Radices& inner, const Radices& rows, const Radices& layers) {
    const auto add = [&](const Radices& radices, Along along) {
      for (const int radix : radices) tiling.digits[tiling.digit_count++] = {radix, along};
    };
    add(inner, Along::axis);
    add(rows, Along::rows);
    const int widest = layers.empty() ? static_cast<int>(inner.size()) : tiling.digit_count;
    add(layers, Along::layers);
    if (!is_halved(task_, tiling))
      std::rotate(tiling.digits.begin(), tiling.digits.begin() + widest, tiling.digits.begin() + widest + 1);
    if (cluster_ > 1) {
      try_splits(tiling);
      return;
    }
    const auto in_pieces = [&](const Digit& digit) {
      const int run = tiling.length / (digit.along == Along::axis ? digit.radix : 1);
      return target_.limits.specialised && run * slot_bytes_ <= short_piece_bytes;
    };
    const bool first = in_pieces(tiling.digits[0]), last = in_pieces(tiling.digits[tiling.digit_count - 1]);
    // Only collecting puts a plane's half spectrum in order.
    const bool reversed = is_reversed(task_, tiling);
    try_copies(
        tiling, 0,
        ((reversed ? last : first) ? 2 : 0) | ((reversed ? first : last && !task_.in.real_points) ? 1 : 0));
  }

  void try_radices(Tiling tiling, const Radices& radices) {
    for (const int radix : radices) tiling.digits[tiling.digit_count++] = {radix};
    if (cluster_ > 1) {
      try_splits(tiling);
      return;
    }
    const bool rader = tiling.method == Method::rader;
    const bool in_pieces = tiling.length / std::ranges::min(radices) * slot_bytes_ < short_piece_bytes;
    const bool halves = is_halved(task_, tiling) && !task_.out.real_points;  // So do a real radix's bins.
    // A kernel that is not specialised has most loads and stores only in its copying stages.
    const auto must_copy = [&](const Side& side) {
      return !target_.limits.specialised && (tiling.method == Method::bluestein || !side.is_plain());
    };
    const int needed = rader ? 3 : (must_copy(task_.in) ? 2 : 0) | (must_copy(task_.out) ? 1 : 0);
    try_copies(tiling, needed, needed | (in_pieces ? 3 : halves ? 1 : 0));
  }

  // In each set, 2 stands for a copying stage first, and 1 for one last.
  void try_copies(Tiling tiling, int needed, int allowed) {
    for (int copies = 0; copies < 4; ++copies) {
      if ((copies & needed) != needed || (copies | allowed) != allowed) continue;
      // Twiddles on both sides share their sets.
      if (task_.in.has<Twiddle>() && task_.out.has<Twiddle>() && copies % 3 != 0) continue;
      tiling.copies_last = (copies & 1) != 0;
      tiling.copies_first = (copies & 2) != 0;
      try_lines(tiling);
      if (tiling.copies_last || !is_worth_collecting(tiling)) continue;
      tiling.collects = true;
      try_lines(tiling);
      tiling.collects = false;
    }
  }

  // Whether the output is contiguous, and the last stage would write some of its sectors in parts.
  [[nodiscard]] bool is_worth_collecting(const Tiling& tiling) const {
    const Side& out = task_.out;
    if (!target_.limits.specialised || tiling.digit_count == 1 || out.format == Format::split ||
        out.hop != 0 || out.spacing() != 1 || task_.axis.out_stride != (out.format == Format::real ? 1 : 2) ||
        task_.bluestein.padded != 0 || task_.filtering) {
      return false;
    }
    if (task_.is_plane()) {
      return !out.is_opaque && out.type == Stored::native && out.code.empty() &&
             task_.rows.out_stride == task_.axis.out_stride * out.stored_points(task_.axis.length);
    }
    if (out.format == Format::real) return out.has<HalfSpectrum>() || out.has<Segments>();
    return out.has<HalfSpectrum>() || tiling.method != Method::direct ||
           tiling.length / tiling.digits[tiling.digit_count - 1].radix * slot_bytes_ % sector_bytes != 0;
  }

  // A real radix's bins cannot be divided.
  void try_splits(Tiling tiling) {
    const auto divisible = [&](int digit) { return tiling.digits[digit].radix % cluster_ == 0; };

    for (tiling.split = is_halved(task_, tiling) ? 1 : 0; tiling.split + 1 < tiling.digit_count;
         ++tiling.split) {
      if (divisible(tiling.split) && divisible(tiling.split + 1)) try_lines(tiling);
    }
  }

  void try_lines(Tiling tiling) {
    // Smaller tiles leave threads idle. Larger ones gain nothing once they reach memory in long runs.
    constexpr int small_tile_points = 512, large_tile_points = 4096, most_lines = 1024;
    const auto points = static_cast<int>(tiling.length * task_.rows.length);
    for (const int axis : line_axes_) {
      tiling.line_axis = axis;
      const std::int64_t available = task_.lines[axis].length;
      for (int lines = 1; lines < 2 * available && lines <= most_lines; lines *= 2) {
        if (lines * points < small_tile_points && lines < available) continue;
        const bool widens_runs = across_lines_ && lines * target_.real_bytes <= long_run_bytes / 2;
        if (lines > 1 && lines * points > large_tile_points && !widens_runs) break;
        tiling.lines = static_cast<int>(std::min<std::int64_t>(lines, available));
        try_threads(tiling);
      }
    }
  }

  void try_threads(Tiling tiling) {
    const Sketches sketches(task_, tiling);
    const Limits& limits = target_.limits;
    const int bytes = (sketches.tile_slots() + sketches.twiddle_slots()) * slot_bytes_;
    if (bytes > limits.shared_bytes || (cluster_ > 1 && bytes < limits.resident_shared_bytes / 16)) return;
    const Work tile = count_tile(task_, tiling, sketches, target_);
    if (least_clocks(tile, tiling, target_) >= best_.clocks) return;
    const auto most_warps = [&](int threads) {
      const int registers = needed_registers(sketches, target_, threads);
      if (registers > limits.most_registers && (cluster_ > 1 || tiling.collects)) return 0;
      return std::min(
          limits.resident_threads / warp_threads,
          limits.resident_registers / (4 * warp_threads * std::min(limits.most_registers, registers)) * 4);
    };
    int fewest = INT32_MAX, most = 0;
    for (const Sketch& sketch : sketches) {
      if (sketch.digit < 0) continue;
      fewest = std::min(fewest, sketch.items);
      most = std::max(most, sketch.items);
    }
    const int warp_limit = std::min(limits.max_threads / warp_threads, most_warps(most));
    if (warp_limit == 0) return;
    const int least_rounds = static_cast<int>(ceil_div(fewest, std::int64_t{warp_limit} * warp_threads));
    // From a thread for each item of the largest stage, to a few items each of the smallest.
    std::array choices{ceil_div(most, least_rounds),       ceil_div(most, least_rounds + 1),
                       ceil_div(most, least_rounds + 2),   ceil_div(fewest, least_rounds),
                       ceil_div(fewest, least_rounds + 1), ceil_div(fewest, 2 * least_rounds + 2)};
    std::ranges::sort(choices, std::greater{});
    int previous = 0;
    for (const std::int64_t threads : choices) {
      const int warps = std::min(warp_limit, static_cast<int>(ceil_div(threads, warp_threads)));
      if (warps == previous || (previous != 0 && warps < 2 && threads < fewest)) continue;
      previous = warps;
      tiling.threads = warps * warp_threads;
      const int groups = most_warps(tiling.threads) / warps;
      if (groups == 0) continue;
      // Fewer groups than fit may be better, since they leave more of the L1 cache.
      tiling.resident = 0;
      for (const int sevenths : {7, 6, 5, 4}) {
        const int taken = std::max(1, bytes + bytes / 16 + limits.reserved_shared_bytes);
        const int fitting = limits.resident_shared_bytes * sevenths / 7 / taken;
        const int resident = std::clamp(std::min(groups, fitting), 1, 16);
        if (resident == std::exchange(tiling.resident, resident)) continue;
        tiling.prefetches = false;
        consider(tiling, sketches, tile);
        tiling.prefetches = true;
        if (is_worth_prefetching(tiling)) consider(tiling, sketches, tile);
      }
    }
  }

  // The tiles that start first gain nothing.
  [[nodiscard]] bool is_worth_prefetching(const Tiling& tiling) const {
    const Limits& limits = target_.limits;
    double groups = 1.0 * cluster_ / tiling.lines;
    for (const Dimension& each : task_.lines) groups *= static_cast<double>(each.length);
    return limits.prefetches && task_.in.format != Format::split && !task_.in.has<OverlapAdd>() &&
           groups > 4.0 * limits.multiprocessors * tiling.resident;
  }

  void consider(Tiling& tiling, const Sketches& sketches, const Work& tile) {
    tiling.clocks = estimate_clocks(count_stages(tile, task_, tiling, sketches, target_), tiling, target_);
    if (needed_registers(sketches, target_, tiling.threads) > target_.limits.most_registers)
      tiling.clocks *= spilling_slowdown;
    if (tiling.clocks < best_.clocks) best_ = tiling;
  }

  const Task& task_;
  const Target& target_;
  int slot_bytes_;
  int cluster_ = 1;
  std::vector<int> line_axes_;
  bool across_lines_ = false;  // On one side at least, lines are closer together than a line's points.
  Tiling best_;
};

}  // namespace

std::vector<std::int64_t> paddings(std::int64_t least, std::size_t count) {
  std::vector<std::int64_t> found;
  const auto power_of_two = static_cast<std::int64_t>(std::bit_ceil(static_cast<std::uint64_t>(least)));
  for (const std::int64_t odd : {3, 5, 7, 9, 15, 21, 25, 27, 35, 45, 63, 75, 81, 105, 125, 135, 225}) {
    const std::int64_t length =
        odd * static_cast<std::int64_t>(std::bit_ceil<std::uint64_t>(ceil_div(least, odd)));
    if (length < power_of_two) found.push_back(length);
  }
  std::ranges::sort(found);
  found.resize(std::min(found.size(), count - 1));
  found.push_back(power_of_two);
  return found;
}

Tiling choose_tiling(const Task& task, const Target& target) {
  const std::int64_t length = task.axis.length;
  if (length / target.limits.max_cluster > target.limits.shared_bytes) return {};
  Search search(task, target);
  if (task.is_plane()) {
    do search.try_plane();
    while (search.next_cluster());
  } else if (!task.matrices.empty()) {
    search.try_matrices();
  } else if (task.filtering) {
    if (is_smooth(length)) search.try_length(Method::filter, length);
  } else if (task.bluestein.padded != 0) {
    search.try_length(Method::convolution, length);
  } else if (is_smooth(length)) {
    do search.try_length(Method::direct, length);
    while (search.next_cluster());
  } else {
    if (is_smooth(length - 1) && prime_factors(length).size() == 1)
      search.try_length(Method::rader, length - 1);
    const std::int64_t least = least_padding(task.in.stored_points(length), task.out.stored_points(length));
    for (const std::int64_t padded : paddings(least, 7)) search.try_length(Method::bluestein, padded);
  }
  return search.best();
}

}  // namespace anyfft::detail::gpu
