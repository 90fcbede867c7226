// How FFTW deals out an array: one dimension is cut into blocks of equal size, which go to the ranks in
// order. The last may be shorter, and the ranks beyond it hold nothing.
#pragma once

#include <cstddef>
#include <span>

#include "../precision.hpp"
#include "mpi/runner/communicator.hpp"

namespace ANYFFT_FFTW_NAMESPACE {

using detail::distributed::Membership;
using Size = std::ptrdiff_t;

// Those of fftw3-mpi.h, which this library cannot include, since it takes the communicators of any MPI.
enum MpiFlag : unsigned {
  scrambled_in = 1U << 27,
  scrambled_out = 1U << 28,
  transposed_in = 1U << 29,
  transposed_out = 1U << 30,
  mpi_flags = scrambled_in | scrambled_out | transposed_in | transposed_out
};

struct Range {
  Size count = 0, start = 0;
};

// A block of 0 is the default one.
Range own_range(Size length, Size block, Membership member);

// What fftw_mpi_local_size tells one rank. Programs count on FFTW's surplus, such as for a transposed output
// that they did not ask about, so `room` is what FFTW returns.
struct LocalSize {
  Range first, second;
  Size room = 1;
};

// For two or more lengths: the ranges along dimensions 0 and 1. The second is cut only if `transposed`.
LocalSize local_size_of_grid(std::span<const Size> lengths, Size howmany, Size block0, Size block1,
                             bool transposed, Membership member);

struct Line {
  Size length, howmany, in_block, out_block;
  bool forward;
  unsigned flags;

  // FFTW then cuts it by its factors, and heeds neither block.
  [[nodiscard]] bool is_factored(int ranks) const;
};

// The ranges of the input and of the output.
LocalSize local_size_of_line(const Line& line, Membership member);

}  // namespace ANYFFT_FFTW_NAMESPACE
