#include "core/problem.hpp"

#include <algorithm>
#include <anyfft/error.hpp>
#include <cmath>
#include <cstdlib>
#include <limits>
#include <string>

#include "core/overlap.hpp"

namespace anyfft::detail {
namespace {

// So that an index or a count, in bytes of complex double, fits a signed 64-bit integer.
constexpr std::int64_t max_elements = (std::int64_t{1} << 59) - 1;

[[noreturn]] void refuse(const std::string& parameter, const std::string& reason) {
  throw error(errc::invalid_argument, parameter, reason);
}

// Axes are numbered through `axes` and on through `batch`.
const axis& axis_at(const problem& request, std::size_t i) {
  return i < request.axes.size() ? request.axes[i] : request.batch[i - request.axes.size()];
}

std::string axis_name(const problem& request, std::size_t i, const std::string& field) {
  const std::size_t rank = request.axes.size();
  return (i < rank ? "axes[" + std::to_string(i) : "batch[" + std::to_string(i - rank)) + "]." + field;
}

template <class Enum>
void check_enum(const std::string& parameter, Enum value, Enum last) {
  if (value < Enum{} || value > last) {
    refuse(parameter, std::to_string(static_cast<int>(value)) + " is not one of its named values");
  }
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

// The input or the output of a problem whose lengths have been checked.
class Side {
 public:
  Side(const problem& request, bool output)
      : request_(request),
        name_(output ? "out" : "in"),
        offset_(output ? request.out_offset : request.in_offset) {
    const bool real = holds_reals(request.kind, output), halved = holds_half(request.kind, output);
    unit_ = real || request.storage == storage::split ? 1 : 2;
    for (std::size_t i = 0; i < request.axes.size() + request.batch.size(); ++i) {
      const axis& each = axis_at(request, i);
      const std::int64_t length = halved && i + 1 == request.axes.size() ? each.length / 2 + 1 : each.length;
      runs_.push_back({length, length == 1 ? 1 : output ? each.out_stride : each.in_stride});
    }
  }

  void refuse_overflow() const {
    constexpr const char* overflow = "takes an index, in bytes, beyond 64 bits";
    constexpr std::int64_t max_index = max_elements - 1;  // The end of the last element must fit too.
    if (offset_ < -max_index || offset_ > max_index) refuse(name_ + "_offset", overflow);
    std::int64_t first = offset_, last = offset_;
    for (std::size_t i = 0; i < runs_.size(); ++i) {
      const auto [length, stride] = runs_[i];
      if (length == 1) continue;
      const std::int64_t room = max_index - std::max({last, -first, last - first});
      if (stride > room / (length - 1) || stride < -room / (length - 1)) refuse(stride_name(i), overflow);
      (stride < 0 ? first : last) += (length - 1) * stride;
    }
  }

  [[nodiscard]] Overlap overlap() const { return find_overlap(runs_); }

  // Blames the first axis that collides with those before it.
  void refuse_overlap() const {
    if (overlap() == Overlap::none) return;
    std::vector<Run> so_far;
    for (const Run& run : runs_) {
      so_far.push_back(run);
      const Overlap result = find_overlap(so_far);
      if (result == Overlap::none) continue;
      refuse(stride_name(so_far.size() - 1),
             "is " + std::to_string(run.stride) +
                 (result == Overlap::found
                      ? ", which makes the output overlap itself: two elements share an address"
                      : ", which weaves through the other axes too finely to rule out overlap"));
    }
  }

  [[nodiscard]] std::int64_t offset_in_reals() const { return offset_ * unit_; }
  [[nodiscard]] std::int64_t stride_in_reals(std::size_t i) const { return runs_[i].stride * unit_; }

 private:
  [[nodiscard]] std::string stride_name(std::size_t i) const {
    return axis_name(request_, i, name_ + "_stride");
  }

  const problem& request_;
  std::string name_;
  std::int64_t offset_;
  std::int64_t unit_;
  std::vector<Run> runs_;
};

bool layouts_cross(const Problem& problem, const Side& in) {
  const auto same = [](const Axis& each) { return each.in_stride == each.out_stride; };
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
  const bool single = request.precision == precision::f32;
  if (!(std::abs(request.scale) <=
        (single ? std::numeric_limits<float>::max() : std::numeric_limits<double>::max()))) {
    refuse("scale", "must be finite in the transform's precision");
  }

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

  const Side in(request, false), out(request, true);
  in.refuse_overflow();
  out.refuse_overflow();
  out.refuse_overlap();
  result.in_footprint = footprint(request, false);
  result.out_footprint = footprint(request, true);
  if (result.in_footprint.dense) result.in_footprint.dense = in.overlap() == Overlap::none;
  result.in_offset = in.offset_in_reals();
  result.out_offset = out.offset_in_reals();

  const std::size_t rank = request.axes.size();
  for (std::size_t i = 0; i < rank + request.batch.size(); ++i) {
    const Axis each{axis_at(request, i).length, in.stride_in_reals(i), out.stride_in_reals(i)};
    const bool needed =
        i < result.r2r_kinds.size() || (i + 1 == rank && (result.is_real() || result.axes.empty()));
    if (each.length > 1 || needed) (i < rank ? result.axes : result.batch).push_back(each);
  }
  result.batch = merge_axes(std::move(result.batch));
  result.layouts_cross = result.in_place && layouts_cross(result, in);
  if (result.layouts_cross) result.separate_batch_axes = count_separate_batch_axes(result);
  return result;
}

std::vector<Axis> merge_axes(std::vector<Axis> axes) {
  std::erase_if(axes, [](const Axis& each) { return each.length == 1; });
  std::ranges::sort(axes, std::greater{}, [](const Axis& each) { return std::abs(each.out_stride); });
  if (axes.empty()) return axes;
  auto outer = axes.begin();
  for (const Axis& inner : std::span(axes).subspan(1)) {
    if (outer->in_stride == inner.length * inner.in_stride &&
        outer->out_stride == inner.length * inner.out_stride) {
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
  if (const std::int64_t most = max_elements / element_count(request.axes); count < 1 || count > most) {
    refuse("count", "is " + std::to_string(count) + ", but must be from 1 to " + std::to_string(most));
  }

  const auto row_size = [&](bool output) {
    const std::int64_t bins = lengths.back() / 2 + 1;
    if (holds_half(request.kind, output)) return bins;
    return is_real(request.kind) && request.placement == placement::in_place ? 2 * bins : lengths.back();
  };
  std::int64_t in_size = row_size(false), out_size = row_size(true);
  for (auto each = request.axes.rbegin() + 1; each != request.axes.rend(); ++each) {
    *each = {each->length, in_size, out_size};
    in_size *= each->length;
    out_size *= each->length;
  }
  if (count != 1) request.batch = {{count, in_size, out_size}};
}

}  // namespace anyfft::detail
