// Asking for cache lines before they are needed. The compiler would drop a function that does nothing else,
// so each has an empty statement that it must keep.
#pragma once

#include "cpu/kernels/kernels.hpp"

namespace anyfft::detail::cpu {

// One that is about to be written. Intel's cores would otherwise wait for the lines of scattered stores one
// at a time.
[[gnu::always_inline]] inline void claim(const Byte* line) {
  __builtin_prefetch(line, 1, 3);
  asm volatile("");
}

// One that is about to be read.
[[gnu::always_inline]] inline void fetch_near(const Byte* line) {
  __builtin_prefetch(line, 0, 3);
  asm volatile("");
}

// One that is needed a little later, into the second-level cache.
[[gnu::always_inline]] inline void fetch(const Byte* line) {
  __builtin_prefetch(line, 0, 2);
  asm volatile("");
}

inline void claim_all(const Byte* data, Bytes size) {
  for (Bytes at = 0; at < size; at += cache_line) claim(data + at);
}

// It does nothing if the data is null.
inline void fetch_all(const Byte* data, Bytes size) {
  for (Bytes at = 0; data != nullptr && at < size; at += cache_line) fetch(data + at);
}

}  // namespace anyfft::detail::cpu
