// A Gather and a Scatter are both a few moves of reals. Vectors can read reals in either direction and with
// gaps, but only write neighbours. So each move rises through its target, and two that fill each other's gaps
// are one.
#include <algorithm>
#include <utility>
#include <vector>

#include "cpu/kernels/available.hpp"
#include "cpu/operations/operation.hpp"
#include "cpu/pieces.hpp"

namespace anyfft::detail::cpu {
namespace {

using Moves = std::vector<Move>;

Reals points_of(const Segment& segment, const OperationSetting& setting) {
  const std::int64_t step = setting.reals_per_point();
  return {segment.first_point * step + (segment.part == Part::imag ? 1 : 0), step};
}

Reals positions_of(const Segment& segment) { return {segment.first_position, segment.position_step}; }

Move rising_move(Reals source, Reals target, std::int64_t count, double factor) {
  if (target.step < 0) {
    source = {source[count - 1], -source.step};
    target = {target[count - 1], -target.step};
  }
  return {target, count, {source, factor}};
}

Move slice(Move move, std::int64_t begin, std::int64_t end) {
  move.target.first = move.target[begin];
  move.source.reals.first = move.source.reals[begin];
  if (move.second_source) move.second_source->reals.first = move.second_source->reals[begin];
  move.count = end - begin;
  return move;
}

// Segments with a factor of 0, for the points of one part that no segment fills.
std::vector<Segment> unfilled(std::vector<Segment> segments, Part part, std::int64_t points) {
  std::erase_if(segments, [&](const Segment& each) { return each.part != part; });
  std::ranges::sort(segments, {}, &Segment::first_point);
  segments.push_back({.first_point = points});
  std::vector<Segment> gaps;
  std::int64_t next = 0;
  for (const Segment& each : segments) {
    if (each.first_point > next) gaps.push_back({part, next, each.first_point - next, 0, 0, 0});
    next = each.first_point + each.count;
  }
  return gaps;
}

// Whether `second` starts in a gap of `first`, and goes on in the next ones.
bool fills_gaps(const Move& first, const Move& second) {
  const std::int64_t distance = second.target.first - first.target.first;
  return first.target.step == 2 && second.target.step == 2 && distance % 2 == 1 && distance / 2 < first.count;
}

Moves with_gaps_filled(Moves pending) {
  Moves moves;
  while (!pending.empty()) {
    std::ranges::sort(pending, std::greater{}, [](const Move& move) { return move.target.first; });
    const Move first = pending.back();
    pending.pop_back();
    const auto found = std::find_if(pending.rbegin(), pending.rend(),
                                    [&](const Move& move) { return fills_gaps(first, move); });
    if (found == pending.rend()) {
      moves.push_back(first);
      continue;
    }
    const Move second = *found;
    const std::int64_t begin = (second.target.first - first.target.first) / 2;
    const std::int64_t shared = std::min(first.count - begin, second.count);
    moves.emplace_back(slice(first, begin, begin + shared)).second_source = second.source;
    *found = slice(second, shared, second.count);
    pending.insert(pending.end(), {slice(first, 0, begin), slice(first, begin + shared, first.count)});
    std::erase_if(pending, [](const Move& move) { return move.count == 0; });
  }
  return moves;
}

class MovesOperation final : public Operation {
 public:
  MovesOperation(Moves moves, const OperationSetting& setting)
      : moves_(with_gaps_filled(std::move(moves))),
        kernel_(operation_kernels(setting.kernels.complex_bytes).move),
        threads_(setting.threads) {}

  void run(const Bunch& bunch) const override {
    for (const Move& move : moves_) {
      in_pieces(threads_, move.count,
                [&](std::int64_t begin, std::int64_t end) { kernel_(slice(move, begin, end), bunch); });
    }
  }

 private:
  Moves moves_;
  MoveKernel kernel_;
  int threads_;
};

}  // namespace

std::unique_ptr<Operation> make_operation(const Gather& gather, const OperationSetting& setting,
                                          Tables& /*tables*/) {
  Moves moves;
  const auto add = [&](const std::vector<Segment>& segments) {
    for (const Segment& each : segments)
      moves.push_back(rising_move(positions_of(each), points_of(each, setting), each.count, each.factor));
  };
  add(gather.segments);
  add(unfilled(gather.segments, Part::real, setting.points));
  if (setting.complex) add(unfilled(gather.segments, Part::imag, setting.points));
  return std::make_unique<MovesOperation>(std::move(moves), setting);
}

std::unique_ptr<Operation> make_operation(const Scatter& scatter, const OperationSetting& setting,
                                          Tables& /*tables*/) {
  Moves moves;
  for (const Segment& each : scatter.segments)
    moves.push_back(rising_move(points_of(each, setting), positions_of(each), each.count, each.factor));
  return std::make_unique<MovesOperation>(std::move(moves), setting);
}

}  // namespace anyfft::detail::cpu
