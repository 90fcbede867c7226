// What the distributed tests share. They run on every rank of MPI_COMM_WORLD, and never leave a test early on
// one rank alone. harness.cpp has their main().
#pragma once

#include <gtest/gtest.h>

#include <anyfft/mpi.hpp>
#include <functional>
#include <memory>

#include "verify/check.hpp"

namespace anyfft::verify {

int rank();
int ranks();
bool is_last_rank();

// Collective.
double sum_over_ranks(double value);

// Runs the problem, whose strides are filled in, on seeded random data in arrays of the sizes given. Checks
// the result against the reference, and that no other byte of the block changes but an in-place input.
testing::AssertionResult computes(const mpi::problem& problem, std::size_t in_bytes, std::size_t out_bytes,
                                  const std::function<void(const Call&)>& run);

// Runs after MPI_Finalize. A failure fails the program.
void after_finalize(std::function<void()> action);

// While it lives, the last rank can allocate little more memory.
std::shared_ptr<void> starve_last_rank();

// Operator new fails once on this thread, after succeeding so many times; or never, with -1. Returns what was
// left of the last count, which is -1 once it has failed.
std::int64_t fail_allocation(std::int64_t after);

// The next MPI_Isend of this rank fails.
void spoil_next_send();
// In bytes, since the last call.
int longest_send();

}  // namespace anyfft::verify
