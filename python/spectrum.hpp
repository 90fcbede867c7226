// Finishes the spectrum of a real array in the host's memory, of which a plan wrote n/2 + 1 bins in each row.
#pragma once

#include <algorithm>
#include <cstdlib>

#include "arrays.hpp"

namespace anyfft::python {

template <class Real>
class Spectrum {
 public:
  // The last of `axes` is the real one, of this length.
  Spectrum(const View& bins, std::span<const std::size_t> axes, std::int64_t length)
      : bins_(bins), axes_(axes), length_(length) {}

  void conjugate() const { sweep(0, 0, length_ / 2 + 1, 1); }
  // X[-k] = conj(X[k]).
  void mirror() const { sweep(length_ / 2 + 1, (length_ - 1) / 2, (length_ - 1) / 2, -1); }

 private:
  // Index i is written from index `from + i * step`, but on some axes index 0 is its own image.
  struct Loop {
    std::int64_t count, stride, from, step;  // The stride counts reals.
    bool keeps_first;
  };

  void sweep(std::int64_t to, std::int64_t from, std::int64_t count, std::int64_t step) const {
    std::vector<Loop> loops;
    loops.reserve(bins_.shape.size());
    Real* const source = static_cast<Real*>(bins_.data);
    Real* target = source;
    for (std::size_t i = 0; i < bins_.shape.size(); ++i) {
      const std::int64_t size = bins_.shape[i], stride = bins_.strides[i] / std::int64_t{sizeof(Real)};
      if (i == axes_.back()) {
        target += to * stride;
        loops.push_back({count, stride, from, step, false});
      } else if (size > 1) {
        const bool reverses = step < 0 && std::ranges::count(axes_, i) != 0;
        loops.push_back({size, stride, reverses ? size : 0, reverses ? -1 : 1, reverses});
      }
    }
    std::ranges::sort(loops, std::greater{}, [](const Loop& loop) { return std::abs(loop.stride); });
    run(loops, source, target);
  }

  static void run(std::span<const Loop> loops, const Real* source, Real* target) {
    const Loop loop = loops[0];
    const auto each = [&](std::int64_t stride, std::int64_t step, const auto& action) {
      if (loop.keeps_first) action(source, target);
      for (std::int64_t i = loop.keeps_first ? 1 : 0; i < loop.count; ++i) {
        action(source + (loop.from + i * step) * stride, target + i * stride);
      }
    };
    const auto copy = [](const Real* from, Real* to) {
      const Real real = from[0], imaginary = from[1];
      to[0] = real;
      to[1] = -imaginary;
    };
    if (loops.size() > 1) {
      each(loop.stride, loop.step, [&](const Real* from, Real* to) { run(loops.subspan(1), from, to); });
    } else if (loop.stride == 2) {  // With constants, the compiler uses vectors.
      loop.step == 1 ? each(2, 1, copy) : each(2, -1, copy);
    } else {
      each(loop.stride, loop.step, copy);
    }
  }

  const View& bins_;
  std::span<const std::size_t> axes_;
  std::int64_t length_;
};

}  // namespace anyfft::python
