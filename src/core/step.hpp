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
#include <memory>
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
  // For each dimension: the problem's axes, then its batch axes, and last the blocks, if there are any.
  std::vector<std::int64_t> strides{};
  // Only on the input and the output. The type is that of the reals that the strides count. The caller's code
  // sees each element that is read, after it is converted, and each that is written, before it is.
  anyfft::transfer transfer{};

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

// A line may be cut into blocks, such as the frames of a short-time transform, which are each transformed.
// The step's last dimension counts them. A Pad or a Crop with a `hop` moves that many positions for each
// block, and its view's stride along that dimension is 0. With a hop of 0 it ignores the dimension.

// Point p < count is the element at position first_position + block * hop + p, and the other points are 0.
// The line has `extent` elements. Beyond them are zeros, or its mirror images about its first and last
// element, of which only the nearest are read; then zeros again.
struct Pad {
  static constexpr std::string_view name = "pad";
  std::int64_t extent = 0, count = 0;
  std::int64_t first_position = 0, hop = 0;
  std::int64_t mirrored = 0;  // How many positions beyond each end are mirror images: less than `extent`.
};

// Writes point first_point + j, for j < count, to position block * hop + j, if that is below `extent`.
struct Crop {
  static constexpr std::string_view name = "crop";
  std::int64_t extent = 0, count = 0;
  std::int64_t first_point = 0, hop = 0;
};

// Point p becomes what was point p + by, modulo their number.
struct Rotate {
  static constexpr std::string_view name = "rotate";
  std::int64_t by = 0;  // From 0 to that number.
};

// Multiplies point p, real or complex, by factors[p]. There is one for each point.
struct Window {
  static constexpr std::string_view name = "window";
  std::shared_ptr<const std::vector<double>> factors;
};

// Makes real points of complex ones.
struct Magnitude {
  static constexpr std::string_view name = "magnitude";
  bool squared = false;
};

// Multiplies each complex point by an element of the call's prepared filter, or by its conjugate.
struct Product {
  static constexpr std::string_view name = "product";
  Format format = Format::interleaved;  // Or real.
  std::vector<std::int64_t> strides{};  // In reals, for each dimension. The transform's own counts points.
  bool conjugate = false;
};

// The only load of a step with no transform and no stores, which works along dimension 0 and sums over the
// blocks: its `to` has a stride of 0 for them. With j = p - first_position - block * hop, element p of the
// output is the sum of window[j] * (element j of the block), divided by the sum of window[j]^2. Both sums are
// over the blocks in which j is an index of the window, and the second is never 0.
struct OverlapAdd {
  static constexpr std::string_view name = "overlap-add";
  std::shared_ptr<const std::vector<double>> window;
  std::int64_t first_position = 0, hop = 1;
};

// Loads and stores apply in the order of their list. A Gather or a Pad is always first, and a Scatter or a
// Crop last. Each has a `name`, for recipes.
using Load = std::variant<Gather, Multiply, Pad, Rotate, Window, OverlapAdd>;
using Store = std::variant<Multiply, Scatter, Crop, Rotate, Magnitude, Product>;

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
  // the bins has fewer elements, and a Pad or a Crop says how many its side has.
  std::vector<std::int64_t> lengths;
  std::optional<Transform> transform{};  // With none, the step copies.
  std::vector<Load> loads{};
  std::vector<Store> stores{};
  // With one, the step convolves: its transform, which is forward, then this, then the backward transform. So
  // the stores take the kind and the number of points that the loads make.
  std::optional<Product> product{};
};

// The first `points` factors of a Multiply, each rounded once.
template <class Real>
void fill_table(const Multiply& multiply, std::int64_t points, std::complex<Real>* table);

}  // namespace anyfft::detail
