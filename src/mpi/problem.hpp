// One rank's problem, validated, in the form that planning takes. Nothing here calls MPI.
#pragma once

#include <anyfft/detail/array_checks.hpp>
#include <anyfft/detail/footprint.hpp>
#include <anyfft/mpi.hpp>

#include "mpi/box.hpp"

namespace anyfft::detail::distributed {

[[noreturn]] inline void refuse(std::string_view parameter, std::string_view reason) {
  throw error(errc::invalid_argument, parameter, reason);
}

constexpr const char* side_name(bool output) { return output ? "out" : "in"; }

// What every rank asks for alike.
struct Transform {
  anyfft::precision precision;
  anyfft::kind kind;
  bool in_place;
  int dimensions;
  Index lengths;
  double scale;
  std::array<r2r_kind, axis_count> r2r_kinds{};
  bool only_moves = false;
  bool is_folded = false;  // The columns and the rows are the two factors of one line.

  [[nodiscard]] int first_axis() const { return axis_count - dimensions; }
  [[nodiscard]] bool is_real() const { return kind == kind::real_forward || kind == kind::real_backward; }
  [[nodiscard]] bool is_backward() const { return kind == kind::backward || kind == kind::real_backward; }
  // Whether the input, or the output, is reals.
  [[nodiscard]] bool has_reals(bool output) const { return holds_reals(kind, output); }
  [[nodiscard]] Bytes element_bytes(bool reals) const {
    return (precision == precision::f32 ? 4 : 8) * (reals ? 1 : 2);
  }
  // Of an element on its way: a complex number, unless both sides are real.
  [[nodiscard]] Bytes bin_bytes() const { return element_bytes(kind == kind::real_to_real); }
  // The global array of reals, or of complex numbers.
  [[nodiscard]] Box array(bool reals) const {
    Box all{{}, lengths};
    if (is_real() && !reals) all.upper[row_axis] = lengths[row_axis] / 2 + 1;
    return all;
  }
  // The axes to transform: the rows, and every other one on which a transform has an effect.
  [[nodiscard]] AxisSet axes() const {
    AxisSet set = 0;
    for (int axis = first_axis(); axis < axis_count && !only_moves; ++axis) {
      if (axis == row_axis || lengths[axis] > 1 || kind == kind::real_to_real) set |= only(axis);
    }
    return set;
  }
};

// One rank's input or output.
struct Side {
  Box box;
  Index strides;            // In elements.
  std::int64_t offset = 0;  // Of the box's first element. Only a folded line has one.

  // The last row is as long as the others.
  [[nodiscard]] std::int64_t elements_to_allocate(AxisSet axes = all_axes) const;
};

struct RankProblem {
  Transform transform;
  Side in, out;

  [[nodiscard]] const Side& side(bool output) const { return output ? out : in; }
  // In place, the larger of the two.
  [[nodiscard]] Bytes array_bytes(bool output) const;
  // `required_scratch` is what every call must bring, or 0.
  [[nodiscard]] ArrayChecks array_checks(Bytes required_scratch) const;
};

// Throws an anyfft::error for whatever one rank can tell by itself.
RankProblem validated(const mpi::problem& problem);
// The same, without the boxes.
Transform validated_transform(const mpi::problem& problem);

// Fills in the strides that the caller left open.
mpi::problem with_strides(mpi::problem given, const RankProblem& problem);

}  // namespace anyfft::detail::distributed
