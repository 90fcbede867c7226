// A validated problem in the one form that engines plan from.
#pragma once

#include <anyfft/detail/footprint.hpp>
#include <anyfft/problem.hpp>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

namespace anyfft::detail {

// Strides count reals on both sides, so neighbours in an interleaved complex array are 2 apart.
using Axis = axis;

constexpr bool is_complex(kind kind) { return kind == kind::forward || kind == kind::backward; }
// From reals to bins, or back.
constexpr bool is_real(kind kind) { return kind == kind::real_forward || kind == kind::real_backward; }
constexpr bool is_backward(kind kind) { return kind == kind::backward || kind == kind::real_backward; }

struct Job;

struct Problem {
  anyfft::precision precision = anyfft::precision::f64;
  anyfft::kind kind = anyfft::kind::forward;
  // In the caller's order. Axes of length 1 are gone, but for those of a real-to-real transform, the last
  // axis of a real transform and the only axis of any; those have unit strides.
  std::vector<Axis> axes;
  std::vector<r2r_kind> r2r_kinds;             // One for each axis of a real-to-real transform.
  bool orthonormal = false;                    // For those only: any other transform has it in its scale.
  std::vector<Axis> batch;                     // As merge_axes() leaves them.
  std::int64_t in_offset = 0, out_offset = 0;  // In reals.
  bool split = false;
  bool in_place = false;
  // In place, and writing one row's output may destroy another's input: all input must be read first.
  // Otherwise in place means equal offsets and strides, but for a real axis, which is dense on both sides.
  bool layouts_cross = false;
  // If they cross: along this many leading batch axes, entries keep to their own memory and can go one by
  // one.
  int separate_batch_axes = 0;
  double scale = 1;
  Footprint in_footprint, out_footprint;  // Never dense if elements share an address.
  // Null for a plain transform. With one, all axes are kept, and they and the kind are those of the
  // transforms, not of the arrays: only the steps say what those hold.
  std::shared_ptr<const Job> job;

  [[nodiscard]] bool is_real() const { return detail::is_real(kind); }
  [[nodiscard]] bool is_backward() const { return detail::is_backward(kind); }
  [[nodiscard]] std::size_t real_bytes() const { return precision == precision::f32 ? 4 : 8; }
  // The reals from one entry's prepared filter to the next one's. The batch may have lost leading axes.
  [[nodiscard]] std::int64_t filter_stride(std::size_t batch_axis) const;
};

// Throws anyfft::error, naming the parameter, unless every engine can take the problem.
Problem validated(const problem& request);

// Gives a problem the layout that anyfft::dense() promises.
void lay_out_densely(problem& request, std::span<const std::int64_t> lengths, std::int64_t count);

// Whether one step of `outer` is the whole of `inner`, on both sides.
constexpr bool continues(const Axis& outer, const Axis& inner) {
  return outer.in_stride == inner.length * inner.in_stride &&
         outer.out_stride == inner.length * inner.out_stride;
}

// The same elements with fewer loops: drops axes of length 1, sorts by falling output stride, and joins
// neighbours that continue each other on both sides.
std::vector<Axis> merge_axes(std::vector<Axis> axes);

std::int64_t element_count(const std::vector<Axis>& axes);

}  // namespace anyfft::detail
