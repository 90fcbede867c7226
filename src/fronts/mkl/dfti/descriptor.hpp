// What a DFTI handle stands for.
#pragma once

#include <mkl_dfti.h>

#include <algorithm>
#include <anyfft/error.hpp>
#include <array>
#include <cstdio>
#include <cstring>
#include <memory>
#include <new>

#include "fronts/mkl/descriptor/plans.hpp"
#include "os/environment.hpp"

namespace anyfft::detail::dfti {

// The first `count` of a program's MKL_LONGs, which on Windows may have 32 bits. They need no alignment.
inline descriptor::Strides read_longs(const void* longs, std::size_t count) {
  std::array<MKL_LONG, max_rank + 1> given{};
  std::memcpy(given.data(), longs, count * sizeof(MKL_LONG));
  descriptor::Strides values{};
  std::ranges::copy(given, values.begin());
  return values;
}

struct Descriptor {
  explicit Descriptor(const descriptor::Configuration& initial) : configuration(initial) {}

  descriptor::Configuration configuration;
  std::shared_ptr<const descriptor::Plans> plans;  // Null until the commit. Copies share it.
  std::array<char, DFTI_MAX_NAME_LENGTH> name{};
};

// A status cannot name the parameter, so with ANYFFT_VERBOSE=1 this prints the error.
inline void explain(const error& failure) noexcept {
  if (os::environment("ANYFFT_VERBOSE") == "1") (void)std::fprintf(stderr, "%s\n", failure.what());
}

// Runs an action that returns a status or throws. `refused` is the status of a bad argument.
template <class Action>
MKL_LONG status_of(const Action& action, MKL_LONG refused = DFTI_INCONSISTENT_CONFIGURATION) noexcept {
  try {
    return action();
  } catch (const error& failure) {
    explain(failure);
    switch (failure.code()) {
      case errc::invalid_argument:
        return refused;
      case errc::unsupported:
        return DFTI_UNIMPLEMENTED;
      case errc::out_of_memory:
        return DFTI_MEMORY_ERROR;
      default:
        return DFTI_MKL_INTERNAL_ERROR;
    }
  } catch (const std::bad_alloc&) {
    return DFTI_MEMORY_ERROR;
  } catch (...) {
    return DFTI_MKL_INTERNAL_ERROR;
  }
}

}  // namespace anyfft::detail::dfti
