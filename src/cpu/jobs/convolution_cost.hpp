// What core picks a convolution's padded lengths and blocks by.
#pragma once

#include <anyfft/jobs.hpp>
#include <bit>
#include <cmath>
#include <cstdint>

namespace anyfft::detail::cpu {

// A ConvolutionCost.
inline double convolution_cost(std::int64_t length, const convolution& /*request*/) {
  const int twos = std::countr_zero(static_cast<std::uint64_t>(length));
  const auto points = static_cast<double>(length);
  return (points * (2 + std::log2(points)) + 200) * (length >> twos == 1 ? 1 : twos >= 4 ? 1.1 : 1.3);
}

}  // namespace anyfft::detail::cpu
