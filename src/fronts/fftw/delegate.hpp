// How libfftw3_mpi makes plans that libfftw3's functions take.
#pragma once

#include <string>

#include "shape.hpp"

namespace ANYFFT_FFTW_NAMESPACE {

// What a plan passes its calls to.
class Delegate {
 public:
  Delegate() = default;
  Delegate(const Delegate&) = delete;
  Delegate& operator=(const Delegate&) = delete;
  virtual ~Delegate() = default;

  virtual void execute(void* in, void* out) = 0;
  [[nodiscard]] virtual std::string description() const = 0;
};

// A plan that awaits Plan::delegate_to(), or null if memory or wisdom is lacking. The shape serves only for
// wisdom and for costs. libfftw3 exports this for libfftw3_mpi, and for nothing else.
extern "C" [[gnu::visibility("default")]] FFTW(plan)
    FFTW(anyfft_delegating_plan)(const Shape* shape, const Arrays* arrays, unsigned flags);

}  // namespace ANYFFT_FFTW_NAMESPACE
