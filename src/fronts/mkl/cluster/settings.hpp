// What a program has set on a cluster descriptor, and how that deals out the arrays.
#pragma once

#include <anyfft/mpi.hpp>
#include <array>
#include <vector>

#include "mpi/runner/communicator.hpp"

namespace anyfft::detail::cluster {

using distributed::Membership;

struct Range {
  std::int64_t start, count;
};

struct Settings {
  // Its bins are in the PERM format, which has the real part of the last in place of the first's imaginary.
  [[nodiscard]] bool is_real_line() const { return real && lengths.size() == 1; }

  // Along the dimension that is cut, in the forward domain or the backward one. A real line counts reals.
  [[nodiscard]] Range range(bool backward_domain, Membership member) const;
  // The elements to allocate: complex numbers, but reals for a real line.
  [[nodiscard]] std::int64_t local_size(Membership member) const;
  // Forward and backward. The last bin of a real line follows the others, in the room of the local size.
  [[nodiscard]] std::array<mpi::problem, 2> problems(Membership member) const;

  anyfft::precision precision;
  bool real;
  std::vector<std::int64_t> lengths;  // Slowest first.
  bool in_place = true, transposed = false, scrambled = false;
  std::array<double, 2> scales{1, 1};
};

}  // namespace anyfft::detail::cluster
