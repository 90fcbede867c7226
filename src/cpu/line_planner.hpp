// Chooses the method and the radices of one-dimensional transforms, by the cost model alone.
// It never sees the number of threads, so that cannot change the bits of a result.
#pragma once

#include <map>
#include <optional>
#include <vector>

#include "cpu/recipe.hpp"

namespace anyfft::detail::cpu {

// Where a transform of columns reads and writes, as in Columns::Shape, and how wide the whole row is.
struct ColumnSetting {
  Bytes row_width;
  std::optional<Bytes> source_pitch{}, target_pitch{};
  bool in_place = false;
  std::int64_t groups = 1;  // So many such matrices are transformed, one after another.
};

// In place, an overlapping last vector would read what its neighbour has written. So a single radix is
// followed by a pass of radix 1, which copies.
inline bool needs_second_pass(const Kernels& kernels, Bytes row_width, bool in_place) {
  return in_place && row_width % kernels.vector_bytes() != 0;
}

class LinePlanner {
 public:
  explicit LinePlanner(const std::vector<Kernels>& available) : available_(available) {}

  // `count` lines are run together.
  LineRecipe complex_line(std::int64_t length, std::int64_t count);
  LineRecipe real_line(std::int64_t length, std::int64_t count);

  // Of a smooth length, for a row at least one vector wide.
  ColumnRecipe columns(const Kernels& kernels, std::int64_t length, const ColumnSetting& setting);

  // The widest whose vectors are no wider than this, or null.
  [[nodiscard]] const Kernels* kernels_within(Bytes width) const;

 private:
  struct Passes {
    std::vector<int> radices;
    double cycles = 0;  // For each vector of data.
  };
  struct Chain {
    int radix;
    double cycles;
  };

  const Chain& twiddled_chain(std::int64_t length);
  Passes passes(const Kernels& kernels, std::int64_t length, const ColumnSetting& setting);

  LineRecipe smooth_line(std::int64_t length, std::int64_t count);
  void offer_direct(LineRecipe& best, std::int64_t count) const;
  void offer_mixed_radix(LineRecipe& best, const Kernels& kernels);
  void offer_sweeps(LineRecipe& best, bool real, std::int64_t height, std::int64_t layers);
  void offer_four_step(LineRecipe& best, bool real);
  void offer_rader(LineRecipe& best);
  void offer_bluestein(LineRecipe& best);
  void offer_factored(LineRecipe& best);

  const std::vector<Kernels>& available_;
  std::map<std::int64_t, Chain> chains_;
};

}  // namespace anyfft::detail::cpu
