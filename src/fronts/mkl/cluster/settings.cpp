#include "fronts/mkl/cluster/settings.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include "mpi/blocks.hpp"

namespace anyfft::detail::cluster {
namespace {

std::size_t cut_dimension(const Settings& settings, bool backward_domain) {
  return backward_domain && settings.transposed ? 1 : 0;
}

// Each rank has whole pairs of reals, and as many bins.
mpi::box box_of_real_line(std::int64_t length, bool backward_domain, Membership member) {
  const std::array pairs{length / 2};
  mpi::box box = distributed::slab(pairs, false, 0, member.rank, member.ranks);
  box.strides.push_back(1);
  if (!backward_domain) return {{2 * box.lower[0]}, {2 * box.upper[0]}, box.strides};
  if (box.lower[0] != pairs[0] && box.upper[0] == pairs[0]) ++box.upper[0];
  return box;
}

// Transposed, dimension 0 moves to the end. Rows of reals are always padded.
mpi::box box_of(const Settings& settings, bool backward_domain, Membership member) {
  if (settings.is_real_line()) return box_of_real_line(settings.lengths[0], backward_domain, member);
  const std::size_t cut = cut_dimension(settings, backward_domain);
  mpi::box box =
      distributed::slab(settings.lengths, settings.real && backward_domain, cut, member.rank, member.ranks);
  std::vector<std::size_t> order(settings.lengths.size());
  std::iota(order.begin(), order.end(), 0);
  if (cut == 1) std::ranges::rotate(order, order.begin() + 1);
  distributed::lay_out(box, order, settings.real && !backward_domain);
  return box;
}

}  // namespace

Range Settings::range(bool backward_domain, Membership member) const {
  const std::size_t cut = cut_dimension(*this, backward_domain);
  const mpi::box box = box_of(*this, backward_domain && !is_real_line(), member);
  return {box.lower[cut], box.upper[cut] - box.lower[cut]};
}

std::int64_t Settings::local_size(Membership member) const {
  if (is_real_line()) return range(false, member).count + 2;
  std::int64_t size = 1;
  for (const bool backward_domain : {false, true}) {
    const std::int64_t stride =
        box_of(*this, backward_domain, member).strides[cut_dimension(*this, backward_domain)];
    size = std::max(size, range(backward_domain, member).count * stride / (real && !backward_domain ? 2 : 1));
  }
  return size;
}

std::array<mpi::problem, 2> Settings::problems(Membership member) const {
  const mpi::problem forward{.precision = precision,
                             .kind = real ? kind::real_forward : kind::forward,
                             .lengths = lengths,
                             .in = box_of(*this, false, member),
                             .out = box_of(*this, true, member),
                             .placement = in_place ? placement::in_place : placement::out_of_place,
                             .scale = scales[0]};
  mpi::problem backward = forward;
  backward.kind = real ? kind::real_backward : kind::backward;
  backward.scale = scales[1];
  std::swap(backward.in, backward.out);
  return {forward, backward};
}

}  // namespace anyfft::detail::cluster
