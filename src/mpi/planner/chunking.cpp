#include "mpi/planner/chunking.hpp"

#include <anyfft/detail/rounding.hpp>
#include <ranges>

namespace anyfft::detail::distributed {
namespace {

// More would only lengthen the schedule.
constexpr std::int64_t max_chunks = 1024;

// Transforms that lie side by side in memory go this many at a time, to fill vectors and cache lines.
constexpr std::int64_t neighbours = 16;

// One slot of each kind holds a chunk, its packed copy, an incoming parcel, and a host buffer each way.
constexpr std::int64_t chunks_in_all_slots = 5 * slots;

constexpr AxisSet slowest_of(AxisSet axes) { return axes & -axes; }

// Where a plane is too large for a chunk: rows that become real, or else an axis that the target cuts, so
// that each chunk has something for every peer.
AxisSet one_axis_to_stream(const Transform& transform, AxisSet axes, AxisSet cut_axes, bool reals) {
  if (reals && transform.is_real()) return only(row_axis);
  const AxisSet complex_axes = transform.is_real() ? axes & ~only(row_axis) : axes;
  return slowest_of((complex_axes & cut_axes) != 0 ? complex_axes & cut_axes : complex_axes);
}

// The axis that is shared out among the peers goes first. Rows stay innermost, since a transposing store
// would cost more than packing does.
Order order_for_peers(Order order, AxisSet cut_axes) {
  auto* const shared_out =
      std::ranges::find_if(order, [&](int axis) { return axis != row_axis && has(cut_axes, axis); });
  if (shared_out != order.end()) std::rotate(order.begin(), shared_out, shared_out + 1);
  return order;
}

}  // namespace

Chunking choose_chunking(const Task& task, const Limits& limits, const Distribution& source,
                         const Distribution& target, AxisSet axes, bool reals) {
  const Transform& transform = task.problem.transform;
  const Box array = transform.array(reals);
  const Bytes element_bytes = transform.element_bytes(reals);
  const Bytes held_bytes = std::ranges::max(elements_by_rank(source, task.ranks)) * element_bytes;
  const Bytes max_chunk_bytes = limits.slot_memory_bytes / chunks_in_all_slots;
  const auto elements_of = [&](Bytes wanted) {
    return std::max<Bytes>(std::min(max_chunk_bytes, std::max(limits.chunk_bytes, wanted)) / element_bytes,
                           1);
  };
  const Chunking by_peer{0, elements_of(held_bytes / max_chunks), task.order};
  if (axes == 0) return by_peer;

  const AxisSet cut_axes = axes & ~whole_axes(target, array);
  if (array.size(axes) * element_bytes > max_chunk_bytes)
    axes = one_axis_to_stream(transform, axes, cut_axes, reals);
  const Bytes transform_bytes = array.size(axes) * element_bytes;
  if (axes == 0 || transform_bytes > max_chunk_bytes) return by_peer;

  // The messages of one transform arrive in place. Those of several are unpacked, which costs more than it
  // saves unless they would be very short.
  const std::int64_t peers = std::max<std::int64_t>(fan_out(source, target).peers, 1);
  const Bytes least_chunk_bytes = peers * limits.least_message_bytes;
  const Bytes for_long_messages =
      transform_bytes >= least_chunk_bytes ? transform_bytes : peers * limits.good_message_bytes;
  const Bytes for_few_messages =
      ceil_div(held_bytes, std::clamp<std::int64_t>(limits.most_messages / peers, 1, max_chunks));
  const int innermost = task.order.back();
  const Bytes for_neighbours =
      transform_bytes * (has(axes, innermost) ? 1 : std::min(array.extent(innermost), neighbours));
  const Bytes chunk_bytes = std::min(
      max_chunk_bytes, std::max({limits.chunk_bytes, for_long_messages, for_few_messages, for_neighbours}));
  const bool has_poor_messages =
      chunk_bytes < least_chunk_bytes || ceil_div(held_bytes, chunk_bytes) * peers > limits.most_messages;
  if (chunk_bytes < held_bytes && has_poor_messages) return by_peer;
  return {axes, elements_of(chunk_bytes), order_for_peers(task.order, axes & cut_axes)};
}

Chunks::Chunks(const Box& box, AxisSet whole, std::int64_t elements, const Order& order) : box_(box) {
  std::int64_t room = std::max<std::int64_t>(elements / box.size(whole), 1);
  for (const int axis : std::views::reverse(order)) {
    counts_[axis] = has(whole, axis) ? 1 : ceil_div(box.extent(axis), room);
    shape_[axis] = ceil_div(box.extent(axis), counts_[axis]);
    if (!has(whole, axis)) room = counts_[axis] == 1 ? room / shape_[axis] : 1;
  }
}

Box Chunks::operator[](std::int64_t number) const {
  Box chunk;
  for (int axis = row_axis; axis >= 0; --axis) {
    chunk.lower[axis] = box_.lower[axis] + number % counts_[axis] * shape_[axis];
    chunk.upper[axis] = std::min(chunk.lower[axis] + shape_[axis], box_.upper[axis]);
    number /= counts_[axis];
  }
  return chunk;
}

}  // namespace anyfft::detail::distributed
