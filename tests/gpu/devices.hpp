// The limits of some real GPUs, and of one so small that short transforms take every route.
#pragma once

#include <array>

#include "gpu/plan/limits.hpp"

namespace anyfft::verify {

using detail::gpu::Limits;

inline constexpr Limits h100{.prefetches_ranges = true, .max_cluster = 16};
inline constexpr Limits a100{.multiprocessors = 108,
                             .shared_bytes = 163 << 10,
                             .resident_shared_bytes = 164 << 10,
                             .l2_bytes = 40 << 20};
inline constexpr Limits rtx4090{.multiprocessors = 128,
                                .shared_bytes = 99 << 10,
                                .resident_threads = 1536,
                                .resident_shared_bytes = 100 << 10,
                                .f64_slowdown = 64,
                                .l2_bytes = 72 << 20};
inline constexpr Limits t4{.multiprocessors = 40,
                           .shared_bytes = 64 << 10,
                           .resident_threads = 1024,
                           .resident_shared_bytes = 64 << 10,
                           .f64_slowdown = 32,
                           .l2_bytes = 4 << 20};
inline constexpr Limits tiny{.multiprocessors = 1,
                             .max_threads = 256,
                             .shared_bytes = 17 << 10,
                             .resident_threads = 512,
                             .resident_shared_bytes = 32 << 10,
                             .l2_bytes = 700 << 10,
                             .max_groups = 7};
inline constexpr Limits tiny_clusters = [] {
  Limits limits = tiny;
  limits.max_cluster = 8;
  return limits;
}();

// As the portable engine sees a small GPU.
inline constexpr Limits ahead_of_time{.multiprocessors = 8,
                                      .max_threads = 256,
                                      .shared_bytes = 32 << 10,
                                      .resident_threads = 512,
                                      .resident_shared_bytes = 33 << 10,
                                      .l2_bytes = 0,
                                      .specialised = false,
                                      .prefetches = false};

inline constexpr std::array devices{h100, a100, rtx4090, t4, tiny, tiny_clusters};

}  // namespace anyfft::verify
