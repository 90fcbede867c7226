#include "mpi/planner/distribution.hpp"

#include <map>

namespace anyfft::detail::distributed {

std::span<const Part> parts_of(const Distribution& distribution, int rank) {
  return {std::ranges::lower_bound(distribution, rank, {}, &Part::rank),
          std::ranges::upper_bound(distribution, rank, {}, &Part::rank)};
}

std::optional<Distribution> regrouped(Distribution parts, const Box& array, int joined, int divided) {
  std::map<std::pair<Index, Index>, std::vector<Part*>> groups;
  for (Part& part : parts) {
    Box column = part.box;
    column.lower[joined] = 0;
    column.upper[joined] = array.upper[joined];
    groups[{column.lower, column.upper}].push_back(&part);
  }
  for (const auto& [corners, members] : groups) {
    const Box column{corners.first, corners.second};
    std::int64_t spanned = 0, place = 0;
    for (Part* member : members) {
      spanned += member->box.extent(joined);
      member->box = column;
      member->box.lower[divided] += cut(column.extent(divided), std::ssize(members), place++);
      member->box.upper[divided] =
          column.lower[divided] + cut(column.extent(divided), std::ssize(members), place);
    }
    if (spanned != array.extent(joined) || column.extent(divided) < std::ssize(members)) return std::nullopt;
  }
  return parts;
}

Distribution runs(const Box& array, AxisSet whole, int ranks) {
  Index units{};  // In one step along each axis.
  std::int64_t total = 1;
  for (int axis = row_axis; axis >= 0; --axis) {
    units[axis] = total;
    if (!has(whole, axis)) total *= array.extent(axis);
  }
  Distribution parts;
  for (int rank = 0; rank < ranks; ++rank) {
    const std::int64_t end = cut(total, ranks, rank + 1);
    for (std::int64_t at = cut(total, ranks, rank); at < end;) {
      Box box = array;
      for (int axis = 0; axis < axis_count; ++axis) {
        if (has(whole, axis)) continue;
        box.lower[axis] = at / units[axis] % array.extent(axis);
        const std::int64_t steps = at % units[axis] == 0 ? (end - at) / units[axis] : 0;
        box.upper[axis] = std::min(box.lower[axis] + std::max<std::int64_t>(steps, 1), array.upper[axis]);
        if (steps > 0) break;
      }
      parts.push_back({rank, box});
      at += box.size(~whole);
    }
  }
  return parts;
}

std::vector<std::int64_t> elements_by_rank(const Distribution& distribution, int ranks) {
  std::vector<std::int64_t> each(ranks);
  for (const Part& part : distribution) each[part.rank] += part.box.size();
  return each;
}

AxisSet whole_axes(const Distribution& distribution, const Box& array) {
  AxisSet whole = all_axes;
  for (const Part& part : distribution) {
    for (int axis = 0; axis < axis_count; ++axis) {
      if (part.box.extent(axis) != array.extent(axis)) whole &= ~only(axis);
    }
  }
  return whole;
}

FanOut fan_out(const Distribution& source, const Distribution& target) {
  constexpr std::size_t sample_ranks = 4;
  FanOut most;
  for (std::size_t sample = 0; sample < sample_ranks; ++sample) {
    const int rank = source[(source.size() - 1) * sample / (sample_ranks - 1)].rank;
    const std::span<const Part> own = parts_of(source, rank);
    FanOut sent;
    int last_peer = rank;
    for (const Part& theirs : target) {
      for (const Part& ours : own) {
        const std::int64_t common = intersection(ours.box, theirs.box).size();
        if (common == 0 || theirs.rank == rank) continue;
        sent.elements += common;
        sent.peers += theirs.rank != last_peer ? 1 : 0;
        last_peer = theirs.rank;
      }
    }
    most = {std::max(most.elements, sent.elements), std::max(most.peers, sent.peers)};
  }
  return most;
}

}  // namespace anyfft::detail::distributed
