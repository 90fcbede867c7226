// Chooses the method and the radices of one-dimensional transforms, by the cost model alone.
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
  int threads = 1;
  std::int64_t groups = 1;  // So many such matrices are transformed, one after another.
};

class LinePlanner {
 public:
  explicit LinePlanner(const std::vector<Kernels>& available) : available_(available) {}

  // `count` lines are run together.
  LineRecipe complex_line(std::int64_t length, std::int64_t count, int threads);
  LineRecipe real_line(std::int64_t length, std::int64_t count, int threads);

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

  [[nodiscard]] bool takes_two_sweeps(std::int64_t length, int threads) const;
  LineRecipe smooth_line(std::int64_t length, std::int64_t count, int threads);
  void offer_direct(LineRecipe& best, std::int64_t count) const;
  void offer_mixed_radix(LineRecipe& best, const Kernels& kernels);
  void offer_sweeps(LineRecipe& best, bool real, int threads, std::int64_t height, std::int64_t layers);
  void offer_four_step(LineRecipe& best, bool real, int threads);
  void offer_rader(LineRecipe& best, int threads);
  void offer_bluestein(LineRecipe& best, int threads);
  void offer_factored(LineRecipe& best, int threads);

  const std::vector<Kernels>& available_;
  std::map<std::int64_t, Chain> chains_;
};

}  // namespace anyfft::detail::cpu
