// What all of FFTW's planners come down to.
#pragma once

#include <anyfft/anyfft.h>

#include <anyfft/problem.hpp>
#include <array>
#include <cstdint>
#include <cstdio>
#include <exception>
#include <memory>
#include <string>
#include <vector>

#include "os/environment.hpp"
#include "precision.hpp"

namespace ANYFFT_FFTW_NAMESPACE {

inline constexpr auto real_precision = sizeof(Real) == sizeof(float) ? precision::f32 : precision::f64;

inline constexpr std::array r2r_kinds_by_value{r2r_kind::r2hc, r2r_kind::hc2r, r2r_kind::dht,  r2r_kind::dct1,
                                               r2r_kind::dct3, r2r_kind::dct2, r2r_kind::dct4, r2r_kind::dst1,
                                               r2r_kind::dst3, r2r_kind::dst2, r2r_kind::dst4};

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

// A null plan cannot name the parameter, so with ANYFFT_VERBOSE=1 this prints the error.
inline void explain(const std::exception& failure) noexcept {
  if (detail::os::environment("ANYFFT_VERBOSE") == "1") (void)std::fprintf(stderr, "%s\n", failure.what());
}

// The product, unless that overflows.
std::int64_t checked_product(const char* parameter, std::int64_t first, std::int64_t second);

}  // namespace ANYFFT_FFTW_NAMESPACE
