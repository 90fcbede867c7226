// Checks a convolution, and picks the lengths of its transforms.
#pragma once

#include <anyfft/jobs.hpp>
#include <cstdint>

#include "core/problem.hpp"

namespace anyfft::detail {

// An engine's time, in any unit, for one axis of one line or block whose transform has this length. Only
// lengths with no prime factor above 7 are asked about.
using ConvolutionCost = double (*)(std::int64_t length, const convolution& request);

// Throws anyfft::error, naming the parameter, unless every engine can take it.
Problem validated(const convolution& request, ConvolutionCost cost);

}  // namespace anyfft::detail
