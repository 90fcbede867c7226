// What core picks a convolution's padded lengths and blocks by.
#pragma once

#include <anyfft/jobs.hpp>
#include <bit>
#include <cmath>
#include <cstdint>

namespace anyfft::detail::gpu {

// A ConvolutionCost.
inline double convolution_cost(std::int64_t length, const convolution& request) {
  constexpr std::int64_t tile_bytes = 160 << 10;
  const std::int64_t longest_in_one_pass = tile_bytes / (request.precision == precision::f32 ? 4 : 8) /
                                           (request.domain == signal_domain::real ? 1 : 2);
  const std::int64_t odd_part = length >> std::countr_zero(static_cast<std::uint64_t>(length));
  const auto points = static_cast<double>(length);
  const double passes = request.rank == 1 && length > longest_in_one_pass ? 2.5 : 1;
  return points * (8 + std::log2(points)) * passes * (odd_part == 1 ? 1 : odd_part <= 35 ? 1.05 : 1.15);
}

}  // namespace anyfft::detail::gpu
