#include "gpu/plan/schedule.hpp"

#include <algorithm>
#include <anyfft/error.hpp>
#include <cstdlib>
#include <utility>

#include "core/factors.hpp"
#include "core/lowering.hpp"
#include "gpu/plan/steps.hpp"

namespace anyfft::detail::gpu {
namespace {

// Measured on an H200: launching takes longer than smaller chunks do, and larger ones leave the cache.
constexpr std::int64_t chunks_in_l2 = 7;

// What it costs a slow host to launch a kernel. Chunks that are quicker than this leave the device waiting.
constexpr std::int64_t host_launch_clocks = 8500;

// 16 TB of floats. It keeps the planner's products far from overflow.
constexpr std::int64_t most_elements = std::int64_t{1} << 42;

// One transform's bytes, on its larger side.
std::int64_t transform_bytes(const Problem& problem) {
  const std::int64_t row = problem.axes.back().length;
  const std::int64_t element_reals =
      holds_reals(problem.kind, false) && holds_reals(problem.kind, true) ? 1 : 2;
  return element_count(problem.axes) / row * (problem.is_real() ? row / 2 + 1 : row) * element_reals *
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
  Problem chunk = problem;
  chunk.batch.clear();
  schedule = {};
  schedule.outer = problem.batch;
  for (; !schedule.outer.empty() && schedule.outer.back().length <= most; schedule.outer.pop_back()) {
    const Axis& whole = schedule.outer.back();
    chunk.batch.insert(chunk.batch.begin(), whole);
    most /= whole.length;
  }
  const bool is_chunked = !schedule.outer.empty();
  if (is_chunked) {
    const Axis& cut = schedule.chunked = schedule.outer.back();
    schedule.outer.pop_back();
    const std::int64_t unit = most >= interleaved_group && is_interleaved(problem) ? interleaved_group : 1;
    schedule.chunk = most / unit * unit;
    chunk.batch.insert(chunk.batch.begin(), {schedule.chunk, cut.in_stride, cut.out_stride});
  }
  return route_steps(chunk, is_chunked, {limits, static_cast<int>(problem.real_bytes()), lanes});
}

}  // namespace

Schedule plan(const Problem& problem, const Limits& limits) {
  const std::int64_t transforms = element_count(problem.batch);
  const auto real_bytes = static_cast<std::int64_t>(problem.real_bytes());
  if (element_count(problem.axes) * transforms > most_elements) {
    throw error(errc::out_of_memory, "axes", "the data is larger than any device's memory");
  }
  Schedule schedule;
  std::int64_t most = transforms;
  int lanes = 1;
  Route route = route_chunk(problem, limits, most, lanes, schedule);

  if (route.passes.size() > 1) {
    const std::int64_t footprint =
        std::max(transform_bytes(problem), route.scratch_end * real_bytes / transforms);
    // Where the scratch forces chunks anyway, somewhat larger ones still gain.
    const bool must_cut = route.scratch_end * real_bytes > limits.scratch_bytes && problem.job != nullptr;
    const std::int64_t in_cache = std::max<std::int64_t>(
        limits.l2_bytes / chunks_in_l2 / footprint, must_cut && footprint <= limits.l2_bytes / 5 ? 1 : 0);
    if (!problem.layouts_cross && in_cache >= (is_interleaved(problem) ? interleaved_group : 1) &&
        transforms >= 4 * in_cache &&
        route.clocks > static_cast<double>(host_launch_clocks * std::ssize(route.passes) *
                                           ceil_div(transforms, in_cache))) {
      Schedule cached;
      if (Route small = route_chunk(problem, limits, in_cache, max_lanes, cached); small.passes.size() > 1) {
        schedule = std::move(cached);
        route = std::move(small);
        most = in_cache;
        lanes = max_lanes;
      }
    }
    const std::int64_t room = (limits.scratch_bytes - std::int64_t{scratch_alignment_bytes}) / real_bytes;
    // Transforms that write over each other's input must be read together.
    const auto separate = static_cast<std::ptrdiff_t>(divisible_batch_axes(problem));
    const std::int64_t least = element_count({problem.batch.begin() + separate, problem.batch.end()});
    while (route.scratch_end * lanes > room && most * lanes > least) {
      if (most == 1) lanes = 1;
      most = std::max(least, room / lanes / ceil_div(route.scratch_end, most));
      route = route_chunk(problem, limits, most, lanes, schedule);
    }
  }

  const Target target{limits, static_cast<int>(real_bytes)};
  for (TiledTask& each : route.passes)
    schedule.passes.push_back(make_pass(std::move(each.task), each.tiling, target));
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
