// What a problem is lowered to, and all that an engine needs to know of it.
//
// A step works on every line along one dimension of an array. It reads the line's elements, which are
// counted by their position; its loads turn them into the points of a transform; and its stores turn the
// transform's points into the elements that it writes.
#pragma once

#include <anyfft/problem.hpp>
#include <complex>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>
#include <variant>
#include <vector>

namespace anyfft::detail {

enum class Buffer { in, out, scratch };

enum class Format {
  real,
  interleaved,  // Complex, each imaginary part right after its real part.
  split,        // Complex, with a pointer for each part.
};

// An array as a step reads or writes it. It starts at the buffer's element with every index 0, and its
// strides count reals.
struct View {
  Buffer buffer = Buffer::in;
  Format format = Format::interleaved;
  std::vector<std::int64_t> strides{};  // For each dimension: the problem's axes, then its batch axes.

  bool operator==(const View&) const = default;
};

enum class Part { real, imag };

// Pairs one part of `count` neighbouring points with reals of a line that are evenly spaced.
struct Segment {
  Part part = Part::real;
  std::int64_t first_point = 0, count = 0;
  std::int64_t first_position = 0, position_step = 1;
  double factor = 1;  // Multiplies each real on its way.
};

// Makes the points from a line of reals. No two segments fill the same part of a point, and a part that none
// fills is 0. So it permutes, mirrors, pads and packs.
struct Gather {
  static constexpr std::string_view name = "gather";
  std::vector<Segment> segments;
};

// Makes a line of reals from the points. Exactly one segment writes each position, and a part that none reads
// is dropped.
struct Scatter {
  static constexpr std::string_view name = "scatter";
  std::vector<Segment> segments;
};

// Multiplies complex point p by factor * exp(-2 pi i (first_power + p * power_step) / order).
struct Multiply {
  static constexpr std::string_view name = "multiply";
  std::complex<double> factor = 1;
  std::int64_t order = 1, first_power = 0, power_step = 0;
};

// Loads and stores apply in the order of their list. A Gather is always first, and a Scatter last.
// Each has a `name`, for recipes.
using Load = std::variant<Gather, Multiply>;
using Store = std::variant<Multiply, Scatter>;

struct Transform {
  anyfft::kind kind = anyfft::kind::forward;  // Never real_to_real.
  std::size_t dimension = 0;
  std::int64_t length = 1;

  [[nodiscard]] std::int64_t in_points() const {
    return kind == kind::real_backward ? length / 2 + 1 : length;
  }
  [[nodiscard]] std::int64_t out_points() const {
    return kind == kind::real_forward ? length / 2 + 1 : length;
  }
};

// With no loads, element p of a line is point p, and likewise with no stores. `from` and `to` may be the same
// memory, so all of a line is read before any of it is written. Lines are independent of each other.
struct Step {
  View from, to;
  // Of each dimension. Along the transform's own it is the problem's length, although a side that holds half
  // the bins has fewer elements.
  std::vector<std::int64_t> lengths;
  std::optional<Transform> transform{};  // With none, the step copies.
  std::vector<Load> loads{};
  std::vector<Store> stores{};
};

// The first `points` factors of a Multiply, each rounded once.
template <class Real>
void fill_table(const Multiply& multiply, std::int64_t points, std::complex<Real>* table);

}  // namespace anyfft::detail
