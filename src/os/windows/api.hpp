// Windows' own header, without the macros that break the standard library.
#pragma once

#ifndef NOMINMAX
#define NOMINMAX
#endif
#define WIN32_LEAN_AND_MEAN
#include <windows.h>

#include <algorithm>
#include <cstdint>

#include "os/cpus.hpp"

namespace anyfft::detail::os {

// A thread has CPUs of one processor group only, so it gets the first that has any of these.
inline void bind_thread(HANDLE thread, const CpuSet& cpus) {
  const auto mask = cpus.mask();
  const auto word = std::ranges::find_if(mask, [](std::uint64_t each) { return each != 0; });
  if (word == mask.end()) return;
  const GROUP_AFFINITY affinity{*word, static_cast<WORD>(word - mask.begin()), {}};
  SetThreadGroupAffinity(thread, &affinity, nullptr);
}

}  // namespace anyfft::detail::os
