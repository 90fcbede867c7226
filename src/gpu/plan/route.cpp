// An axis too long for a tile is a product of factors, each of which takes a pass (Bailey 1990). The
// twiddles between passes ride on a load or a store, and the first store does the transposing.
#include "gpu/plan/route.hpp"

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <numeric>
#include <utility>

#include "core/factors.hpp"
#include "gpu/plan/cost.hpp"

namespace anyfft::detail::gpu {
namespace {

using Factors = std::vector<std::int64_t>;

constexpr int most_factors = 8;

// Joins the lines that continue each other, and leaves at least one.
void merge_lines(std::vector<Dimension>& lines) {
  std::erase_if(lines, [](const Dimension& each) { return each.length == 1; });
  std::ranges::sort(lines, {}, [](const Dimension& each) { return std::abs(each.out_stride); });
  std::vector<Dimension> merged;
  for (const Dimension& outer : lines) {
    Dimension* const inner = merged.empty() ? nullptr : &merged.back();
    if (inner != nullptr && !inner->chunked && outer.in_stride == inner->length * inner->in_stride &&
        outer.out_stride == inner->length * inner->out_stride &&
        outer.origin == inner->length * inner->origin &&
        outer.filter_stride == inner->length * inner->filter_stride && outer.block == 0 &&
        inner->block == 0) {
      inner->length *= outer.length;
      inner->chunked = outer.chunked;
    } else {
      merged.push_back(outer);
    }
  }
  if (merged.empty()) merged.emplace_back();
  lines = std::move(merged);
}

// The DFT's matrix is symmetric, so a route run from its end, with each pass's sides exchanged, is the
// same transform. That turns a route from reals into a route to reals, and a convolution's first half
// into its second.
Task transposed(Task task) {
  std::swap(task.in, task.out);
  std::swap(task.axis.in_stride, task.axis.out_stride);
  for (Dimension& each : task.lines) std::swap(each.in_stride, each.out_stride);
  return task;
}

Route one_pass(Task task, const Target& target) {
  for (Dimension& each : task.lines) {
    if (!task.has_filter()) each.filter_stride = 0;
    if (task.in.hop == 0 && task.out.hop == 0) each.block = 0;
  }
  merge_lines(task.lines);
  const Tiling tiling = choose_tiling(task, target);
  return {.passes = {{std::move(task), tiling}}, .clocks = tiling.clocks};
}

// Some ways to write n as `count` factors, none far from the rest.
std::vector<Factors> splits(std::int64_t n, int count, int half_octaves) {
  if (count == 1) return {{n}};
  const std::vector<std::int64_t> all = divisors(n);
  const double root = std::pow(static_cast<double>(n), 1.0 / count);
  std::vector<Factors> found;
  std::int64_t previous = 1;
  for (int shift = -half_octaves; shift <= half_octaves; shift += half_octaves > 2 ? 1 : 2) {
    const double aim = root * std::exp2(shift / 2.0);
    const std::int64_t first = std::ranges::min(all, {}, [&](std::int64_t each) {
      return std::max(static_cast<double>(each) / aim, aim / static_cast<double>(each));
    });
    if (first == std::exchange(previous, first) || first == 1 || first == n) continue;
    for (Factors& rest : splits(n / first, count - 1, count > 3 ? 0 : 2)) {
      rest.insert(rest.begin(), first);
      found.push_back(std::move(rest));
    }
  }
  return found;
}

std::int64_t product(const Factors& factors, std::size_t begin, std::size_t end) {
  return std::accumulate(factors.data() + begin, factors.data() + end, std::int64_t{1}, std::multiplies{});
}

// Where a route keeps its lines between passes.
struct Middle {
  Side side;
  std::int64_t stride = 0;
  std::vector<std::int64_t> line_strides;
  std::int64_t scratch_end = 0;
};

class Router {
 public:
  Router(const Task& task, std::int64_t scratch_start, const Target& target)
      : task_(task), scratch_start_(scratch_start), target_(target), best_(one_pass(task, target)) {}

  Route choose() && {
    const std::int64_t length = task_.axis.length, rough = rough_part(length);
    if (task_.is_plane() || !task_.matrices.empty() || (rough == 1 ? length : 2 * length) <= always_one_pass)
      return std::move(best_);
    for (int count = 2;
         count <= most_factors && is_promising(task_.filtering ? 2 * count - 2 : count, length); ++count) {
      // The awkward factor goes first, where it needs no twiddles.
      for (Factors& factors : splits(length / rough, rough > 1 ? count - 1 : count,
                                     count == 2   ? 6
                                     : count == 3 ? 3
                                                  : 2)) {
        if (rough > 1) factors.insert(factors.begin(), rough);
        if (factors.back() > 1) consider(by_factors(factors));
      }
    }
    if (rough == 1 || task_.filtering) return std::move(best_);
    const std::int64_t least = least_padding(task_.in.stored_points(length), task_.out.stored_points(length));
    for (int count = 2; count <= most_factors && is_promising(2 * count - 2, least); ++count) {
      for (const std::int64_t padded : paddings(least, 4)) {
        for (const Factors& factors : splits(padded, count, count == 2 ? 5 : 2))
          consider(by_convolution(factors));
      }
    }
    return std::move(best_);
  }

 private:
  void consider(Route route) {
    if (route.clocks < best_.clocks) best_ = std::move(route);
  }

  // Whether merely copying lines of `length` so many times would beat the best so far.
  [[nodiscard]] bool is_promising(int passes, std::int64_t length) const {
    const bool real = task_.in.real_points || task_.out.real_points;
    double bytes =
        static_cast<double>(length) * target_.real_bytes * (real && length == task_.axis.length ? 1 : 2);
    for (const Dimension& each : task_.lines) bytes *= static_cast<double>(each.length);
    return passes * copy_clocks(bytes, target_) < best_.clocks;
  }

  // Dense, with the dimensions in the order of the output's.
  [[nodiscard]] Middle in_scratch(const Task& task, std::int64_t points) const {
    std::vector<Dimension> dimensions = task.lines;
    dimensions.push_back({points, task.axis.in_stride, task.axis.out_stride});
    std::vector<std::size_t> order(dimensions.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, {}, [&](std::size_t i) { return std::abs(dimensions[i].out_stride); });
    std::vector<std::int64_t> strides(dimensions.size());
    std::int64_t size = 2;
    for (const std::size_t i : order) strides[i] = std::exchange(size, size * dimensions[i].length);
    return {{Buffer::scratch, scratch_start_},
            strides.back(),
            strides,
            scratch_start_ + round_up(size, scratch_alignment)};
  }

  [[nodiscard]] static Middle in_output(const Task& task) {
    Middle middle{{task.out.buffer, task.out.offset, task.out.format}, task.axis.out_stride, {}};
    for (const Dimension& each : task.lines) middle.line_strides.push_back(each.out_stride);
    return middle;
  }

  // A pass with the task's own lines, between any two of its input, the middle and its output.
  [[nodiscard]] static Task pass_of(const Task& task, const Middle& middle, bool first, bool last) {
    Task pass{.lines = task.lines, .in = first ? task.in : middle.side, .out = last ? task.out : middle.side};
    for (std::size_t i = 0; i < pass.lines.size(); ++i) {
      if (!first) pass.lines[i].in_stride = middle.line_strides[i];
      if (!last) pass.lines[i].out_stride = middle.line_strides[i];
    }
    return pass;
  }

  // Decimation in time. The first pass turns the input's slowest digit into the output's fastest, and puts
  // the other digits where their bins belong. Of a real input it keeps half the bins, and the last pass
  // stores those beyond the middle as their mirror images.
  //
  // To convolve, the last pass filters its lines where they are, and the others then run in reverse.
  [[nodiscard]] Route by_factors(const Factors& factors) const {
    const bool to_real = task_.in.has<HalfSpectrum>(), filters = task_.filtering.has_value();
    const Task task = to_real ? transposed(task_) : task_;
    const bool real = task.in.real_points;
    const std::size_t count = factors.size();
    const std::int64_t kept = real ? factors[0] / 2 + 1 : factors[0];
    const std::int64_t pitch = real && kept > 32 ? round_up(kept, sector_bytes / target_.real_bytes) : kept;
    const bool in_place = task.in.buffer == task.out.buffer && task.in.offset == task.out.offset;
    const Middle middle = real || in_place || filters || task.out.is_opaque || task.out.type != Stored::native
                              ? in_scratch(task, pitch * product(factors, 1, count))
                              : in_output(task);

    const auto nth = [&](const Task& whole, std::size_t i) {
      const bool first = i == 0, last = i + 1 == count && !filters;
      Task pass = pass_of(whole, middle, first, last);
      // Operations need to know which point of the whole transform they have, where strides alone do not.
      const bool counts_points = first && whole.in.is_opaque;
      const bool counts_bins = last && (real || whole.out.is_opaque);
      for (std::size_t digit = 0; digit < count; ++digit) {
        const std::int64_t bins = product(factors, 0, digit), points = product(factors, digit + 1, count);
        const std::int64_t origin = digit < i ? bins : digit > i && counts_points ? points : 0;
        const std::int64_t between = middle.stride * (digit == 0 ? 1 : bins / factors[0] * pitch);
        (digit == i ? pass.axis : pass.lines.emplace_back()) = Dimension{
            digit == 0 && !first ? kept : factors[digit], first ? whole.axis.in_stride * points : between,
            last ? whole.axis.out_stride * bins : between, origin};
      }
      if (!first) add_twiddle(pass.in, product(factors, 0, i + 1));
      if (real && first) pass.out.add({HalfSpectrum{{}, factors[0], 1}});
      if (real && last) pass.out.find<HalfSpectrum>()->period = factors[0];
      if (counts_points) pass.in.add({Interleave{{}, factors[i], product(factors, 1, count)}});
      if (counts_bins) pass.out.add({Interleave{{}, factors[i], product(factors, 0, i)}});
      if (whole.filtering && i + 1 == count) {
        pass.out = pass.in;
        pass.filtering =
            Filtering{whole.filtering->filter, product(factors, 0, i), whole.filtering->real_length};
      }
      return pass;
    };
    Route route{.passes = {}, .scratch_end = middle.scratch_end};
    for (std::size_t i = 0; i < count && route.clocks < best_.clocks; ++i) {
      route.append(one_pass(to_real ? transposed(nth(task, i)) : nth(task, i), target_));
    }
    if (to_real) std::ranges::reverse(route.passes);
    for (std::size_t i = count - 1; filters && i-- > 0 && route.clocks < best_.clocks;) {
      route.append(one_pass(transposed(nth(transposed(task), i)), target_));
    }
    return route;
  }

  // Bluestein's algorithm: decimation in frequency down to lines of the last factor, which are convolved
  // in one pass, and decimation in time back up. Nothing is reordered.
  [[nodiscard]] Route by_convolution(const Factors& factors) const {
    const std::size_t count = factors.size();
    const std::int64_t length = task_.axis.length;
    const Bluestein sizes{length, product(factors, 0, count), task_.in.stored_points(length),
                          task_.out.stored_points(length)};
    const Middle middle = in_scratch(task_, sizes.padded);
    const auto descent = [&](const Task& task, std::size_t i) {
      const bool convolves = i + 1 == count;
      Task pass = pass_of(task, middle, i == 0, false);
      for (std::size_t digit = 0; digit < count; ++digit) {
        const std::int64_t points = product(factors, digit + 1, count);
        (digit == i ? pass.axis : pass.lines.emplace_back()) = Dimension{
            factors[digit], points * (i == 0 ? task.axis.in_stride : middle.stride), points * middle.stride,
            convolves   ? product(factors, 0, digit)
            : digit > i ? points
                        : 0};
      }
      if (convolves) pass.bluestein = sizes;
      if (!convolves) add_twiddle(pass.out, product(factors, i, count));
      if (i == 0) {
        add_chirp(pass.in, length, chirp_table(length, pass.in.stored_points(length)));
        pass.in.add({Interleave{{}, factors[0], product(factors, 1, count)}});
      }
      return pass;
    };
    Route route{.passes = {}, .scratch_end = middle.scratch_end};
    for (std::size_t i = 0; i < count && route.clocks < best_.clocks; ++i) {
      route.append(one_pass(descent(task_, i), target_));
    }
    for (std::size_t i = count - 1; i-- > 0 && route.clocks < best_.clocks;) {
      route.append(one_pass(transposed(descent(transposed(task_), i)), target_));
    }
    return route;
  }

  const Task& task_;
  std::int64_t scratch_start_;
  const Target& target_;
  Route best_;
};

}  // namespace

void Route::append(const Route& next) {
  passes.insert(passes.end(), next.passes.begin(), next.passes.end());
  clocks += next.clocks;
  scratch_end = std::max(scratch_end, next.scratch_end);
}

Route choose_route(const Task& task, std::int64_t scratch_start, const Target& target) {
  return Router(task, scratch_start, target).choose();
}

}  // namespace anyfft::detail::gpu
