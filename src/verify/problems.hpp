// Problems to test with, and facts about them.
#pragma once

#include <anyfft/problem.hpp>
#include <array>
#include <cstdint>
#include <initializer_list>
#include <string>
#include <vector>

#include "verify/reference.hpp"

namespace anyfft::verify {

inline constexpr std::array precisions{precision::f32, precision::f64};
inline constexpr std::array kinds{kind::forward, kind::backward, kind::real_forward, kind::real_backward};
inline constexpr std::array r2r_kinds{r2r_kind::r2hc, r2r_kind::hc2r, r2r_kind::dht,  r2r_kind::dct1,
                                      r2r_kind::dct2, r2r_kind::dct3, r2r_kind::dct4, r2r_kind::dst1,
                                      r2r_kind::dst2, r2r_kind::dst3, r2r_kind::dst4};
inline constexpr std::array r2r_names{"r2hc", "hc2r", "dht",  "dct1", "dct2", "dct3",
                                      "dct4", "dst1", "dst2", "dst3", "dst4"};
inline constexpr std::array placements{placement::out_of_place, placement::in_place};

// SplitMix64 (Steele, Lea and Flood, 2014): the same numbers with every compiler.
class Random {
 public:
  explicit Random(std::uint64_t seed) : state_(seed) {}

  std::uint64_t bits() {
    std::uint64_t z = state_ += 0x9e3779b97f4a7c15;
    z = (z ^ (z >> 30)) * 0xbf58476d1ce4e5b9;
    z = (z ^ (z >> 27)) * 0x94d049bb133111eb;
    return z ^ (z >> 31);
  }
  // From -1 to 1.
  double real() { return static_cast<double>(static_cast<std::int64_t>(bits())) * 0x1p-63; }
  // Both ends included.
  std::int64_t between(std::int64_t low, std::int64_t high) {
    return low + static_cast<std::int64_t>(bits() % static_cast<std::uint64_t>(high - low + 1));
  }
  std::int64_t log_uniform(std::int64_t low, std::int64_t high);
  bool one_in(int n) { return between(1, n) == 1; }
  template <class T>
  T pick(std::initializer_list<T> choices) {
    return choices.begin()[between(0, std::ssize(choices) - 1)];
  }

 private:
  std::uint64_t state_;
};

inline bool is_real(const problem& problem, bool output) {
  return problem.kind == kind::real_to_real ||
         problem.kind == (output ? kind::real_backward : kind::real_forward);
}

// The batch axes and then the transformed ones, with the number of elements that one side has along each.
std::vector<axis> side_axes(const problem& problem, bool output);

// Where each of those elements starts, in reals from the side's pointer.
std::vector<std::int64_t> element_places(const problem& problem, bool output);

// As C++ that makes it.
std::string describe(const problem& problem);

// `count` one-dimensional transforms, out of place, with stride `count` and distance 1.
problem interleaved(precision precision, kind kind, std::int64_t length, std::int64_t count);

// What programs usually ask for: rank 1 to 3, lengths to several hundred, up to 100 in a batch that is
// packed, padded, interleaved or on both sides of the transformed axes.
problem random_regular_problem(Random& random, std::int64_t max_points);

// Anything valid: rank 1 to 7, up to three batch axes, strides in any order and of either sign, offsets,
// aliased input, and in-place layouts whose sides differ.
problem random_irregular_problem(Random& random, std::int64_t max_points);

// Either of those, as a real-to-real problem with a kind for each axis.
problem random_r2r_problem(Random& random, std::int64_t max_points);

}  // namespace anyfft::verify
