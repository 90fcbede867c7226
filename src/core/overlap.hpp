// Whether a strided layout gives two indices the same address.
#pragma once

#include <cstdint>
#include <vector>

namespace anyfft::detail {

struct Run {
  std::int64_t length, stride;
};

enum class Overlap { none, found, undecided };

// Exact, except that the search gives up on several long axes that weave through each other.
// The sum of (length - 1) * |stride| must be below 2^61.
Overlap find_overlap(std::vector<Run> runs);

}  // namespace anyfft::detail
