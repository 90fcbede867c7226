// The boxes that the API offers: the blocks of a grid, and slabs.
//
// A rank that threw here would miss the making of the plan, where the others wait for it. So bad arguments
// give an empty box whose bounds tell the mistake, and validation throws that on every rank.
#pragma once

#include <anyfft/mpi.hpp>
#include <span>
#include <string>

namespace anyfft::detail::distributed {

// As mpi::block, into arrays of `entries` numbers. A null shape or grid is a mistake like any other.
void write_block(std::size_t entries, const std::int64_t* shape, const int* grid, int rank,
                 std::int64_t* lower, std::int64_t* upper);

// Throws the mistake that write_block() left in the box, if any. `side` is "in" or "out".
void refuse_bad_block(const mpi::box& box, const std::string& side);

// A rank's block when the global array is cut along one axis. A `halved` array has the bins of real rows.
mpi::box slab(std::span<const std::int64_t> lengths, bool halved, std::size_t axis, int rank, int ranks);

// Gives a box of a valid transform strides with no gaps. `order` lists its entries, the slowest first. With
// `pads_rows`, a row of reals takes the room of its bins.
void lay_out(mpi::box& box, std::span<const std::size_t> order, bool pads_rows);

}  // namespace anyfft::detail::distributed
