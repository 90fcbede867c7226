#pragma once

#include <cstdint>
#include <random>

namespace anyfft::verify {

// Whole numbers from `least` to `most`. With one seed, every rank draws the same ones.
class Dice {
 public:
  explicit Dice(int seed) : generator(seed) {}
  int operator()(std::int64_t least, std::int64_t most) {
    return static_cast<int>(least + generator() % (most - least + 1));
  }

  std::mt19937 generator;
};

}  // namespace anyfft::verify
