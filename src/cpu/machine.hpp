// The facts about the CPU that plans depend on.
#pragma once

#include <bit>

#include "cpu/kernels/kernels.hpp"
#include "os/os.hpp"

namespace anyfft::detail::cpu {

struct Machine {
  Bytes l1_bytes, l2_bytes;  // Of one core.
  // Whether a miss in those is dear, as on Intel's servers: stores then wait for their lines one at a time,
  // and the third-level cache is several times slower than AMD's. Prefetching and a small footprint pay there
  // alone.
  bool slow_misses;
};

inline bool is_intel() {
#if defined(__x86_64__)
  __builtin_cpu_init();
  return __builtin_cpu_is("intel") != 0;
#else
  return false;
#endif
}

inline const Machine& this_machine() {
  const auto cache = [](int level, Bytes typical) {
    const auto size = static_cast<Bytes>(os::cache_bytes(level));
    return size > 0 ? size : typical;
  };
  static const Machine machine{cache(1, Bytes{32} << 10), cache(2, Bytes{512} << 10), is_intel()};
  return machine;
}

// The first-level cache has 8 to 12 of these on every current core.
inline constexpr Bytes way_bytes = 4096;

// How many of `count` addresses, `distance` apart, compete for one of its sets.
constexpr std::int64_t lines_per_cache_set(int count, Bytes distance) {
  return (Bytes{count} << std::countr_zero(static_cast<std::uint64_t>(distance | way_bytes))) / way_bytes;
}

}  // namespace anyfft::detail::cpu
