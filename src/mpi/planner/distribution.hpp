// How a global array is spread over the ranks: ways to spread it, and measures of the result.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "mpi/box.hpp"

namespace anyfft::detail::distributed {

struct Part {
  int rank;
  Box box;

  bool operator==(const Part&) const = default;
};

// Parts that tile an array, in the order of their ranks. None is empty, and a rank may have several.
using Distribution = std::vector<Part>;

std::span<const Part> parts_of(const Distribution& distribution, int rank);

// Ranks whose boxes differ only along `joined` form a group, and trade that cut for one along `divided`. Each
// rank must have one part. Gives nothing unless each group spans `joined`, and has an index of `divided` for
// each member.
std::optional<Distribution> regrouped(Distribution parts, const Box& array, int joined, int divided);

// Deals out the array in row-major order, as evenly as can be without cutting the `whole` axes.
Distribution runs(const Box& array, AxisSet whole, int ranks);

std::vector<std::int64_t> elements_by_rank(const Distribution& distribution, int ranks);

// The axes along which every part spans the array.
AxisSet whole_axes(const Distribution& distribution, const Box& array);

// The most that any of a few sample ranks sends in an exchange.
struct FanOut {
  std::int64_t elements = 0, peers = 0;
};
FanOut fan_out(const Distribution& source, const Distribution& target);

}  // namespace anyfft::detail::distributed
