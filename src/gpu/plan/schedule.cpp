#include "gpu/plan/schedule.hpp"

#include <algorithm>
#include <anyfft/error.hpp>
#include <cmath>
#include <cstdlib>
#include <limits>
#include <span>
#include <utility>

#include "core/factors.hpp"
#include "gpu/plan/route.hpp"

namespace anyfft::detail::gpu {
namespace {

// Measured on an H200: launching takes longer than smaller chunks do, and larger ones leave the cache.
constexpr std::int64_t chunks_in_l2 = 7;

// What it costs a slow host to launch a kernel. Chunks that are quicker than this leave the device waiting.
constexpr std::int64_t host_launch_clocks = 8500;

// 16 TB of floats. It keeps the planner's products far from overflow.
constexpr std::int64_t most_elements = std::int64_t{1} << 42;

// An array with a stride for each of the problem's axes, and after them for each batch axis.
struct View {
  End end;
  std::vector<std::int64_t> strides;
};

// The routes for all the axes of one chunk.
class ChunkPlanner {
 public:
  ChunkPlanner(const Problem& problem, const std::vector<Dimension>& batch, const Target& target)
      : problem_(problem), target_(target), rank_(problem.axes.size()) {
    for (const Axis& each : problem.axes)
      dimensions_.push_back({each.length, each.in_stride, each.out_stride});
    dimensions_.insert(dimensions_.end(), batch.begin(), batch.end());
    if (problem.is_real()) dimensions_[rank_ - 1].length = problem.axes.back().length / 2 + 1;
  }

  Route plan() && {
    const Format complex = problem_.split ? Format::parts : Format::pairs;
    View in = view(problem_.in_place && !problem_.layouts_cross ? Buffer::out : Buffer::in,
                   problem_.kind == kind::real_forward ? Format::real : complex, &Dimension::in_stride);
    const View out = view(Buffer::out, problem_.kind == kind::real_backward ? Format::real : complex,
                          &Dimension::out_stride);
    if (problem_.layouts_cross) in = copy_to_scratch(in);

    if (!problem_.is_real()) {
      add_complex_axes(rank_, in, out);
    } else if (problem_.kind == kind::real_forward) {
      add(real_task(in, out), route(real_task(in, out)), rank_ == 1);
      add_complex_axes(rank_ - 1, out, out);
    } else {
      // The caller's input is preserved, so the other axes need somewhere else to go.
      const View bins = rank_ > 1 && in.end.buffer == Buffer::in ? allocate(dimensions_, Format::pairs) : in;
      add_complex_axes(rank_ - 1, in, bins);
      add(real_task(bins, out), route(real_task(bins, out)), true);
    }
    if (late_scale(problem_) != 1) {
      Task rescaling = copy_task(out, out);
      rescaling.rescales = true;
      route_.append(route(rescaling));
    }
    route_.scratch_end = std::max(route_.scratch_end, scratch_used_);
    return std::move(route_);
  }

 private:
  [[nodiscard]] View view(Buffer buffer, Format format, std::int64_t Dimension::* stride) const {
    View result{{.buffer = buffer, .side = {.format = format}}, {}};
    for (const Dimension& each : dimensions_) result.strides.push_back(each.*stride);
    return result;
  }

  View allocate(const std::vector<Dimension>& dimensions, Format format) {
    const Packing packing = pack(dimensions, &Dimension::out_stride, format == Format::real ? 1 : 2);
    return {{Buffer::scratch, std::exchange(scratch_used_, scratch_used_ + packing.size), {.format = format}},
            packing.strides};
  }

  // With no axis given, it only copies.
  [[nodiscard]] Task task(const View& from, const View& to, std::size_t axis,
                          std::size_t rows = SIZE_MAX) const {
    Task result{.in = from.end, .out = to.end};
    for (std::size_t i = 0; i < dimensions_.size(); ++i) {
      (i == axis   ? result.axis
       : i == rows ? result.rows
                   : result.lines.emplace_back()) =
          Dimension{dimensions_[i].length, from.strides[i], to.strides[i], 0, dimensions_[i].chunked};
    }
    return result;
  }

  [[nodiscard]] Task real_task(const View& from, const View& to) const {
    Task result = task(from, to, rank_ - 1);
    result.axis.length = problem_.axes.back().length;
    (problem_.is_backward() ? result.in : result.out).side.bins_of = result.axis.length;
    return result;
  }

  [[nodiscard]] Task copy_task(const View& from, const View& to) const {
    Task result = task(from, to, SIZE_MAX);
    if (from.end.side.format == Format::real) result.lines[rank_ - 1].length = problem_.axes.back().length;
    return result;
  }

  View copy_to_scratch(const View& in) {
    const bool real = in.end.side.format == Format::real;
    std::vector<Dimension> stored = dimensions_;
    if (real) stored[rank_ - 1].length = problem_.axes.back().length;
    View copy = allocate(stored, real ? Format::real : Format::pairs);
    route_.append(route(copy_task(in, copy)));
    return copy;
  }

  // The first `count` axes, from the fastest on. Two neighbours share a pass if that is quicker.
  void add_complex_axes(std::size_t count, View from, const View& to) {
    std::vector<std::size_t> order(count);
    for (std::size_t i = 0; i < count; ++i) order[i] = i;
    std::ranges::sort(order, {}, [&](std::size_t i) { return std::abs(to.strides[i]); });
    for (std::size_t i = 0; i < count; ++i, from = to) {
      Task next = task(from, to, order[i]);
      Route best = route(next);
      if (i + 1 < count) {
        Task plane = task(from, to, order[i], order[i + 1]);
        Route together = route(plane);
        if (together.clocks < impossible &&
            together.clocks < best.clocks + route(task(to, to, order[i + 1])).clocks) {
          next = std::move(plane);
          best = std::move(together);
          ++i;
        }
      }
      add(next, best, i + 1 == count && problem_.kind != kind::real_backward);
    }
  }

  // With the bins in scratch already, a long axis is done in two halves, which keeps the total below twice
  // the transform.
  void add(Task task, const Route& whole, bool closes) {
    const bool opens = !std::exchange(opened_, true);
    const auto append = [&](Route part) {
      part.legs.front().task.opens = opens;
      part.legs.back().task.closes = closes;
      route_.append(part);
    };
    const auto others = std::span(task.lines).first(rank_ - (task.rows.length > 1 ? 2 : 1));
    const auto cut = std::ranges::max_element(others, {}, &Dimension::length);
    if (scratch_used_ == 0 || whole.scratch_end * target_.real_bytes <= target_.limits.scratch_bytes ||
        cut == others.end() || cut->length == 1) {
      append(whole);
      return;
    }
    const std::int64_t length = std::exchange(cut->length, cut->length / 2);
    append(route(task));
    task.in.offset += cut->length * cut->in_stride;
    task.out.offset += cut->length * cut->out_stride;
    cut->length = length - cut->length;
    append(route(task));
  }

  [[nodiscard]] Route route(const Task& task) const { return choose_route(task, scratch_used_, target_); }

  const Problem& problem_;
  const Target& target_;
  std::size_t rank_;
  std::vector<Dimension> dimensions_;  // As on the complex side.
  std::int64_t scratch_used_ = 0;
  bool opened_ = false;
  Route route_;
};

// One transform's bytes, on its complex side.
std::int64_t transform_bytes(const Problem& problem) {
  const std::int64_t row = problem.axes.back().length;
  return element_count(problem.axes) / row * (problem.is_real() ? row / 2 + 1 : row) * 2 *
         static_cast<std::int64_t>(problem.real_bytes());
}

// Whether neighbouring transforms are closer in memory than one transform's points are.
bool is_interleaved(const Problem& problem) {
  const auto closest = [](const std::vector<Axis>& axes, std::int64_t Axis::* stride) {
    std::int64_t least = INT64_MAX;
    for (const Axis& each : axes) least = std::min(least, std::abs(each.*stride));
    return least;
  };
  return closest(problem.batch, &Axis::in_stride) < closest(problem.axes, &Axis::in_stride) ||
         closest(problem.batch, &Axis::out_stride) < closest(problem.axes, &Axis::out_stride);
}

// Interleaved transforms are taken this many at a time, so that a chunk reaches memory in whole runs.
constexpr std::int64_t interleaved_group = 32;

// Cuts the batch into chunks of at most `most` transforms, and routes one of them.
Route route_chunk(const Problem& problem, const Limits& limits, std::int64_t most, int lanes,
                  Schedule& schedule) {
  std::vector<Dimension> batch;
  schedule = {};
  schedule.outer = problem.batch;
  for (; !schedule.outer.empty() && schedule.outer.back().length <= most; schedule.outer.pop_back()) {
    const Axis& whole = schedule.outer.back();
    batch.push_back({whole.length, whole.in_stride, whole.out_stride});
    most /= whole.length;
  }
  if (!schedule.outer.empty()) {
    const Axis& cut = schedule.chunked = schedule.outer.back();
    schedule.outer.pop_back();
    const std::int64_t unit = most >= interleaved_group && is_interleaved(problem) ? interleaved_group : 1;
    schedule.chunk = most / unit * unit;
    batch.push_back({schedule.chunk, cut.in_stride, cut.out_stride, 0, true});
  }
  return ChunkPlanner(problem, batch, {limits, static_cast<int>(problem.real_bytes()), lanes}).plan();
}

}  // namespace

double late_scale(const Problem& problem) {
  constexpr double least = std::numeric_limits<float>::min();
  const bool below = problem.scale != 0 && std::abs(problem.scale) < least;
  return below && problem.precision == precision::f32 ? least : 1;
}

Schedule plan(const Problem& problem, const Limits& limits) {
  if (problem.kind == kind::real_to_real) throw error(errc::unsupported, "kind", "is real_to_real");
  const std::int64_t transforms = element_count(problem.batch);
  const auto real_bytes = static_cast<std::int64_t>(problem.real_bytes());
  if (element_count(problem.axes) * transforms > most_elements) {
    throw error(errc::out_of_memory, "axes", "the data is larger than any device's memory");
  }
  Schedule schedule;
  std::int64_t most = transforms;
  int lanes = 1;
  Route route = route_chunk(problem, limits, most, lanes, schedule);

  if (route.legs.size() > 1) {
    const std::int64_t footprint =
        std::max(transform_bytes(problem), route.scratch_end * real_bytes / transforms);
    const std::int64_t in_cache = limits.l2_bytes / chunks_in_l2 / footprint;
    if (!problem.layouts_cross && in_cache >= (is_interleaved(problem) ? interleaved_group : 1) &&
        transforms >= 4 * in_cache &&
        route.clocks > static_cast<double>(host_launch_clocks * std::ssize(route.legs) *
                                           ceil_div(transforms, in_cache))) {
      Schedule cached;
      if (Route small = route_chunk(problem, limits, in_cache, max_lanes, cached); small.legs.size() > 1) {
        schedule = std::move(cached);
        route = std::move(small);
        most = in_cache;
        lanes = max_lanes;
      }
    }
    const std::int64_t room = (limits.scratch_bytes - std::int64_t{scratch_alignment_bytes}) / real_bytes;
    // Transforms that write over each other's input must be read together.
    const auto separate = problem.layouts_cross ? problem.separate_batch_axes : std::ssize(problem.batch);
    const std::int64_t least = element_count({problem.batch.begin() + separate, problem.batch.end()});
    while (route.scratch_end * lanes > room && most * lanes > least) {
      if (most == 1) lanes = 1;
      most = std::max(least, room / lanes / ceil_div(route.scratch_end, most));
      route = route_chunk(problem, limits, most, lanes, schedule);
    }
  }

  const Target target{limits, static_cast<int>(real_bytes)};
  for (Leg& leg : route.legs) schedule.passes.push_back(make_pass(std::move(leg.task), leg.tiling, target));
  schedule.lanes = lanes;
  schedule.lane_scratch = route.scratch_end;
  schedule.scratch_bytes =
      route.scratch_end == 0 ? 0 : route.scratch_end * lanes * real_bytes + scratch_alignment_bytes;
  return schedule;
}

std::string describe(const Schedule& schedule) {
  std::string text;
  for (const Pass& pass : schedule.passes) text += (text.empty() ? "" : ", ") + describe(pass);
  if (schedule.chunked.length == 1) return text;
  return text + "; in chunks of " + std::to_string(schedule.chunk) +
         (schedule.lanes > 1 ? ", " + std::to_string(schedule.lanes) + " at a time" : "");
}

}  // namespace anyfft::detail::gpu
