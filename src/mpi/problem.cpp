#include "mpi/problem.hpp"

#include <string>

#include "mpi/blocks.hpp"

namespace anyfft::detail::distributed {
namespace {

using std::to_string;

// The axis that an entry of a box stands for.
int axis_of(std::size_t entry, std::size_t entries, int dimensions) {
  const int from_end = static_cast<int>(entries - entry);
  return from_end > dimensions ? batch_axis : axis_count - from_end;
}

Box validated_box(const Transform& transform, const mpi::box& given, bool output) {
  const std::string name = side_name(output);
  refuse_bad_block(given, name);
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
  anyfft::problem layout{.axes = {{1}}};
  for (int axis = 0; axis < axis_count; ++axis)
    layout.batch.push_back({side.box.extent(axis), 0, side.strides[axis]});
  try {
    validate(layout);
  } catch (const error&) {
    refuse(name, "give two elements the same address, or one an address beyond 64 bits");
  }
}

Index default_strides(const Transform& transform, Box room, bool output, bool transposed) {
  Order order = row_major;
  const int first = transform.first_axis();
  if (transposed && first != row_axis) std::swap(order[first], order[first + 1]);
  const std::int64_t row = room.extent(row_axis);
  if (transform.is_real() && transform.has_reals(output) && transform.in_place && order.back() == row_axis &&
      row == transform.lengths[row_axis]) {
    room.upper[row_axis] = row / 2 * 2 + 2;
  }
  return dense_strides(room, order);
}

Side validated_side(const Transform& transform, const mpi::problem& problem, bool output) {
  const mpi::box& given = output ? problem.out : problem.in;
  const Box box = validated_box(transform, given, output);
  Side side{box,
            default_strides(transform, box, output, output ? problem.transposed_out : problem.transposed_in)};
  if (given.strides.empty() || side.box.size() == 0) return side;

  constexpr std::int64_t max_elements = std::int64_t{1} << 58;  // In bytes it fits 63 bits.
  const std::string name = side_name(output) + std::string(".strides");
  side.strides = {};
  for (std::size_t entry = 0; entry < given.strides.size(); ++entry) {
    const int axis = axis_of(entry, given.strides.size(), transform.dimensions);
    side.strides[axis] = given.strides[entry];
    if (side.strides[axis] < 1 || side.strides[axis] > max_elements / side.box.extent(axis)) {
      refuse(name, "entry " + to_string(entry) + " is " + to_string(side.strides[axis]) +
                       ", but must be positive and keep addresses within 64 bits");
    }
  }
  if (side.strides[batch_axis] == 0) side.strides[batch_axis] = side.elements_to_allocate(~only(batch_axis));
  check_strides(name, side);
  if (side.elements_to_allocate() > max_elements) refuse(name, "take an address beyond 64 bits");
  return side;
}

// A problem that only moves its data is checked as some transform of the same arrays.
void check_as_a_whole(const mpi::problem& problem) try {
  anyfft::problem whole =
      dense(problem.precision, problem.kind, problem.lengths, problem.count, problem.placement);
  whole.scale = problem.scale;
  whole.r2r_kinds = problem.r2r_kinds;
  if (problem.only_moves && problem.kind == kind::real_to_real) whole.r2r_kinds.assign(1, r2r_kind::r2hc);
  validate(whole);
} catch (const error& failure) {
  const std::string_view parameter = failure.parameter();
  if (!parameter.starts_with("axes") && !parameter.starts_with("batch")) throw;
  refuse("lengths", failure.reason());  // An mpi::problem has neither of those.
}

}  // namespace

std::int64_t Side::elements_to_allocate(AxisSet axes) const {
  if (box.size() == 0) return 0;
  std::int64_t reach = 1, padded = 0;
  for (int axis = 0; axis < axis_count; ++axis) {
    if (!has(axes, axis)) continue;
    reach += (box.extent(axis) - 1) * strides[axis];
    padded = std::max(padded, box.extent(axis) * strides[axis]);
  }
  return std::max(reach, padded);
}

Bytes RankProblem::array_bytes(bool output) const {
  const auto bytes = [&](bool which) {
    return side(which).elements_to_allocate() * transform.element_bytes(transform.has_reals(which));
  };
  return transform.in_place ? std::max(bytes(false), bytes(true)) : bytes(output);
}

ArrayChecks RankProblem::array_checks(Bytes required_scratch) const {
  const auto rule = [&](bool output) {
    const bool dense = side(output).elements_to_allocate() == side(output).box.size();
    return ArrayRule(transform.precision, transform.has_reals(output), false,
                     {.end = array_bytes(output), .dense = dense});
  };
  return {rule(false), rule(true), transform.in_place, static_cast<std::size_t>(required_scratch)};
}

Transform validated_transform(const mpi::problem& problem) {
  const std::size_t dimensions = problem.lengths.size();
  if (dimensions < 1 || dimensions > max_rank)
    refuse("lengths", "has " + to_string(dimensions) + " entries, but must have 1 to " + to_string(max_rank));
  check_as_a_whole(problem);
  Transform transform{.precision = problem.precision,
                      .kind = problem.kind,
                      .in_place = problem.placement == placement::in_place,
                      .dimensions = static_cast<int>(dimensions),
                      .lengths = {},
                      .scale = problem.scale,
                      .only_moves = problem.only_moves};
  if (problem.only_moves && (transform.is_real() || problem.scale != 1 || !problem.r2r_kinds.empty()))
    refuse("only_moves", "needs the same elements on both sides, a scale of 1 and no r2r_kinds");
  transform.lengths.fill(1);
  transform.lengths[batch_axis] = problem.count;
  for (std::size_t i = 0; i < dimensions; ++i) {
    const std::size_t axis = transform.first_axis() + i, kinds = problem.r2r_kinds.size();
    transform.lengths[axis] = problem.lengths[i];
    if (kinds != 0) transform.r2r_kinds[axis] = problem.r2r_kinds[i % kinds];
  }
  return transform;
}

RankProblem validated(const mpi::problem& problem) {
  const Transform transform = validated_transform(problem);
  return {transform, validated_side(transform, problem, false), validated_side(transform, problem, true)};
}

mpi::problem with_strides(mpi::problem given, const RankProblem& problem) {
  for (const bool output : {false, true}) {
    mpi::box& box = output ? given.out : given.in;
    const std::size_t entries = box.lower.size();
    for (std::size_t entry = box.strides.size(); entry < entries; ++entry)
      box.strides.push_back(
          problem.side(output).strides[axis_of(entry, entries, problem.transform.dimensions)]);
  }
  return given;
}

}  // namespace anyfft::detail::distributed
