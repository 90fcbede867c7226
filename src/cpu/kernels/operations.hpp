// The vector loops of loads, stores and copies of strided lines. They have a table of their own, so that
// adding one does not compile the butterflies again.
#pragma once

#include <cstdint>
#include <optional>

#include "cpu/kernels/kernels.hpp"

namespace anyfft::detail::cpu {

// A few contiguous lines that are in cache together, and where their results go.
struct Bunch {
  const Byte* source;
  Byte* target;
  std::int64_t count;
  Bytes source_distance, target_distance;

  [[nodiscard]] const Byte* source_line(std::int64_t line) const { return source + line * source_distance; }
  [[nodiscard]] Byte* target_line(std::int64_t line) const { return target + line * target_distance; }
};

// Evenly spaced reals of a line, by their indices.
struct Reals {
  std::int64_t first, step;

  constexpr std::int64_t operator[](std::int64_t i) const { return first + i * step; }
};

// Fills `count` reals of each target line from its source line.
struct Move {
  struct Source {
    Reals reals;
    double factor;  // With 0, nothing is read and zeros are written.
  };

  Reals target;  // Rising.
  std::int64_t count;
  Source source;
  std::optional<Source> second_source{};  // For the real after each of the target's, whose step is then 2.
};
using MoveKernel = void (*)(const Move&, const Bunch&);

// Real j of source line i becomes real i of target line j, for j below `length`. Both `length` and the
// bunch's count are at least 2.
using TransposeKernel = void (*)(const Bunch&, std::int64_t length);

struct OperationKernels {
  Bytes complex_bytes = 0;
  MoveKernel move = nullptr;
  TransposeKernel transpose = nullptr;
};

// `target` is one of Highway's.
void add_operation_kernels(std::int64_t target, OperationKernels& kernels);

}  // namespace anyfft::detail::cpu
