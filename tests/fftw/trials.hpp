// Random calls of FFTW's planners.
#pragma once

#include <array>
#include <cstddef>
#include <random>
#include <string>
#include <vector>

#include "library.hpp"

enum class Family { dft, r2c, c2r, r2r };
enum class Level { fixed_rank, basic, advanced, guru, guru64, guru_split, guru64_split };

struct Side {
  bool complex = false;
  std::vector<std::ptrdiff_t> lengths, strides;  // Of the axes and then the loops, in the planner's units.
  std::vector<int> embed;                        // For the advanced level; empty for a null pointer.
  int stride = 1, distance = 0;
  std::ptrdiff_t unit = 1, real = 0, imag = 0;  // In reals: of a stride, and the places of the first element.

  // Of every real of this side.
  [[nodiscard]] std::vector<std::ptrdiff_t> places() const;
};

struct Trial {
  Family family;
  Level level;
  bool in_place;
  int sign;
  std::vector<int> n{}, howmany{};
  std::vector<fftw_r2r_kind> kinds{};
  Side in{}, out{};
  std::ptrdiff_t memory_reals = 0;  // Both sides lie in one array.

  // The same transform, which at the guru levels is out of place and has no negative stride. FFTW refuses
  // some strides in place, and its planner overflows the stack on some negative ones.
  [[nodiscard]] Trial as_fftw_takes_it() const;

  [[nodiscard]] std::string planner() const;
  [[nodiscard]] std::string description() const;

  [[nodiscard]] fftw_plan plan(const Library& library, void* memory, std::size_t real_bytes) const;
  void execute_on(const Library& library, fftw_plan plan, void* memory, std::size_t real_bytes) const;
};

Trial random_trial(std::mt19937& random);
