// DFTI's packed formats, described apart from the library's own description.
#pragma once

#include <mkl_dfti.h>

#include <algorithm>
#include <cstdint>
#include <vector>

namespace anyfft::verify {

struct Slot {
  std::int64_t bin;
  bool imag;
};

// What each real of a packed spectrum of length n holds.
inline std::vector<Slot> slots_of(DFTI_CONFIG_VALUE format, std::int64_t n) {
  std::vector<Slot> slots;
  for (std::int64_t k = 0; k <= n / 2; ++k) {
    slots.push_back({k, false});
    if (format == DFTI_CCS_FORMAT || 2 * k % n != 0) slots.push_back({k, true});
  }
  if (format == DFTI_PERM_FORMAT && n % 2 == 0) std::rotate(slots.begin() + 1, slots.end() - 1, slots.end());
  return slots;
}

}  // namespace anyfft::verify
