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
  bool operator==(const Reals&) const = default;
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

// result = left * right, for `count` pairs of the last two. A pitch is from one row to the next.
struct MatrixProduct {
  const Byte *left, *right;
  Byte* result;  // Shares no memory with the others.
  Bytes left_pitch, right_pitch, result_pitch;
  std::int64_t rows, inner, width;
  std::int64_t count = 1;
  Bytes right_distance = 0, result_distance = 0;
};
using MatrixKernel = void (*)(const MatrixProduct&);

// Target point k is a * (source point k) + b * conj(source point half - k). One side has interleaved points,
// and the other is a line with their parts in two runs of neighbours, of which a target may lack one.
struct Pairing {
  std::int64_t half;
  Move::Source real, imag;
  // Eight rows of reals with an entry for each k from 1: the parts of a and of b, for k and then for half -
  // k.
  const Byte* table = nullptr;
  std::int64_t pitch = 0;
};
// Does k and half - k, for k from begin + 1 to `end`.
using PairingKernel = void (*)(const Pairing&, const Bunch&, std::int64_t begin, std::int64_t end);

// The real part of point p is real 2p of a line, and its imaginary part real 2p from the line's other end. On
// its way each of those reals is multiplied by a factor, and each point by its entry of a table.
struct Crossing {
  std::int64_t points;
  double even_factor, odd_factor;
  const Byte* table;
};
// Does the points from `begin` to `end`, and as many from the other end.
using CrossingKernel = void (*)(const Crossing&, const Bunch&, std::int64_t begin, std::int64_t end);

struct OperationKernels {
  Bytes complex_bytes = 0;
  MoveKernel move = nullptr;
  TransposeKernel transpose = nullptr;

  std::array<MultiplyKernel, 4> multiply{};
  MagnitudeKernel magnitude = nullptr, power = nullptr;
  void (*add_products)(const Byte* first, const Byte* second, Byte* sums, std::int64_t reals) = nullptr;
  void (*divide)(const Byte* divisors, Byte* quotients, std::int64_t reals) = nullptr;
  std::array<ConvertKernel, 5> widen{}, narrow{};  // By data_type, in single precision.

  std::int64_t vector_reals = 0;
  MatrixKernel multiply_matrices = nullptr;
  std::array<PairingKernel, 2> pair{};  // From a line, and to one.
  std::array<CrossingKernel, 2> cross{};

  [[nodiscard]] MultiplyKernel multiply_by(Factors factors) const {
    return multiply.at(static_cast<std::size_t>(factors));
  }
};

// `target` is one of Highway's. The first calls the others.
void add_operation_kernels(std::int64_t target, OperationKernels& kernels);
void add_real_to_real_kernels(std::int64_t target, OperationKernels& kernels);
void add_pointwise_kernels(std::int64_t target, OperationKernels& kernels);

}  // namespace anyfft::detail::cpu
