// A batch of complex rows, through the native API or through DFTI.
#pragma once

#include <complex>
#include <cstdint>
#include <functional>

namespace anyfft::guest {

using Complex = std::complex<double>;

struct Rows {
  [[nodiscard]] std::int64_t points() const { return length * count; }

  // By default there is enough for 16 threads, in one job.
  std::int64_t length = 64, count = 512;
};

// Out of place. Holds its plan.
struct Transform {
  // Whether it turns an impulse in each row into ones. `out` is an array to use.
  [[nodiscard]] bool is_right(Complex* out = nullptr) const;

  // Of one call, in a process that has no workers yet. The caller is one.
  [[nodiscard]] int threads() const;

  Rows rows;
  std::function<void(Complex* in, Complex* out)> run;
};

// `threads` is options::threads, or THREAD_LIMIT.
Transform native(Rows rows = {}, int threads = 0);
Transform dfti(Rows rows = {}, int threads = 0);

}  // namespace anyfft::guest
