// The vector loops of loads, stores and copies of strided lines. They have a table of their own, so that
// adding one does not compile the butterflies again.
#pragma once

#include <array>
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

// What a line is multiplied by: a factor for each of its reals, or one for each of its complex numbers.
enum class Factors { for_each_real, real, complex, conjugate };
// It may work in place. The factors of a line are `factor_distance` after those of the one before.
using MultiplyKernel = void (*)(const Bunch&, std::int64_t reals, const Byte* factors, Bytes factor_distance);

using MagnitudeKernel = void (*)(const Bunch&, std::int64_t points);

// Between floats and another data_type.
using ConvertKernel = void (*)(const Byte* source, Byte* target, std::int64_t reals);

struct OperationKernels {
  Bytes complex_bytes = 0;
  MoveKernel move = nullptr;
  TransposeKernel transpose = nullptr;

  std::array<MultiplyKernel, 4> multiply{};
  MagnitudeKernel magnitude = nullptr, power = nullptr;
  void (*add_products)(const Byte* first, const Byte* second, Byte* sums, std::int64_t reals) = nullptr;
  void (*divide)(const Byte* divisors, Byte* quotients, std::int64_t reals) = nullptr;
  std::array<ConvertKernel, 5> widen{}, narrow{};  // By data_type, in single precision.

  [[nodiscard]] MultiplyKernel multiply_by(Factors factors) const {
    return multiply.at(static_cast<std::size_t>(factors));
  }
};

// `target` is one of Highway's. The first calls the others.
void add_operation_kernels(std::int64_t target, OperationKernels& kernels);
void add_pointwise_kernels(std::int64_t target, OperationKernels& kernels);

}  // namespace anyfft::detail::cpu
