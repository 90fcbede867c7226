// What all of FFTW's planners come down to.
#pragma once

#include <anyfft/anyfft.h>

#include <anyfft/problem.hpp>
#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "precision.hpp"

namespace ANYFFT_FFTW_NAMESPACE {

inline constexpr auto real_precision = sizeof(Real) == sizeof(float) ? precision::f32 : precision::f64;

// Unlike a problem, a shape has any rank from 1 up, loops that may be empty, and an output that may overlap
// itself. Every stride counts reals, since each call says anew how its complex numbers are stored.
struct Shape {
  anyfft::kind kind = anyfft::kind::forward;
  std::vector<axis> axes{}, loops{};
  std::vector<r2r_kind> r2r_kinds{};

  [[nodiscard]] bool only_copies_reals() const {
    return r2r_kinds.size() == 1 && r2r_kinds[0] == r2r_kind::r2hc && axes[0].length == 1;
  }
};

struct Arrays {
  void* in = nullptr;
  void* out = nullptr;
  bool split = false;
  void* in_imag = nullptr;  // Only for a complex side that is split.
  void* out_imag = nullptr;
};

using NativePlan = std::unique_ptr<anyfft_plan, decltype(&anyfft_plan_destroy)>;

// A plan of the C API. It outlives its handle in the cache, since FFTW's users plan in loops.
NativePlan make_native_plan(const problem& problem, int threads);

[[noreturn]] void refuse(const std::string& parameter, const std::string& reason);

// The product, unless that overflows.
std::int64_t checked_product(const char* parameter, std::int64_t first, std::int64_t second);

}  // namespace ANYFFT_FFTW_NAMESPACE
