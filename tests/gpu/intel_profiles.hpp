// One Intel GPU of each kind, for planning without it.
#pragma once

#include <stdexcept>
#include <string_view>

#include "backends/sycl/profiles.hpp"

namespace anyfft::verify {

// By the names of Intel's offline compiler: Max 1100, Arc B580, Arc A770 and Iris Xe.
inline detail::portable::Capabilities intel_profile(std::string_view name) {
  using namespace detail::portable;
  if (name == "pvc") return {448, 1024, 128 << 10, true, SIZE_MAX, true, xe_hpc};
  if (name == "bmg") return {160, 1024, 128 << 10, true, SIZE_MAX, true, xe2};
  if (name == "dg2") return {512, 1024, 64 << 10, false, SIZE_MAX, true, xe_hpg};
  if (name == "tgllp") return {96, 512, 64 << 10, false, SIZE_MAX, true, xe_lp};
  throw std::invalid_argument("the devices are pvc, bmg, dg2 and tgllp");
}

}  // namespace anyfft::verify
