#include "core/problem.hpp"

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <string>
#include <utility>

#include "core/arguments.hpp"
#include "core/job.hpp"

namespace anyfft::detail {
namespace {

// Axes are numbered through `axes` and on through `batch`.
const axis& axis_at(const problem& request, std::size_t i) {
  return i < request.axes.size() ? request.axes[i] : request.batch[i - request.axes.size()];
}

std::string axis_name(const problem& request, std::size_t i, const std::string& field) {
  const std::size_t rank = request.axes.size();
  return (i < rank ? "axes[" + std::to_string(i) : "batch[" + std::to_string(i - rank)) + "]." + field;
}

void check_lengths(const problem& request) {
  if (request.axes.empty() || request.axes.size() > max_rank) {
    refuse("axes", "the rank is " + std::to_string(request.axes.size()) + ", but must be from 1 to " +
                       std::to_string(max_rank));
  }
  std::int64_t total = 1;
  for (std::size_t i = 0; i < request.axes.size() + request.batch.size(); ++i) {
    const std::int64_t length = axis_at(request, i).length;
    if (length < 1) {
      refuse(axis_name(request, i, "length"), "is " + std::to_string(length) + ", but must be at least 1");
    }
    if (length > max_elements / total) {
      refuse(axis_name(request, i, "length"), "the product of the lengths, in bytes, overflows 64 bits");
    }
    total *= length;
  }
}

// One for each axis, or none if the problem is of another kind.
std::vector<r2r_kind> checked_r2r_kinds(const problem& request) {
  std::vector<r2r_kind> kinds = request.r2r_kinds;
  if (request.kind != kind::real_to_real) {
    if (!kinds.empty()) refuse("r2r_kinds", "is not empty, but the kind is not real_to_real");
    return kinds;
  }
  const std::size_t rank = request.axes.size();
  if (kinds.size() != 1 && kinds.size() != rank) {
    refuse("r2r_kinds", "has " + std::to_string(kinds.size()) +
                            " entries, but a real_to_real problem of rank " + std::to_string(rank) +
                            " needs one for each axis, or one for all");
  }
  if (request.storage == storage::split) refuse("storage", "is split, but both sides are real");
  kinds.resize(rank, r2r_kind{kinds[0]});
  for (std::size_t i = 0; i < rank; ++i) {
    check_enum("r2r_kinds[" + std::to_string(i) + "]", kinds[i], r2r_kind::dst4);
    if (kinds[i] == r2r_kind::dct1 && request.axes[i].length == 1) {
      refuse(axis_name(request, i, "length"), "is 1, but a DCT-I (dct1) needs at least 2 points");
    }
  }
  return kinds;
}

void check_side_lengths(const problem& request) {
  for (const bool output : {false, true}) {
    const auto& lengths = output ? request.out_lengths : request.in_lengths;
    for (std::size_t i = 0; i < lengths.size(); ++i) {
      const std::int64_t points = side_points(request, output, i);
      if (lengths[i] >= 1 && lengths[i] <= points) continue;
      refuse((output ? "out_lengths[" : "in_lengths[") + std::to_string(i) + "]",
             "is " + std::to_string(lengths[i]) + ", but must be from 1 to " + std::to_string(points));
    }
  }
}

bool is_resized(const problem& request, bool output) {
  for (std::size_t i = 0; i < request.axes.size(); ++i) {
    if (side_length(request, output, i) != side_points(request, output, i)) return true;
  }
  return false;
}

// Null if the problem asks for nothing but a transform.
std::shared_ptr<const Job> checked_job(const problem& request) {
  const bool pads = is_resized(request, false), crops = is_resized(request, true);
  if (!pads && !crops && !request.centred && request.load == transfer{} && request.store == transfer{})
    return nullptr;
  check_transfers(request.load, request.store, request.precision);
  const char* const reshaping = pads ? "in_lengths" : crops ? "out_lengths" : "centred";
  if (request.kind == kind::real_to_real && (pads || crops || request.centred))
    refuse(reshaping, "is set, but a real_to_real transform cannot be padded, cropped or centred");
  if (request.storage == storage::split)
    refuse("storage",
           "is split, which cannot be padded, cropped, centred, converted or given to the caller's code");
  if (request.placement == placement::in_place) {
    if (pads || crops) refuse(reshaping, "pads or crops the array, which cannot be done in place");
    if (request.load.type != request.store.type)
      refuse("store.type", "differs from load.type, but in place there is one array");
  }

  Job job{request.load, request.store, holds_reals(request.kind, false), holds_reals(request.kind, true)};
  job.centred = request.centred;
  for (std::size_t i = 0; i < request.axes.size(); ++i) {
    job.pads.push_back({side_length(request, false, i), side_length(request, false, i)});
    job.crops.push_back({side_length(request, true, i), side_length(request, true, i)});
  }
  return std::make_shared<const Job>(std::move(job));
}

// The input or the output of a problem whose lengths have been checked.
Elements side_of(const problem& request, bool output) {
  std::vector<Run> runs;
  for (std::size_t i = 0; i < request.axes.size() + request.batch.size(); ++i) {
    const axis& each = axis_at(request, i);
    runs.push_back({i < request.axes.size() ? side_length(request, output, i) : each.length,
                    output ? each.out_stride : each.in_stride});
  }
  return {std::move(runs), output ? request.out_offset : request.in_offset,
          holds_reals(request.kind, output) || request.storage == storage::split ? 1 : 2,
          output ? "out_offset" : "in_offset", [&request, output](std::size_t i) {
            return axis_name(request, i, output ? "out_stride" : "in_stride");
          }};
}

bool layouts_cross(const Problem& problem, const Elements& in) {
  const auto same = [](const Axis& each) { return each.length == 1 || each.in_stride == each.out_stride; };
  if (problem.in_offset != problem.out_offset || !std::ranges::all_of(problem.batch, same)) return true;
  if (!problem.is_real()) return !std::ranges::all_of(problem.axes, same);
  const Axis& row = problem.axes.back();
  const bool dense_row = problem.is_backward() ? row.in_stride == 2 && row.out_stride == 1
                                               : row.in_stride == 1 && row.out_stride == 2;
  return !dense_row || !std::all_of(problem.axes.begin(), problem.axes.end() - 1, same) ||
         in.overlap() != Overlap::none;
}

int count_separate_batch_axes(const Problem& problem) {
  const auto real_bytes = static_cast<std::int64_t>(problem.real_bytes());
  const Footprint &in = problem.in_footprint, &out = problem.out_footprint;
  std::int64_t span = std::max(in.end, out.end) / real_bytes - std::min(in.begin, out.begin) / real_bytes;
  int count = 0;
  for (const Axis& each : problem.batch) {
    span -= (each.length - 1) * std::abs(each.out_stride);
    if (each.in_stride != each.out_stride || span > std::abs(each.out_stride)) break;
    ++count;
  }
  return count;
}

}  // namespace

Problem validated(const problem& request) {
  check_enum("precision", request.precision, precision::f64);
  check_enum("kind", request.kind, kind::real_to_real);
  check_enum("placement", request.placement, placement::in_place);
  check_enum("storage", request.storage, storage::split);
  check_lengths(request);
  check_side_lengths(request);
  check_scale(request.scale, request.precision);

  Problem result;
  result.precision = request.precision;
  result.kind = request.kind;
  result.split = request.storage == storage::split;
  result.in_place = request.placement == placement::in_place;
  result.r2r_kinds = checked_r2r_kinds(request);
  result.orthonormal = request.orthonormal && request.kind == kind::real_to_real;
  result.scale = request.scale;
  if (request.orthonormal && !result.orthonormal) {
    result.scale /= std::sqrt(static_cast<double>(element_count(request.axes)));
  }
  if (result.split && result.in_place && result.is_real()) {
    refuse("storage",
           "a real transform with split bins has one array on one side and two on the other, so it "
           "cannot be in place");
  }

  result.job = checked_job(request);

  const Elements in = side_of(request, false), out = side_of(request, true);
  out.refuse_overlap();
  result.in_footprint = in.footprint(stored_bytes(request.precision, request.load.type));
  result.out_footprint = footprint(request, true);
  result.in_offset = in.offset_in_reals();
  result.out_offset = out.offset_in_reals();

  const std::size_t rank = request.axes.size();
  for (std::size_t i = 0; i < rank + request.batch.size(); ++i) {
    const Axis each{axis_at(request, i).length, in.stride_in_reals(i), out.stride_in_reals(i)};
    const bool needed = (i < rank && (result.job || result.kind == kind::real_to_real)) ||
                        (i + 1 == rank && (result.is_real() || result.axes.empty()));
    if (each.length > 1 || needed) (i < rank ? result.axes : result.batch).push_back(each);
  }
  result.batch = merge_axes(std::move(result.batch));
  result.layouts_cross = result.in_place && layouts_cross(result, in);
  if (result.layouts_cross && result.job) {
    refuse("placement",
           "is in_place with different layouts on the two sides, which only a plain transform can be");
  }
  if (result.layouts_cross) result.separate_batch_axes = count_separate_batch_axes(result);
  return result;
}

std::vector<Axis> merge_axes(std::vector<Axis> axes) {
  std::erase_if(axes, [](const Axis& each) { return each.length == 1; });
  std::ranges::sort(axes, std::greater{}, [](const Axis& each) { return std::abs(each.out_stride); });
  if (axes.empty()) return axes;
  auto outer = axes.begin();
  for (const Axis& inner : std::span(axes).subspan(1)) {
    if (continues(*outer, inner)) {
      *outer = {outer->length * inner.length, inner.in_stride, inner.out_stride};
    } else {
      *++outer = inner;
    }
  }
  axes.erase(outer + 1, axes.end());
  return axes;
}

std::int64_t element_count(const std::vector<Axis>& axes) {
  std::int64_t count = 1;
  for (const Axis& each : axes) count *= each.length;
  return count;
}

void lay_out_densely(problem& request, std::span<const std::int64_t> lengths, std::int64_t count) {
  request.axes.clear();
  request.batch.clear();
  for (const std::int64_t length : lengths) request.axes.push_back({length});
  check_lengths(request);
  check_side_lengths(request);
  if (const std::int64_t most = max_elements / element_count(request.axes); count < 1 || count > most) {
    refuse("count", "is " + std::to_string(count) + ", but must be from 1 to " + std::to_string(most));
  }

  const std::size_t last = lengths.size() - 1;
  const auto size_along = [&](std::size_t i, bool output) {
    const bool padded = i == last && request.placement == placement::in_place && is_real(request.kind) &&
                        holds_reals(request.kind, output);
    return padded ? 2 * (lengths[i] / 2 + 1) : side_length(request, output, i);
  };
  std::int64_t in_size = 1, out_size = 1;
  for (std::size_t i = last + 1; i-- > 0;) {
    request.axes[i] = {lengths[i], in_size, out_size};
    in_size *= size_along(i, false);
    out_size *= size_along(i, true);
  }
  if (count != 1) request.batch = {{count, in_size, out_size}};
}

}  // namespace anyfft::detail
