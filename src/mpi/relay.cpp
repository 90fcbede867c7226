#include "mpi/relay.hpp"

#include "mpi/route.hpp"

namespace anyfft::detail::distributed {
namespace {

// Lines that fit a tile. Each rank takes a run of the tiles.
class WholeLines final : public Leg {
 public:
  explicit WholeLines(const Setting& setting)
      : rank_(setting.task.rank),
        ranks_(setting.task.ranks),
        source_(setting.source),
        target_(setting.target),
        tiles_(tiling(setting)),
        from_(first_tile(setting, source_.reals, 0)),
        to_(first_tile(setting, target_.reals, larger_tile_bytes(setting))),
        plan_(host_plan(tile_problem(setting))) {
    tile_bytes = to_.start.offset;
    memory_bytes = 2 * tile_bytes + static_cast<Bytes>(plan_.scratch_bytes());
  }

  // A short tile is transformed as a full one, whose other lines are not stored.
  void run(Relay& relay, std::byte* memory) const override {
    for (std::int64_t round = 0; round < ceil_div(tiles_.count(), ranks_); ++round) {
      const auto window_of = [&](int rank) {
        const std::int64_t index = cut(tiles_.count(), ranks_, rank) + round;
        return Window{index < cut(tiles_.count(), ranks_, rank + 1) ? tiles_[index] : Box{}};
      };
      View from = from_, to = to_;
      from.box = to.box = window_of(rank_).box;
      relay.move(Relay::fetch, source_, from, window_of);
      if (from.box.size() != 0) {
        plan_.execute(static_cast<void*>(memory), static_cast<void*>(memory + tile_bytes),
                      {.scratch = memory + 2 * tile_bytes});
      }
      relay.move(Relay::store, target_, to, window_of);
    }
  }

 private:
  // Real rows are counted in reals, which are at least as many as their bins.
  static Tiling tiling(const Setting& setting) {
    const Transform& transform = setting.task.request.transform;
    return {transform.array(setting.axis == row_axis), only(setting.axis),
            std::min(setting.tile_bytes, setting.task.share_bytes()) / transform.element_bytes(false)};
  }

  [[nodiscard]] View first_tile(const Setting& setting, bool reals, Bytes offset) const {
    const Transform& transform = setting.task.request.transform;
    return dense_view({area_work1, offset}, intersection(tiles_[0], transform.array(reals)),
                      transform.element_bytes(reals), row_major);
  }

  [[nodiscard]] Bytes larger_tile_bytes(const Setting& setting) const {
    return round_up(tiles_[0].size() * setting.task.request.transform.element_bytes(false), alignment);
  }

  [[nodiscard]] problem tile_problem(const Setting& setting) const {
    problem local = local_problem(setting.task.request.transform, to_.box, only(setting.axis), from_, to_);
    local.scale = setting.scale;
    return local;
  }

  int rank_, ranks_;
  const Holding &source_, &target_;
  Tiling tiles_;
  View from_, to_;
  plan plan_;
};

// Real rows come first, or last if they become real, and the longest other axis is at the other end: only at
// an end are the source and the target apart. In place, that takes two legs, if only one of length 1.
std::vector<int> order_of_axes(const Transform& transform) {
  const bool first_is_longer = transform.lengths[1] > transform.lengths[2];
  const int longer = first_is_longer ? 1 : 2, shorter = first_is_longer ? 2 : 1;
  std::vector<int> axes{row_axis};
  if (transform.lengths[shorter] > 1) axes.push_back(shorter);
  if (transform.lengths[longer] > 1 || transform.in_place) axes.push_back(longer);
  if (transform.has_reals(true)) std::ranges::reverse(axes);
  return axes;
}

// The range of a line from `begin` to `end`, in a window's matrix: part of a row, whole rows, and another
// part.
std::array<Box, 3> folded(std::int64_t begin, std::int64_t end, const Window& window) {
  const std::int64_t pitch = window.pitch, whole_begin = std::min(round_up(begin, pitch), end),
                     whole_end = std::max(end / pitch * pitch, whole_begin);
  const auto rows = [&](std::int64_t from, std::int64_t to) {
    Box box = window.box;
    box.lower[2] = from / pitch;
    box.lower[3] = from % pitch;
    box.upper[2] = box.lower[2] + ceil_div(to - from, pitch);
    box.upper[3] = box.lower[3] + std::min(to - from, pitch);
    return intersection(box, window.box);
  };
  return {rows(begin, whole_begin), rows(whole_begin, whole_end), rows(whole_end, end)};
}

View folded(const View& view, const Window& window) {
  const std::int64_t stride = view.strides[window.axis];
  return {view.at(window.line), {}, {0, 0, window.pitch * stride, stride}, view.element};
}

}  // namespace

Relay::Relay(const Task& task, Backend& backend, const Limits& limits)
    : Runner(backend, limits),
      rank_(task.rank),
      in_(holding(task, task.in, task.request.transform.has_reals(false), area_in)),
      out_(holding(task, task.out, task.request.transform.has_reals(true), area_out)),
      windows_(task.ranks) {
  const Transform& transform = task.request.transform;
  const std::vector<int> axes = order_of_axes(transform);
  if (axes.size() > 1) bins_ = holding(task, runs(transform.array(false), 0, task.ranks), false, area_work0);
  const Bytes room = limits.allowance + (axes.size() > 1 ? 1 : 2) * task.share_bytes();
  for (const int axis : axes) {
    const bool last = axis == axes.back();
    const Leg::Setting setting{task,
                               axis,
                               axis == axes.front() ? in_ : bins_,
                               last ? out_ : bins_,
                               last ? transform.scale : 1,
                               limits.tile_bytes,
                               room};
    const bool whole = 2 * transform.lengths[axis] * transform.element_bytes(false) <= limits.tile_bytes;
    legs_.push_back(whole ? std::make_unique<WholeLines>(setting) : make_split_lines(setting));
    legs_.back()->recipe.insert(0, transform.name_of(only(axis)));
  }
}

std::string Relay::recipe() const {
  std::string text;
  for (const auto& leg : legs_) text += (text.empty() ? "relay on the host: " : ", ") + leg->recipe;
  return text;
}

Footprint Relay::footprint() const {
  Bytes most = 0;
  for (const auto& leg : legs_) most = std::max(most, 2 * leg->tile_bytes + leg->memory_bytes);
  const Bytes total = bins_.bytes + round_up(most, alignment);
  return backend_.is_host() ? Footprint{.scratch = total} : Footprint{.staging = total};
}

// Calls visit(box, view) for what `holder` has of the window of `worker`. This rank is one of the two, and
// the view is of its part of the array, or of its tile.
template <class Visit>
void Relay::for_each_piece(const Holding& array, const View& tile, int holder, int worker, bool as_holder,
                           const Visit& visit) const {
  const Window& window = windows_[worker];
  const std::span<const Part> parts = parts_of(array.parts, holder);
  for (std::size_t i = 0; i < parts.size() && window.box.size() != 0; ++i) {
    const Box common = intersection(parts[i].box, window.pitch != 0 ? window.line : window.box);
    if (common.size() == 0) continue;
    if (window.pitch == 0) {
      visit(common, as_holder ? array.views[i] : tile);
      continue;
    }
    for (const Box& box : folded(common.lower[window.axis], common.upper[window.axis], window)) {
      if (box.size() != 0) visit(box, as_holder ? folded(array.views[i], window) : tile);
    }
  }
}

void Relay::copy(const Box& box, const View& from, const View& to) {
  const auto [source, target, shape] = copy_of(box, from, to);
  Backend& owner = std::min(source.area, target.area) <= area_out ? backend_ : *host_;
  owner.copy(shape, areas_[source.area] + source.offset, areas_[target.area] + target.offset);
}

// Around the ring of ranks, with one message each way at a time, so that a mailbox is no larger than a tile.
void Relay::move_windows(Direction direction, const Holding& array, const View& tile) {
  const int ranks = static_cast<int>(windows_.size());
  // Calls visit(box, this rank's view, the view in the message), and returns the message's size.
  const auto message = [&](int peer, Area mailbox, const auto& visit) {
    const bool as_holder = (mailbox == area_outbox) == (direction == fetch);
    Place end{mailbox, 0};
    for_each_piece(array, tile, as_holder ? rank_ : peer, as_holder ? peer : rank_, as_holder,
                   [&](const Box& box, const View& own) {
                     visit(box, own, dense_view(end, box, tile.element, row_major));
                     end.offset += box.size() * tile.element;
                   });
    return end.offset;
  };
  const auto nothing = [](const Box&, const View&, const View&) {};
  const auto pack = [&](const Box& box, const View& own, const View& mail) { copy(box, own, mail); };
  const auto unpack = [&](const Box& box, const View& own, const View& mail) { copy(box, mail, own); };

  locally([&] {
    for_each_piece(array, tile, rank_, rank_, true, [&](const Box& box, const View& held) {
      direction == fetch ? copy(box, held, tile) : copy(box, tile, held);
    });
  });
  for (int distance = 1; distance < ranks; ++distance) {
    const int to = (rank_ + distance) % ranks, from = (rank_ + ranks - distance) % ranks;
    const Bytes sent = message(to, area_outbox, nothing), received = message(from, area_inbox, nothing);
    post(false, from, areas_[area_inbox], received, 0);
    if (sent != 0) locally([&] { message(to, area_outbox, pack); });
    post(true, to, areas_[area_outbox], sent, 0);
    while (!finished(false, 0)) pause();
    if (received != 0) locally([&] { message(from, area_inbox, unpack); });
    while (!finished(true, 0)) pause();
  }
}

void Relay::run_all(std::byte* scratch, std::byte* staging) {
  areas_[area_work0] = backend_.is_host() ? scratch : staging;
  areas_[area_outbox] = areas_[area_work0] + bins_.bytes;
  for (const auto& leg : legs_) {
    areas_[area_inbox] = areas_[area_outbox] + leg->tile_bytes;
    areas_[area_work1] = areas_[area_inbox] + leg->tile_bytes;
    leg->run(*this, areas_[area_work1]);
  }
}

}  // namespace anyfft::detail::distributed
