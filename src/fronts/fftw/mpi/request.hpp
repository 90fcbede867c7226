// What all of FFTW's MPI planners come down to, and the problem that it is for one rank.
#pragma once

#include <anyfft/mpi.hpp>

#include "../shape.hpp"
#include "blocks.hpp"

namespace ANYFFT_FFTW_NAMESPACE {

// The arguments that say what is transformed, unchecked.
struct Extent {
  int rank;
  const Size* n;
  Size howmany = 1, in_block = 0, out_block = 0;

  // Throws for a bad argument.
  [[nodiscard]] std::span<const Size> checked_lengths() const;
};

struct MpiRequest {
  Extent extent;
  anyfft::kind kind;
  Arrays arrays;
  unsigned flags;
  const FFTW(r2r_kind) * r2r_kinds = nullptr;
  bool is_transpose = false;
};

// Out of place. If `howmany` is 0, it is the problem of one array.
mpi::problem problem_of(const MpiRequest& request, Membership member);

}  // namespace ANYFFT_FFTW_NAMESPACE
