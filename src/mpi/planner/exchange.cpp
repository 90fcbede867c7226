#include "mpi/planner/exchange.hpp"

#include <anyfft/detail/rounding.hpp>

namespace anyfft::detail::distributed {
namespace {

// What a chunk of the source has for a part of the target: a message, or a copy if one rank has both.
struct Transfer {
  std::int64_t round = 0;  // In each, a rank streams one chunk. By peer there is only round 0.
  int distance = 0;        // From the sender up to the receiver, around the ring of ranks.
  int peer = 0;
  Box box{}, chunk{};
  const View* view = nullptr;        // Of this rank's part: in the source if it sends, else in the target.
  const View* own_target = nullptr;  // If it sends to itself.
};

class Exchange {
 public:
  Exchange(const Task& task, const StageOutline& outline, const Chunking& chunking)
      : task_(task),
        transform_(task.problem.transform),
        outline_(outline),
        chunking_(chunking),
        source_(with_rows_counted(transform_, outline.source.parts, outline.axes, outline.target.reals)),
        element_bytes_(transform_.element_bytes(outline.target.reals)),
        stage_(outline) {}

  Stage build() && {
    for_each_parcel(sent(), [&](auto transfers) { stage_.outgoing.push_back(outgoing_parcel(transfers)); });
    for_each_parcel(received(),
                    [&](auto transfers) { stage_.incoming.push_back(incoming_parcel(transfers)); });
    return std::move(stage_);
  }

 private:
  [[nodiscard]] std::int64_t rounds_of(const Part& from) const {
    return chunking_.is_streamed() ? Chunks(from.box, chunking_.axes, chunking_.elements, task_.order).count()
                                   : 0;
  }

  // Adds what one part has for another. `like` has the peer, the views and the part's first round.
  void add_transfers(const Part& from, const Part& to, const Transfer& like,
                     std::vector<Transfer>& transfers) const {
    const Box common = intersection(from.box, to.box);
    if (common.size() == 0) return;
    const bool streamed = chunking_.is_streamed();
    const Chunks chunks(streamed ? from.box : common, chunking_.axes, chunking_.elements, task_.order);
    // Ranks start at different chunks, or they might all send to the same peer at the same time.
    const std::int64_t count = chunks.count(),
                       first_chunk = streamed ? cut(count, task_.ranks, from.rank) : 0;
    Transfer transfer = like;
    transfer.distance = (to.rank - from.rank + task_.ranks) % task_.ranks;
    for (std::int64_t i = 0; i < count; ++i) {
      transfer.round = streamed ? like.round + i : 0;
      transfer.chunk = chunks[(first_chunk + i) % count];
      transfer.box = intersection(transfer.chunk, common);
      if (transfer.box.size() != 0) transfers.push_back(transfer);
    }
  }

  // To itself too.
  [[nodiscard]] std::vector<Transfer> sent() const {
    std::vector<Transfer> transfers;
    std::int64_t round = 0;
    const View* view = outline_.source.views.data();
    for (const Part& from : parts_of(source_, task_.rank)) {
      const View* next_target = outline_.target.views.data();
      for (const Part& to : outline_.target.parts) {
        const View* const own_target = to.rank == task_.rank ? next_target++ : nullptr;
        add_transfers(from, to, {.round = round, .peer = to.rank, .view = view, .own_target = own_target},
                      transfers);
      }
      round += rounds_of(from);
      ++view;
    }
    return transfers;
  }

  [[nodiscard]] std::vector<Transfer> received() const {
    std::vector<Transfer> transfers;
    for (int peer = 0; peer < task_.ranks; ++peer) {
      if (peer == task_.rank) continue;
      std::int64_t round = 0;
      for (const Part& from : parts_of(source_, peer)) {
        for (const View& view : outline_.target.views)
          add_transfers(from, {task_.rank, view.box}, {.round = round, .peer = peer, .view = &view},
                        transfers);
        round += rounds_of(from);
      }
    }
    return transfers;
  }

  // Puts the transfers in the order that both ends agree on. A parcel keeps to one round and one slot.
  template <class Visit>
  void for_each_parcel(std::vector<Transfer> transfers, const Visit& visit) const {
    std::ranges::stable_sort(transfers, {},
                             [](const Transfer& each) { return std::pair{each.round, each.distance}; });
    const std::int64_t room =
        std::max(chunking_.elements, transform_.array(outline_.target.reals).size(chunking_.axes));
    for (auto first = transfers.cbegin(), end = first; first != transfers.cend(); first = end) {
      std::int64_t elements = first->box.size();
      for (end = first + 1; end != transfers.cend() && end->round == first->round; ++end) {
        elements += end->box.size();
        if (elements > room) break;
      }
      visit(std::span<const Transfer>(first, end));
    }
  }

  Parcel outgoing_parcel(std::span<const Transfer> transfers) {
    Parcel parcel;
    Place end{area_outbox, 0};
    std::optional<View> chunk;
    if (chunking_.is_streamed()) {
      const Transfer& first = transfers.front();
      const bool stays = transfers.size() == 1 && first.own_target != nullptr;
      chunk = stays ? *first.own_target : reserve(end, first.chunk, element_bytes_, chunking_.order);
      parcel.pass = stage_.add_pass(transform_, outline_, first.chunk, *first.view, *chunk);
      if (stays) return parcel;
    }
    for (const Transfer& transfer : transfers) {
      const View& from = chunk ? *chunk : *transfer.view;
      if (transfer.own_target != nullptr) {
        parcel.deliveries.push_back(make_copy(transfer.box, from, *transfer.own_target));
        continue;
      }
      const Copy packing = make_copy(transfer.box, from, message_view(end, transfer));
      const bool direct = packing.shape.is_contiguous();
      parcel.messages.push_back(message_at(direct ? packing.from : packing.to, transfer));
      if (direct) continue;
      reserve(end, transfer.box, element_bytes_, chunking_.order);
      parcel.packing.push_back(packing);
    }
    widen_slots_to(end);
    return parcel;
  }

  Parcel incoming_parcel(std::span<const Transfer> transfers) {
    Parcel parcel;
    Place end{area_inbox, 0};
    for (const Transfer& transfer : transfers) {
      const Copy delivery = make_copy(transfer.box, message_view(end, transfer), *transfer.view);
      const bool direct = delivery.shape.is_contiguous();
      parcel.messages.push_back(message_at(direct ? delivery.to : delivery.from, transfer));
      if (direct) continue;
      reserve(end, transfer.box, element_bytes_, chunking_.order);
      parcel.deliveries.push_back(delivery);
    }
    widen_slots_to(end);
    return parcel;
  }

  [[nodiscard]] View message_view(Place place, const Transfer& transfer) const {
    return dense_view(place, transfer.box, element_bytes_, chunking_.order);
  }

  [[nodiscard]] Message message_at(Place place, const Transfer& transfer) const {
    return {transfer.peer, place, transfer.box.size() * element_bytes_};
  }

  void widen_slots_to(Place end) {
    Bytes& slot_bytes = stage_.area_bytes[end.area];
    slot_bytes = std::max(slot_bytes, round_up(end.offset, area_alignment));
  }

  const Task& task_;
  const Transform& transform_;
  const StageOutline& outline_;
  Chunking chunking_;
  Distribution source_;  // Counted in the elements that travel.
  Bytes element_bytes_;
  Stage stage_;
};

}  // namespace

Stage exchange_stage(const Task& task, const StageOutline& outline, const Chunking& chunking) {
  return Exchange(task, outline, chunking).build();
}

}  // namespace anyfft::detail::distributed
