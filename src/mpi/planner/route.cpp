// A shortest path from the input's distribution to the output's, through two families of candidates:
//  - Regroupings. Ranks whose boxes differ only along one axis trade that cut for a cut along another. They
//    turn slabs into slabs and bricks into pencils, whatever the order of the ranks, and talk to few peers.
//  - Runs. Lines, planes or whole transforms are dealt out in row-major order. Runs of lines are even to
//    within one line for any number of ranks, so there is always a path.
// The search goes from the forward domain to the backward one, in bins; a backward transform reverses it.
// A folded line has its columns first in both directions, so its search goes from the input.
#include "mpi/planner/route.hpp"

#include <anyfft/detail/rounding.hpp>
#include <bit>
#include <limits>
#include <map>

namespace anyfft::detail::distributed {
namespace {

// Costs are in the time to copy one element, which is also about that of transforming it along one axis.
constexpr double sent_element_cost = 3;
constexpr double message_cost = 1000;  // A microsecond or two.

// A candidate for a stop.
struct Node {
  Distribution parts;              // In bins.
  AxisSet whole;                   // The axes that can be transformed here.
  std::int64_t most_elements = 0;  // On any rank.
  bool computes = false;           // Whether it is even enough for that.
};

class Search {
 public:
  Search(const Transform& transform, int ranks, const Distribution& first, const Distribution& last,
         Bytes slack)
      : transform_(transform),
        ranks_(ranks),
        array_(transform.array(false)),
        share_(ceil_div(array_.size(), ranks)) {
    nodes_ = {{in_bins(first), whole_axes(first, transform.array(transform.is_real())) & transform.axes()},
              {last, whole_axes(last, array_) & transform.axes()}};
    const std::vector<std::int64_t> at_first = elements_by_rank(nodes_[start].parts, ranks),
                                    at_last = elements_by_rank(last, ranks);
    for (int rank = 0; rank < ranks; ++rank) {
      room_.push_back(std::max({at_first[rank], at_last[rank], share_}) + slack / transform.bin_bytes());
    }
    for (Node& node : nodes_) rate(node);
  }

  [[nodiscard]] bool needs_no_exchange() const {
    return nodes_[start].whole == transform_.axes() && nodes_[start].parts == nodes_[goal].parts;
  }

  std::vector<Stop> route() {
    add_regroupings(start, nodes_[start].whole, 3);
    add_regroupings(goal, nodes_[goal].whole, 1);
    for (AxisSet whole = transform_.axes(); whole != 0; whole = (whole - 1) & transform_.axes()) {
      // With many dimensions there would be too many runs, so they leave one axis whole, or cut at most one.
      if (!std::has_single_bit(whole) && std::popcount(transform_.axes() & ~whole) > 1) continue;
      const std::size_t index = add(runs(array_, whole, ranks_));
      nodes_[index].computes |= std::has_single_bit(whole);  // Nothing is more even than runs of lines.
    }
    return shortest_path();
  }

 private:
  static constexpr std::size_t start = 0, goal = 1;
  static constexpr double unreached = std::numeric_limits<double>::infinity();

  // The cheapest way to a node with a certain set of axes done.
  struct Arrival {
    double cost = unreached;
    std::size_t from_node = 0;
    AxisSet from_done = 0;
  };

  // Still a tiling. Where rows of reals are cut it serves for costs and for regrouping, and nothing else.
  [[nodiscard]] Distribution in_bins(Distribution parts) const {
    const auto scaled = [&](std::int64_t index) {
      return index == transform_.lengths[row_axis] ? index / 2 + 1 : index / 2;
    };
    if (!transform_.is_real()) return parts;
    for (Part& part : parts) {
      part.box.lower[row_axis] = scaled(part.box.lower[row_axis]);
      part.box.upper[row_axis] = scaled(part.box.upper[row_axis]);
    }
    return parts;
  }

  // Work is done only where there is enough for every rank, and none has more than twice its share.
  void rate(Node& node) const {
    const std::vector<std::int64_t> each = elements_by_rank(node.parts, ranks_);
    node.most_elements = std::ranges::max(each);
    node.computes = array_.size(~node.whole) >= ranks_ && node.most_elements <= 2 * share_ &&
                    std::ranges::equal(each, room_, std::less_equal{});
  }

  std::size_t add(Distribution parts) {
    std::erase_if(parts, [](const Part& part) { return part.box.size() == 0; });
    const auto known = std::ranges::find(nodes_.begin() + goal + 1, nodes_.end(), parts, &Node::parts);
    if (known != nodes_.end()) return known - nodes_.begin();
    const AxisSet whole = whole_axes(parts, array_) & transform_.axes();
    Node& node = nodes_.emplace_back(Node{std::move(parts), whole});
    rate(node);
    node.computes &= std::ranges::min(elements_by_rank(node.parts, ranks_)) > 0;
    return nodes_.size() - 1;
  }

  // Each joins an axis that has not been whole before, and divides one that is whole now, if there is one.
  void add_regroupings(std::size_t from, AxisSet seen, int depth) {
    const AxisSet whole = nodes_[from].whole;
    for (int joined = 1; joined < axis_count && depth > 0; ++joined) {
      if (!has(transform_.axes() & ~seen, joined)) continue;
      for (int divided = 1; divided < axis_count; ++divided) {
        if (divided == joined || (whole != 0 && !has(whole, divided))) continue;
        if (auto parts = regrouped(nodes_[from].parts, array_, joined, divided)) {
          const std::size_t index = add(std::move(*parts));
          add_regroupings(index, seen | nodes_[index].whole, depth - 1);
        }
      }
    }
  }

  // Everything that can be done at a node is done there. Real rows come first, as do folded columns.
  [[nodiscard]] AxisSet done_after(std::size_t index, AxisSet done) const {
    const Node& node = nodes_[index];
    const AxisSet first = transform_.is_real()   ? only(row_axis)
                          : transform_.is_folded ? only(column_axis)
                                                 : 0;
    const bool possible = node.computes && (first & ~(done | node.whole)) == 0;
    return possible ? done | node.whole : done;
  }

  [[nodiscard]] double work_cost(std::size_t index, AxisSet axes) const {
    return static_cast<double>(nodes_[index].most_elements) * std::popcount(axes);
  }

  double exchange_cost(std::size_t from, std::size_t to) {
    const auto [entry, is_new] = exchange_costs_.try_emplace({from, to});
    if (is_new) {
      const FanOut sent = fan_out(nodes_[from].parts, nodes_[to].parts);
      entry->second = static_cast<double>(std::max(nodes_[from].most_elements, nodes_[to].most_elements)) +
                      sent_element_cost * static_cast<double>(sent.elements) +
                      message_cost * static_cast<double>(sent.peers);
    }
    return entry->second;
  }

  // Every exchange but the last transforms another axis, so states are final in the order of their sets.
  std::vector<Stop> shortest_path() {
    const AxisSet all = transform_.axes();
    std::vector<std::vector<Arrival>> best(all + 1, std::vector<Arrival>(nodes_.size()));
    best[done_after(start, 0)][start].cost = work_cost(start, done_after(start, 0));
    for (AxisSet done = 0; done <= all; ++done) {
      for (std::size_t from = 0; from < nodes_.size(); ++from) {
        if (from == goal || best[done][from].cost == unreached) continue;
        for (std::size_t to = goal; to < nodes_.size(); ++to) {
          const AxisSet next = done_after(to, done);
          if (to == goal ? next != all : next == done) continue;
          double cost = best[done][from].cost + work_cost(to, next & ~done);
          if (cost >= std::min(best[next][to].cost, best[all][goal].cost)) continue;
          cost += exchange_cost(from, to);
          if (cost < best[next][to].cost) best[next][to] = {cost, from, done};
        }
      }
    }
    std::vector<Stop> stops;
    AxisSet done = all;
    for (std::size_t at = goal;;) {
      const Arrival& arrival = best[done][at];
      stops.insert(stops.begin(), {nodes_[at].parts, done & ~arrival.from_done});
      if (at == start) return stops;
      at = arrival.from_node;
      done = arrival.from_done;
    }
  }

  Transform transform_;
  int ranks_;
  Box array_;
  std::int64_t share_;
  std::vector<std::int64_t> room_;  // The most elements that each rank may hold at a stop.
  std::vector<Node> nodes_;
  std::map<std::pair<std::size_t, std::size_t>, double> exchange_costs_;
};

}  // namespace

std::vector<Stop> choose_route(const Task& task, Bytes slack) {
  const Transform& transform = task.problem.transform;
  const bool backward = transform.is_backward() && !transform.is_folded;
  const Distribution& first = backward ? task.out : task.in;
  Search search(transform, task.ranks, first, backward ? task.in : task.out, slack);
  if (search.needs_no_exchange()) return {{task.in, transform.axes()}};
  std::vector<Stop> stops = search.route();
  stops.front().parts = first;
  if (backward) std::ranges::reverse(stops);
  return stops;
}

}  // namespace anyfft::detail::distributed
