#include "blocks.hpp"

#include <algorithm>
#include <anyfft/detail/rounding.hpp>

#include "mpi/planner/folding.hpp"

namespace ANYFFT_FFTW_NAMESPACE {
namespace {

using detail::ceil_div;
using detail::distributed::middle_factor;

bool is_cut(Size length, Size block, int ranks) {
  return block != 0 ? block < length : length > 1 && ranks > 1;
}

// For `howmany` interleaved arrays of `points` in all, if each rank had some whole lines of `length`.
Size room_for_lines(Size length, Size points, Size howmany, Membership member) {
  return ceil_div(length * own_range(points / length * howmany, 0, member).count, std::max<Size>(howmany, 1));
}

// The factor that a forward transform's output is cut by. It is the one that suits the ranks, if any does,
// and otherwise the least that reaches the square root, rounded down.
Size radix_of(Size length, int ranks) {
  if (length % ranks == 0 && length / ranks >= ranks) return length / ranks;
  const Size middle = middle_factor(length);
  return (middle + 1) * (middle + 1) > length ? middle : length / middle;
}

}  // namespace

Range own_range(Size length, Size block, Membership member) {
  block = block != 0 ? std::min(block, length) : ceil_div(length, member.ranks);
  if (length == 0 || member.rank >= ceil_div(length, block)) return {};
  return {std::min(block, length - member.rank * block), member.rank * block};
}

LocalSize local_size_of_grid(std::span<const Size> lengths, Size howmany, Size block0, Size block1,
                             bool transposed, Membership member) {
  Size points = 1;
  for (const Size length : lengths) points *= length;
  const Size n0 = lengths[0], n1 = lengths[1];
  const Range first = own_range(n0, block0, member), cut = own_range(n1, transposed ? block1 : 0, member);
  const bool spread = is_cut(n0, block0, member.ranks) && (!transposed || is_cut(n1, block1, member.ranks));
  Size room = std::max<Size>(first.count * (points / n0), 1);
  if (transposed || spread) room = std::max(room, cut.count * (points / n1));
  if (spread) {
    room = std::max(
        {room, room_for_lines(n0, points, howmany, member), room_for_lines(n1, points, howmany, member)});
  }
  return {first, transposed ? cut : Range{first.count != 0 ? n1 : 0}, room * howmany};
}

bool Line::is_factored(int ranks) const {
  const Size radix = radix_of(length, ranks);
  return (howmany < ranks || (flags & mpi_flags) != 0) && radix != 1 && radix != length;
}

LocalSize local_size_of_line(const Line& line, Membership member) {
  const Size length = line.length;
  const bool is_prime = middle_factor(length) == 1;
  Size in_block = is_prime ? length : line.in_block, out_block = is_prime ? length : line.out_block;
  Size room = 1;
  if (line.is_factored(member.ranks)) {
    const Size radix = radix_of(length, member.ranks), factor = line.forward ? radix : length / radix;
    const auto multiples_of = [&](Size unit) { return unit * ceil_div(length / unit, member.ranks); };
    const Size before = multiples_of(factor), after = multiples_of(length / factor);
    in_block = (line.flags & scrambled_in) != 0 ? after : before;
    out_block = (line.flags & scrambled_out) != 0 ? before : after;
    room = std::max((line.flags & scrambled_in) != 0 ? 1 : after,
                    (line.flags & scrambled_out) != 0 ? 1 : before);
  } else if (line.howmany >= member.ranks && (line.flags & mpi_flags) == 0) {
    room = std::max(room, room_for_lines(length, length, line.howmany, member));
  }
  const Range in = own_range(length, in_block, member), out = own_range(length, out_block, member);
  return {in, out, std::max({room, in.count, out.count}) * line.howmany};
}

}  // namespace ANYFFT_FFTW_NAMESPACE
