#include "request.hpp"

#include <anyfft/detail/footprint.hpp>
#include <numeric>
#include <string>

#include "mpi/blocks.hpp"
#include "mpi/problem.hpp"

namespace ANYFFT_FFTW_NAMESPACE {
namespace {

using detail::holds_half;
namespace distributed = detail::distributed;

bool has_flag(const MpiRequest& request, MpiFlag flag) { return (request.flags & flag) != 0; }

std::vector<r2r_kind> r2r_kinds_of(const MpiRequest& request) {
  if (request.kind != kind::real_to_real || request.is_transpose) return {};
  std::vector<r2r_kind> kinds;
  for (const auto each : std::span(&detail::non_null("kind", request.r2r_kinds), request.extent.rank)) {
    const auto value = static_cast<unsigned>(each);
    if (value >= r2r_kinds_by_value.size())
      distributed::refuse("kind", std::to_string(value) + " is not a kind of FFTW's");
    kinds.push_back(r2r_kinds_by_value[value]);
  }
  return kinds;
}

// The whole of one side, with the batch as entry 0.
mpi::box whole_box(const mpi::problem& problem, bool output) {
  mpi::box box{std::vector<std::int64_t>(problem.lengths.size() + 1), problem.lengths};
  box.upper.insert(box.upper.begin(), problem.count);
  if (holds_half(problem.kind, output)) box.upper.back() = box.upper.back() / 2 + 1;
  return box;
}

// The batch is the fastest in memory, and rows of reals are always padded.
mpi::box own_box(const mpi::problem& problem, bool output, std::size_t cut_dimension, Range range,
                 bool exchanged) {
  mpi::box box = whole_box(problem, output);
  box.lower[cut_dimension + 1] = range.start;
  box.upper[cut_dimension + 1] = range.start + range.count;
  std::vector<std::size_t> order(box.lower.size());
  std::iota(order.begin(), order.end() - 1, 1);
  if (exchanged) std::swap(order[0], order[1]);
  distributed::lay_out(box, order, holds_half(problem.kind, !output));
  return box;
}

mpi::box box_of_grid(const MpiRequest& request, const mpi::problem& problem, bool output, Membership member) {
  const bool flagged = has_flag(request, output ? transposed_out : transposed_in);
  if (flagged && problem.lengths.size() == 2 && holds_half(problem.kind, !output))
    distributed::refuse("flags", "would transpose the reals of a real transform of rank 2");
  // A transpose's output is transposed as it is. There the flags say only how each side is stored.
  const std::size_t dimension = (request.is_transpose ? output : flagged) ? 1 : 0;
  const Size length = whole_box(problem, output).upper[dimension + 1];
  const Size block = output ? request.extent.out_block : request.extent.in_block;
  if (block != 0 && (length - 1) / block >= member.ranks)
    distributed::refuse(output ? "oblock" : "iblock", "makes more blocks than there are ranks");
  return own_box(problem, output, dimension, own_range(length, block, member),
                 flagged != (request.is_transpose && output));
}

void set_boxes_of_line(const MpiRequest& request, mpi::problem& problem, Membership member) {
  const Extent& extent = request.extent;
  const Line line{
      extent.n[0],  problem.count, extent.in_block, extent.out_block, problem.kind != kind::backward,
      request.flags};
  if (holds_half(problem.kind, false) || holds_half(problem.kind, true))
    distributed::refuse("rank", "is 1, but FFTW has no layout for such a real transform");
  if (problem.kind == kind::real_to_real && line.is_factored(member.ranks))
    distributed::refuse("howmany", "is below the number of ranks, so FFTW has no layout for real lines");
  const LocalSize size = local_size_of_line(line, member);
  problem.in = own_box(problem, false, 0, size.first, false);
  problem.out = own_box(problem, true, 0, size.second, false);
}

}  // namespace

std::span<const Size> Extent::checked_lengths() const {
  const auto require = [](const char* parameter, Size value, int least) {
    if (value < least)
      distributed::refuse(parameter,
                          "is " + std::to_string(value) + ", but must be at least " + std::to_string(least));
  };
  require("rank", rank, 1);
  require("howmany", howmany, 0);
  require("iblock", in_block, 0);
  require("oblock", out_block, 0);
  const std::span lengths(&detail::non_null("n", n), rank);
  Size room = PTRDIFF_MAX / 64 / std::max<Size>(howmany, 1);
  for (const Size length : lengths) {
    require("n", length, 1);
    room /= length;
  }
  if (room == 0) distributed::refuse("n", "takes an index beyond 64 bits");
  return lengths;
}

mpi::problem problem_of(const MpiRequest& request, Membership member) {
  const std::span lengths = request.extent.checked_lengths();
  mpi::problem problem{.precision = real_precision,
                       .kind = request.kind,
                       .lengths = {lengths.begin(), lengths.end()},
                       .count = std::max<Size>(request.extent.howmany, 1),
                       .r2r_kinds = r2r_kinds_of(request),
                       .only_moves = request.is_transpose};
  if (lengths.size() == 1) {
    set_boxes_of_line(request, problem, member);
  } else {
    problem.in = box_of_grid(request, problem, false, member);
    problem.out = box_of_grid(request, problem, true, member);
  }
  return problem;
}

}  // namespace ANYFFT_FFTW_NAMESPACE
