#include "mpi/request.hpp"

#include <bit>
#include <string>

namespace anyfft {
namespace detail::distributed {
namespace {

using std::to_string;

const char* side_name(bool output) { return output ? "out" : "in"; }

// The axis that an entry of a box stands for.
int axis_of(std::size_t entry, std::size_t entries, int dimensions) {
  const int from_end = static_cast<int>(entries - entry);
  return from_end > dimensions ? batch_axis : axis_count - from_end;
}

Box validated_box(const Transform& transform, const mpi::box& given, bool output) {
  const std::string name = side_name(output);
  const std::size_t entries = given.lower.size(), dimensions = transform.dimensions;
  if (entries != dimensions && entries != dimensions + 1) {
    refuse(name + ".lower", "has " + to_string(entries) + " entries, but must have " + to_string(dimensions) +
                                ", or one more for the batch");
  }
  if (given.upper.size() != entries) refuse(name + ".upper", "must have as many entries as lower");
  if (!given.strides.empty() && given.strides.size() != entries)
    refuse(name + ".strides", "must be empty, or have as many entries as lower");

  Box box = transform.array(transform.has_reals(output));
  for (std::size_t entry = 0; entry < entries; ++entry) {
    const int axis = axis_of(entry, entries, transform.dimensions);
    const std::int64_t lower = given.lower[entry], upper = given.upper[entry];
    if (lower < 0 || lower > upper || upper > box.upper[axis]) {
      refuse(name, "entry " + to_string(entry) + " runs from " + to_string(lower) + " to " +
                       to_string(upper) + ", which is not a range within 0 to " + to_string(box.upper[axis]));
    }
    box.lower[axis] = lower;
    box.upper[axis] = upper;
  }
  return box;
}

// The native API knows when a layout overlaps itself or overflows.
void check_strides(const std::string& name, const Side& side) {
  anyfft::problem layout;
  for (int axis = 0; axis < axis_count; ++axis)
    layout.axes.push_back({side.box.extent(axis), 0, side.strides[axis]});
  try {
    validate(layout);
  } catch (const error&) {
    refuse(name, "give two elements the same address, or one an address beyond 64 bits");
  }
}

Side validated_side(const Transform& transform, const mpi::box& given, bool output) {
  Side side{validated_box(transform, given, output), {}};
  const std::int64_t row = side.box.extent(row_axis);
  const bool padded = transform.has_reals(output) && transform.in_place && row == transform.lengths[row_axis];
  std::int64_t stride = 1;
  for (int axis = row_axis; axis >= 0; --axis) {
    side.strides[axis] = stride;
    stride *= axis == row_axis && padded ? row / 2 * 2 + 2 : std::max<std::int64_t>(side.box.extent(axis), 1);
  }
  if (given.strides.empty() || side.box.size() == 0) return side;

  constexpr std::int64_t max_footprint = std::int64_t{1} << 58;  // In bytes it fits 63 bits.
  const std::string name = side_name(output) + std::string(".strides");
  side.strides = {};
  for (std::size_t entry = 0; entry < given.strides.size(); ++entry) {
    const int axis = axis_of(entry, given.strides.size(), transform.dimensions);
    side.strides[axis] = given.strides[entry];
    if (side.strides[axis] < 1 || side.strides[axis] > max_footprint / side.box.extent(axis)) {
      refuse(name, "entry " + to_string(entry) + " is " + to_string(side.strides[axis]) +
                       ", but must be positive and keep addresses within 64 bits");
    }
  }
  if (side.strides[batch_axis] == 0) side.strides[batch_axis] = side.footprint(~only(batch_axis));
  check_strides(name, side);
  if (side.footprint() > max_footprint) refuse(name, "take an address beyond 64 bits");
  return side;
}

Distribution checked_tiling(const Transform& transform, bool output, std::span<const BoxPair> boxes,
                            int rank) {
  Distribution distribution;
  const std::int64_t total = transform.array(transform.has_reals(output)).size();
  std::int64_t covered = 0;
  for (int other = 0; other < std::ssize(boxes); ++other) {
    const Box& box = boxes[other][output ? 1 : 0];
    if (box.size() == 0) continue;
    if (other != rank && intersection(box, boxes[rank][output ? 1 : 0]).size() != 0)
      refuse(side_name(output),
             "the boxes of ranks " + to_string(rank) + " and " + to_string(other) + " overlap");
    covered = std::min(covered + box.size(), total + 1);
    distribution.push_back({other, box});
  }
  if (covered != total) {
    refuse(side_name(output), covered > total ? "the boxes overlap: they have more elements than the array"
                                              : "the boxes leave a hole: they have " + to_string(covered) +
                                                    " of the array's " + to_string(total) + " elements");
  }
  return distribution;
}

}  // namespace

std::string Transform::name_of(AxisSet axes) const {
  std::string text = axes == 0 ? "" : std::has_single_bit(axes) ? "axis" : "axes";
  for (int axis = 1; axis < axis_count; ++axis) {
    if (has(axes, axis)) text += " " + to_string(axis - axis_count + dimensions);
  }
  return text;
}

std::int64_t Side::footprint(AxisSet axes) const {
  if (box.size() == 0) return 0;
  std::int64_t reach = 1, padded = 0;
  for (int axis = 0; axis < axis_count; ++axis) {
    if (!has(axes, axis)) continue;
    reach += (box.extent(axis) - 1) * strides[axis];
    padded = std::max(padded, box.extent(axis) * strides[axis]);
  }
  return std::max(reach, padded);
}

Bytes Request::array_bytes(bool output) const {
  const auto bytes = [&](bool which) {
    return (which ? out : in).footprint() * transform.element_bytes(transform.has_reals(which));
  };
  return transform.in_place ? std::max(bytes(false), bytes(true)) : bytes(output);
}

void Request::check_arrays(const void* in_array, const void* out_array,
                           std::string_view placement_name) const {
  const auto from = reinterpret_cast<std::uintptr_t>(in_array),
             to = reinterpret_cast<std::uintptr_t>(out_array);
  for (const bool output : {false, true}) {
    const std::uintptr_t address = output ? to : from;
    if (address == 0 && array_bytes(output) != 0) refuse(side_name(output), "is a null pointer");
    if (address % transform.element_bytes(true) != 0)
      refuse(side_name(output), "is not aligned to the size of one real");
  }
  if (transform.in_place) {
    if (from != to) refuse(placement_name, "is in place, but the call has two different arrays");
    return;
  }
  if (in.box.size() == 0 || out.box.size() == 0) return;
  // Strided arrays may weave through each other, so for them only a common first element is an error.
  const bool dense = in.footprint() == in.box.size() && out.footprint() == out.box.size();
  const auto gap = static_cast<Bytes>(from - to);
  if (dense ? gap < array_bytes(true) && gap > -array_bytes(false) : gap == 0)
    refuse(placement_name, "is out of place, but the input and the output share memory");
}

Transform validated_transform(const mpi::problem& problem) {
  const std::size_t dimensions = problem.lengths.size();
  if (dimensions != 2 && dimensions != 3) {
    throw error(dimensions == 0 ? errc::invalid_argument : errc::unsupported, "lengths",
                "has " + to_string(dimensions) + " entries, but a distributed transform has 2 or 3");
  }
  try {
    anyfft::problem whole =
        dense(problem.precision, problem.kind, problem.lengths, problem.count, problem.placement);
    whole.scale = problem.scale;
    validate(whole);
  } catch (const error& failure) {
    if (failure.parameter().find('[') == std::string_view::npos) throw;
    refuse("lengths", failure.reason());
  }
  Index lengths{problem.count, 1};
  std::ranges::copy(problem.lengths, lengths.end() - dimensions);
  return {
      problem.precision, problem.kind, problem.placement == placement::in_place, static_cast<int>(dimensions),
      lengths,           problem.scale};
}

mpi::box slab(const Transform& transform, bool reals, int dimension, int rank, int ranks) {
  const Index shape = transform.array(reals).upper;
  std::vector<int> grid(transform.dimensions, 1);
  grid[dimension] = ranks;
  return mpi::block({shape.end() - transform.dimensions, shape.end()}, grid, rank);
}

Request validated(const mpi::problem& problem) {
  const Transform transform = validated_transform(problem);
  return {transform, validated_side(transform, problem.in, false),
          validated_side(transform, problem.out, true)};
}

mpi::problem with_strides(mpi::problem problem, const Request& request) {
  for (const auto& [box, side] : {std::pair{&problem.in, &request.in}, {&problem.out, &request.out}}) {
    const std::size_t entries = box->lower.size();
    for (std::size_t entry = box->strides.size(); entry < entries; ++entry)
      box->strides.push_back(side->strides[axis_of(entry, entries, request.transform.dimensions)]);
  }
  return problem;
}

Task checked_task(const Request& request, std::span<const BoxPair> boxes, int rank) {
  Task task{request, rank, static_cast<int>(boxes.size()), {}, {}};
  task.in = checked_tiling(request.transform, false, boxes, rank);
  task.out = checked_tiling(request.transform, true, boxes, rank);
  return task;
}

}  // namespace detail::distributed

mpi::box mpi::block(const std::vector<std::int64_t>& shape, const std::vector<int>& grid, int rank) {
  using namespace detail::distributed;
  if (grid.size() != shape.size()) refuse("grid", "must have as many entries as shape");
  if (rank < 0) refuse("rank", "is " + std::to_string(rank) + ", but must be at least 0");
  box result{shape, shape};
  for (std::size_t axis = shape.size(); axis-- > 0; rank /= grid[axis]) {
    if (shape[axis] < 1) refuse("shape", "every entry must be at least 1");
    if (grid[axis] < 1) refuse("grid", "every entry must be at least 1");
    result.lower[axis] = cut(shape[axis], grid[axis], rank % grid[axis]);
    result.upper[axis] = cut(shape[axis], grid[axis], rank % grid[axis] + 1);
  }
  return rank == 0 ? result : box{shape, shape};
}

}  // namespace anyfft
