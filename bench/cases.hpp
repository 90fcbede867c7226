// The cases of a benchmark: typed, listed in a file, or drawn from a seed.
#pragma once

#include <anyfft/problem.hpp>
#include <cstdint>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "verify/shapes.hpp"

namespace anyfft::bench {

// A row of a list. Every case is unscaled.
struct Case {
  std::string group;
  std::string text;  // "c2c,f32,256x256,1,packed"
  anyfft::problem problem;

  [[nodiscard]] bool in_place() const { return problem.placement == placement::in_place; }
  [[nodiscard]] std::size_t bytes(bool output) const { return verify::side_bytes(problem, output); }

  // The only gaps in an output are at the ends of real rows in place, and a library may leave anything there.
  template <class Real>
  void zero_gaps(std::span<Real> output) const {
    if (!in_place() || problem.kind != kind::real_backward) return;
    const auto length = static_cast<std::size_t>(problem.axes.back().length), pitch = length / 2 * 2 + 2;
    for (std::size_t row = 0; row + pitch <= output.size(); row += pitch) {
      output[row + length] = output[row + pitch - 1] = 0;
    }
  }
};

using Range = std::pair<std::int64_t, std::int64_t>;

Case parse_case(const std::string& group, const std::string& text);
std::vector<Case> read_cases(const std::string& path);

// One-dimensional cases of any length in the range, each with a batch of about `bytes`, or of one.
std::vector<Case> random_lengths(std::uint64_t seed, int count, Range lengths, std::int64_t bytes);

// What a sweep draws for one kind of device.
struct Sweep {
  int count;
  int batched_percent;
  Range batch_points;  // In a whole batch.
};

// Everyday shapes: ranks 1 to 3, every kind and layout, and mostly lengths with small factors.
std::vector<Case> everyday_shapes(std::uint64_t seed, const Sweep& sweep);

}  // namespace anyfft::bench
