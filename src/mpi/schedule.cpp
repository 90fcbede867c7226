// From each stop of the route to the next, the data goes in one of two ways.
//  - Streamed: a chunk is transformed into the outbox, in an order that makes each peer's share contiguous
//    if there is one, and travels while the next chunk is transformed.
//  - By peer, if that would make messages too short: all is transformed first, and then rank r sends to
//    r + 1, r + 2 and so on.
// A message is the intersection of two boxes. It is packed or unpacked only where it is not contiguous.
#include "mpi/schedule.hpp"

#include <bit>

namespace anyfft::detail::distributed {
namespace {

// How an exchange is cut up.
struct Method {
  AxisSet fused;       // The axes that are transformed on the way. If there are none, it goes by peer.
  std::int64_t chunk;  // In elements.
  Order order;         // Of a message's elements.
};

struct Piece {
  std::int64_t round;  // Or by peer, 0.
  int distance;        // From the sender up to the receiver, around the ring of ranks.
  int peer;
  Box box, chunk;
  std::size_t source_view, target_view;  // Each only on the rank that has it.
};

class Scheduler {
 public:
  // `spare` is memory that batches may use besides that of the limits.
  Scheduler(const Task& task, const Limits& limits, bool lean, Bytes spare)
      : task_(task),
        transform_(task.request.transform),
        rank_(task.rank),
        ranks_(task.ranks),
        limits_(limits),
        lean_(lean),
        // A slot has a chunk, its packed copy, an incoming batch, and on the host one batch each way.
        max_chunk_bytes_((lean ? limits.batch_memory / 3 : limits.batch_memory + spare) / (5 * slots)),
        remaining_(transform_.axes()) {}

  // An outline leaves the exchanges empty.
  Schedule build(const std::vector<Stop>& stops, bool outline = false) {
    Holding data = holding(task_, stops[0].parts, transform_.has_reals(false), area_in);
    for (std::size_t i = 0; i + 1 < stops.size(); ++i) {
      const AxisSet axes = stops[i].axes;
      const bool reals = reals_after(data, axes), last = i + 2 == stops.size();
      const Distribution target = counted(stops[i + 1].parts, stops[i + 1].axes, reals);
      const Method method = choose_method(counted(data.parts, axes, reals), axes, reals, target);
      if (const AxisSet first = axes & ~method.fused; first != 0)
        data = transform_locally(data, first, nearest_area(data, first));
      // The output can receive unless it is still the input, or has no room for bins.
      const bool to_output =
          last && reals == transform_.has_reals(true) && !(transform_.in_place && data.area == area_in);
      Holding arrived = holding(task_, target, reals, to_output ? area_out : other_work(data.area));
      add_stage(data, arrived);
      if (!outline) exchange(data, method, arrived);
      data = std::move(arrived);
    }
    if (stops.back().axes != 0 || data.area != area_out) transform_locally(data, stops.back().axes, area_out);
    return std::move(schedule_);
  }

  // The same on every rank.
  [[nodiscard]] bool uses_both_work_arrays() const { return uses_work1_; }

 private:
  Area other_work(Area area) {
    uses_work1_ |= area == area_work0;
    return area == area_work0 ? area_work1 : area_work0;
  }

  [[nodiscard]] bool reals_after(const Holding& data, AxisSet axes) const {
    return has(axes, row_axis) ? transform_.has_reals(true) : data.reals;
  }

  // Where the data can go when `axes` are transformed: where it is, unless it changes type or must be kept.
  Area nearest_area(const Holding& data, AxisSet axes) {
    const bool stays = reals_after(data, axes) == data.reals && (data.area != area_in || transform_.in_place);
    return stays ? data.area : other_work(data.area);
  }

  // If the rows are among `axes`, they are whole, and are counted in reals or in complex numbers.
  [[nodiscard]] Box counted(Box box, AxisSet axes, bool reals) const {
    if (has(axes, row_axis)) box.upper[row_axis] = transform_.array(reals).upper[row_axis];
    return box;
  }
  [[nodiscard]] Distribution counted(Distribution parts, AxisSet axes, bool reals) const {
    for (Part& part : parts) part.box = counted(part.box, axes, reals);
    return parts;
  }

  Stage& add_stage(const Holding& from, const Holding& to) {
    Stage& stage = schedule_.stages.emplace_back();
    stage.area_bytes[from.area] = from.bytes;
    stage.area_bytes[to.area] = to.bytes;
    return stage;
  }

  // The latest stage's slots have room up to `end`.
  void make_room(Place end) {
    Bytes& most = schedule_.stages.back().area_bytes[end.area];
    most = std::max(most, round_up(end.offset, alignment));
  }

  [[nodiscard]] bool are_same(Area from, Area to) const {
    return from == to || (transform_.in_place && from <= area_out && to <= area_out);
  }

  Pass pass_of(const Box& box, AxisSet axes, const View& from, const View& to) {
    problem local = local_problem(transform_, box, axes, from, to);
    if (are_same(from.start.area, to.start.area)) local.placement = placement::in_place;
    if (remaining_ == 0) local.scale = transform_.scale;
    std::vector<problem>& known = schedule_.problems;
    const std::size_t index = std::ranges::find(known, local) - known.begin();
    if (index == known.size()) known.push_back(std::move(local));
    return {index, from.at(box), to.at(box)};
  }

  void describe(AxisSet axes, const std::string& rest) {
    schedule_.recipe += (schedule_.recipe.empty() ? "" : ", ") + transform_.name_of(axes) + rest;
  }

  Holding transform_locally(const Holding& data, AxisSet axes, Area area) {
    if (lean_ && axes != 0) return axis_by_axis(data, axes, area);
    const AxisSet rows = axes & only(row_axis);
    const Bytes bins = transform_.array(false).size(axes) * transform_.element_bytes(false);
    // A work array need not be preserved, so its other axes can go first and in place.
    const bool spares_a_copy = transform_.has_reals(true) && rows != 0 && rows != axes &&
                               data.area > area_out && bins > limits_.engine_copy;
    return spares_a_copy ? local_stage(local_stage(data, axes & ~rows, data.area), rows, area)
                         : local_stage(data, axes, area);
  }

  // Real rows come first, or last if they become real. The first step that can goes to `area`.
  Holding axis_by_axis(Holding data, AxisSet axes, Area area) {
    while (axes != 0) {
      const AxisSet next = transform_.has_reals(true) ? axes & -axes : std::bit_floor(axes);
      axes &= ~next;
      Area to = reals_after(data, next) == reals_after(data, next | axes) ? area : nearest_area(data, next);
      // A tile of the output would overwrite other tiles of the input.
      if (to != data.area && are_same(data.area, to)) to = area_work0;
      data = local_stage(data, next, to);
    }
    return data.area == area ? data : local_stage(data, 0, area);
  }

  Holding local_stage(const Holding& data, AxisSet axes, Area area) {
    const bool reals = reals_after(data, axes);
    Holding result = holding(task_, counted(data.parts, axes, reals), reals, area);
    remaining_ &= ~axes;
    Stage& stage = add_stage(data, result);
    for (std::size_t i = 0; i < data.views.size(); ++i) {
      const View &from = data.views[i], &to = result.views[i];
      if (axes == 0) {
        stage.outgoing.emplace_back().after.push_back(copy_of(to.box, from, to));
        continue;
      }
      const Tiling tiles(to.box, axes, lean_ ? limits_.tile_bytes / to.element : to.box.size());
      for (std::int64_t tile = 0; tile < tiles.count(); ++tile)
        stage.outgoing.emplace_back().pass = pass_of(tiles[tile], axes, from, to);
    }
    describe(axes, axes == 0 ? "copy" : lean_ ? " in tiles" : "");
    return result;
  }

  // From nothing that differs between ranks.
  [[nodiscard]] Method choose_method(const Distribution& source, AxisSet axes, bool reals,
                                     const Distribution& target) const {
    const Bytes element = transform_.element_bytes(reals),
                load = std::ranges::max(loads(source, ranks_)) * element;
    const std::int64_t peers = std::max<std::int64_t>(fan_out(source, target).peers, 1);
    const Box array = transform_.array(reals);
    const AxisSet cut_axes = axes & ~whole_axes(target, array);
    const Method by_peer{
        0,
        std::max<Bytes>(
            std::min(max_chunk_bytes_, std::max(limits_.chunk_bytes, load / max_rounds)) / element, 1),
        row_major};

    // A plane that is too large leaves one axis for the chunks: rows that become real, or else one that the
    // target cuts, so that each chunk has something for every peer.
    AxisSet fused = axes;
    if (axes != 0 && array.size(axes) * element > max_chunk_bytes_) {
      const AxisSet columns = transform_.is_real() ? axes & ~only(row_axis) : axes;
      const AxisSet choices = reals                       ? only(row_axis)
                              : (columns & cut_axes) != 0 ? columns & cut_axes
                                                          : columns;
      fused = choices & -choices;
    }
    const Bytes one = array.size(fused) * element;
    if (fused == 0 || one > max_chunk_bytes_) return by_peer;

    const std::int64_t rounds = std::clamp<std::int64_t>(limits_.most_messages / peers, 1, max_rounds);
    // The messages of one plane arrive in place. Those of several are unpacked, which costs more than it
    // saves unless they would be very short.
    const Bytes wanted =
        one >= peers * limits_.least_message_bytes ? one : peers * limits_.good_message_bytes;
    const Bytes chunk =
        std::min(max_chunk_bytes_, std::max({limits_.chunk_bytes, wanted, ceil_div(load, rounds)}));
    if (chunk < load && (chunk < peers * limits_.least_message_bytes ||
                         ceil_div(load, chunk) * peers > limits_.most_messages)) {
      return by_peer;
    }
    // Rows stay innermost: a transposing store would cost more than packing does.
    const Order order = has(fused & cut_axes, 1)   ? Order{1, 0, 2, 3}
                        : has(fused & cut_axes, 2) ? Order{2, 0, 1, 3}
                                                   : row_major;
    return {fused, std::max<std::int64_t>(chunk / element, 1), order};
  }

  // What this rank sends, to itself too, and receives; each in the order that both ends agree on.
  [[nodiscard]] std::vector<Piece> pieces_of(const Distribution& source, const Distribution& target,
                                             const Method& method, bool outgoing) const {
    std::vector<Piece> pieces;
    const std::span<const Part> own_source = parts_of(source, rank_), own_target = parts_of(target, rank_);
    std::int64_t first_round = 0;
    const std::span<const Part> senders = outgoing ? own_source : std::span(source);
    for (const Part& from : senders) {
      if (&from == senders.data() || (&from)[-1].rank != from.rank) first_round = 0;
      const Tiling chunks(from.box, method.fused, method.chunk);
      for (const Part& to : outgoing ? std::span(target) : own_target) {
        const Box common = intersection(from.box, to.box);
        if (common.size() == 0 || (!outgoing && from.rank == rank_)) continue;
        Piece piece{0,
                    (to.rank - from.rank + ranks_) % ranks_,
                    outgoing ? to.rank : from.rank,
                    {},
                    {},
                    static_cast<std::size_t>(&from - own_source.data()),
                    static_cast<std::size_t>(&to - own_target.data())};
        const Tiling tiles = method.fused != 0 ? chunks : Tiling(common, 0, method.chunk);
        // Ranks start at different chunks, or they might all send to the same peer at the same time.
        const std::int64_t count = tiles.count(),
                           shift = method.fused != 0 ? cut(count, ranks_, from.rank) : 0;
        for (std::int64_t i = 0; i < count; ++i) {
          piece.round = method.fused != 0 ? first_round + i : 0;
          piece.chunk = tiles[(i + shift) % count];
          piece.box = intersection(piece.chunk, common);
          if (piece.box.size() != 0) pieces.push_back(piece);
        }
      }
      first_round += chunks.count();
    }
    std::ranges::stable_sort(pieces, {},
                             [](const Piece& piece) { return std::pair{piece.round, piece.distance}; });
    return pieces;
  }

  // Calls fill(batch, its pieces). A batch keeps to one round and one slot.
  template <class Fill>
  static std::vector<Batch> in_batches(const std::vector<Piece>& pieces, std::int64_t room,
                                       const Fill& fill) {
    std::vector<Batch> batches;
    for (auto first = pieces.begin(); first != pieces.end();) {
      auto last = first + 1;
      for (std::int64_t size = first->box.size(); last != pieces.end() && last->round == first->round;
           ++last) {
        size += last->box.size();
        if (size > room) break;
      }
      fill(batches.emplace_back(), std::span(first, last));
      first = last;
    }
    return batches;
  }

  void fill_outgoing(Batch& batch, std::span<const Piece> pieces, const Holding& data, const Method& method,
                     const Holding& target) {
    const Bytes element = transform_.element_bytes(target.reals);
    Place end{area_outbox, 0};
    std::optional<View> chunk;
    if (method.fused != 0) {
      const Piece& first = pieces.front();
      const bool stays = pieces.size() == 1 && first.peer == rank_;
      chunk = stays ? target.views[first.target_view] : reserve(end, first.chunk, element, method.order);
      batch.pass = pass_of(first.chunk, method.fused, data.views[first.source_view], *chunk);
      if (stays) return;
    }
    for (const Piece& piece : pieces) {
      const View& from = chunk ? *chunk : data.views[piece.source_view];
      if (piece.peer == rank_) {
        batch.after.push_back(copy_of(piece.box, from, target.views[piece.target_view]));
        continue;
      }
      const Copy packing = copy_of(piece.box, from, dense_view(end, piece.box, element, method.order));
      const bool direct = packing.shape.is_contiguous();
      batch.messages.push_back({piece.peer, direct ? packing.from : packing.to, piece.box.size() * element});
      if (direct) continue;
      reserve(end, piece.box, element, method.order);
      batch.before.push_back(packing);
    }
    make_room(end);
  }

  void fill_incoming(Batch& batch, std::span<const Piece> pieces, const Method& method,
                     const Holding& target) {
    const Bytes element = transform_.element_bytes(target.reals);
    Place end{area_inbox, 0};
    for (const Piece& piece : pieces) {
      const Copy unpacking = copy_of(piece.box, dense_view(end, piece.box, element, method.order),
                                     target.views[piece.target_view]);
      const bool direct = unpacking.shape.is_contiguous();
      batch.messages.push_back(
          {piece.peer, direct ? unpacking.to : unpacking.from, piece.box.size() * element});
      if (direct) continue;
      reserve(end, piece.box, element, method.order);
      batch.after.push_back(unpacking);
    }
    make_room(end);
  }

  void exchange(const Holding& data, const Method& method, const Holding& target) {
    remaining_ &= ~method.fused;
    const Distribution source = counted(data.parts, method.fused, target.reals);
    const std::int64_t room = std::max(method.chunk, transform_.array(target.reals).size(method.fused));
    Stage& stage = schedule_.stages.back();
    stage.outgoing =
        in_batches(pieces_of(source, target.parts, method, true), room,
                   [&](Batch& batch, auto pieces) { fill_outgoing(batch, pieces, data, method, target); });
    stage.incoming =
        in_batches(pieces_of(source, target.parts, method, false), room,
                   [&](Batch& batch, auto pieces) { fill_incoming(batch, pieces, method, target); });
    std::int64_t messages = 0;
    Bytes bytes = 0;
    for (const Batch& batch : stage.outgoing) {
      messages += std::ssize(batch.messages);
      bytes += batch.message_bytes();
    }
    describe(method.fused, (method.fused != 0 ? " into " : "") + ("exchange(" + std::to_string(messages)) +
                               " messages, " + std::to_string(bytes) + " bytes)");
  }

  // More would only lengthen the schedule.
  static constexpr std::int64_t max_rounds = 1024;

  const Task& task_;
  const Transform& transform_;
  int rank_, ranks_;
  Limits limits_;
  bool lean_;
  Bytes max_chunk_bytes_;
  AxisSet remaining_;  // The last pass takes the scale.
  bool uses_work1_ = false;
  Schedule schedule_;
};

}  // namespace

int Stage::slots_used() const {
  return static_cast<int>(std::min<std::size_t>(std::max(outgoing.size(), incoming.size()), slots));
}

Bytes Stage::scratch_bytes() const {
  return area_bytes[area_work0] + area_bytes[area_work1] +
         slots_used() * (area_bytes[area_outbox] + area_bytes[area_inbox]);
}

Bytes Stage::largest_batch_bytes() const {
  Bytes most = 0;
  for (const auto* batches : {&outgoing, &incoming}) {
    for (const Batch& batch : *batches) most = std::max(most, batch.message_bytes());
  }
  return round_up(most, alignment);
}

// Batches may have the room of a work array that is not needed.
std::optional<Schedule> make_schedule(const Task& task, const Limits& limits, bool lean) {
  const std::vector<Stop> stops = choose_route(task, limits.slack, lean);
  Scheduler trial(task, limits, lean, task.share_bytes());
  for (const Stage& stage : trial.build(stops, true).stages) {
    if (stage.scratch_bytes() > scratch_bound(task, limits)) return std::nullopt;
  }
  return Scheduler(task, limits, lean, trial.uses_both_work_arrays() ? 0 : task.share_bytes()).build(stops);
}

}  // namespace anyfft::detail::distributed
