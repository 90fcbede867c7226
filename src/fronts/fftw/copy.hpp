#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "shape.hpp"

namespace ANYFFT_FFTW_NAMESPACE {

// Moves reals from one strided layout to another.
class Copy {
 public:
  Copy() = default;
  explicit Copy(std::vector<axis> dimensions);

  // Whether the two sides certainly share no memory, as run() needs.
  [[nodiscard]] bool are_apart(const void* from, const void* to) const;
  void run(const void* from, void* to) const;

 private:
  void run_from(std::size_t dimension, const std::byte* from, std::byte* to) const;

  // At least two, with strides in bytes. The last is the output's narrowest, and the one before it the
  // input's.
  std::vector<axis> dimensions_;
};

}  // namespace ANYFFT_FFTW_NAMESPACE
