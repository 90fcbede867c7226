// A distributed problem, validated, in the form that planning takes. Nothing here calls MPI.
#pragma once

#include <anyfft/mpi.hpp>

#include "mpi/box.hpp"

namespace anyfft::detail::distributed {

[[noreturn]] inline void refuse(std::string_view parameter, std::string_view reason) {
  throw error(errc::invalid_argument, parameter, reason);
}

// What every rank asks for alike.
struct Transform {
  anyfft::precision precision;
  anyfft::kind kind;
  bool in_place;
  int dimensions;
  Index lengths;
  double scale;

  [[nodiscard]] bool is_real() const { return kind == kind::real_forward || kind == kind::real_backward; }
  [[nodiscard]] bool is_backward() const { return kind == kind::backward || kind == kind::real_backward; }
  // Whether the input, or the output, is reals.
  [[nodiscard]] bool has_reals(bool output) const {
    return kind == (output ? kind::real_backward : kind::real_forward);
  }
  [[nodiscard]] Bytes element_bytes(bool reals) const {
    return (precision == precision::f32 ? 4 : 8) * (reals ? 1 : 2);
  }
  [[nodiscard]] anyfft::kind complex_kind() const { return is_backward() ? kind::backward : kind::forward; }
  // The global array of reals, or of complex numbers.
  [[nodiscard]] Box array(bool reals) const {
    Box all{{}, lengths};
    if (is_real() && !reals) all.upper[row_axis] = lengths[row_axis] / 2 + 1;
    return all;
  }
  // The rows, and every other axis that is longer than 1.
  [[nodiscard]] AxisSet axes() const {
    return only(row_axis) | (lengths[1] > 1 ? only(1) : 0) | (lengths[2] > 1 ? only(2) : 0);
  }
  // As the caller counts them: "axes 1 2".
  [[nodiscard]] std::string name_of(AxisSet axes) const;
};

// One rank's input or output.
struct Side {
  Box box;
  Index strides;  // In elements.

  // The elements to allocate: the last row is as long as the others.
  [[nodiscard]] std::int64_t footprint(AxisSet axes = ~0U) const;
};

struct Request {
  Transform transform;
  Side in, out;

  // In place, the larger of the two.
  [[nodiscard]] Bytes array_bytes(bool output) const;
  // Throws unless the pointers suit it. In place they must be equal.
  void check_arrays(const void* in_array, const void* out_array, std::string_view placement_name) const;
};

// All that planning knows: one rank's request, and the boxes of all.
struct Task {
  Request request;
  int rank, ranks;
  Distribution in, out;

  // An even share of the complex side.
  [[nodiscard]] Bytes share_bytes() const {
    return request.transform.array(false).size() / ranks * request.transform.element_bytes(false);
  }
};

// Throws an anyfft::error for whatever one rank can tell by itself.
Request validated(const mpi::problem& problem);
// The same, without the boxes.
Transform validated_transform(const mpi::problem& problem);

// A rank's share when the reals, or the complex numbers, are cut along one of the transform's dimensions.
mpi::box slab(const Transform& transform, bool reals, int dimension, int rank, int ranks);

mpi::problem with_strides(mpi::problem problem, const Request& request);

// The input's and the output's of one rank.
using BoxPair = std::array<Box, 2>;

// Throws if the ranks' boxes do not fill the arrays, or if one of `rank` meets another.
Task checked_task(const Request& request, std::span<const BoxPair> boxes, int rank);

}  // namespace anyfft::detail::distributed
