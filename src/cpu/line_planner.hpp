// Chooses the method and the radices of one-dimensional transforms, by the cost model alone.
// It never sees the number of threads, so that cannot change the bits of a result.
#pragma once

#include <limits>
#include <optional>
#include <vector>

#include "cpu/recipe.hpp"

namespace anyfft::detail::cpu {

// Where a transform of columns reads and writes, as in Columns::Shape, and how wide the whole row is.
struct ColumnSetting {
  Bytes row_width;
  std::optional<Bytes> source_pitch{}, target_pitch{};
  std::int64_t groups = 1;  // So many such matrices are transformed, one after another.
};

inline constexpr double never = std::numeric_limits<double>::infinity();

inline LineRecipe undecided(std::int64_t length) { return {.length = length, .cycles = never}; }

inline void keep_cheaper(LineRecipe& best, LineRecipe candidate) {
  if (candidate.cycles < best.cycles) best = std::move(candidate);
}

// The lengths that Bluestein's convolution may take, if it needs so many points.
std::vector<std::int64_t> padded_lengths(std::int64_t least);
bool suits_rader(std::int64_t length);

class LinePlanner {
 public:
  explicit LinePlanner(const std::vector<Kernels>& available) : available_(available) {}

  // `count` lines are run together.
  LineRecipe complex_line(std::int64_t length, std::int64_t count);
  LineRecipe real_line(std::int64_t length, std::int64_t count);
  // Both axes of a plane. It never wins if there is no kernel for that side.
  [[nodiscard]] LineRecipe square(std::int64_t side) const;

  // Of a smooth length, for a row at least one vector wide.
  ColumnRecipe columns(const Kernels& kernels, std::int64_t length, const ColumnSetting& setting);

  // The widest whose vectors are no wider than this, or null.
  [[nodiscard]] const Kernels* kernels_within(Bytes width) const;

 private:
  // The first and last radix of a transform of columns, or 1 for any. A chain does the rest.
  struct Ends {
    int first, last;
    double cycles;  // For each vector of data.
  };

  Ends choose_ends(const Kernels& kernels, std::int64_t length, const ColumnSetting& setting);
  double least_cycles(const Kernels& kernels, std::int64_t length);

  LineRecipe smooth_line(std::int64_t length, std::int64_t count);
  void offer_direct(LineRecipe& best, std::int64_t count) const;
  void offer_mixed_radix(LineRecipe& best, const Kernels& kernels);
  void offer_sweeps(LineRecipe& best, bool real, std::int64_t height, std::int64_t layers);
  void offer_four_step(LineRecipe& best, bool real);

  // A length that is not smooth has many ways, each around a smooth line. So they are compared in outline,
  // with that line undecided, and only the winner's is planned.
  LineRecipe rough_outline(std::int64_t length);
  void complete(LineRecipe& outline);
  double smooth_cycles(std::int64_t length);
  void offer_around(LineRecipe& best, Method method, LineRecipe&& part, double cycles,
                    ColumnRecipe columns = {}) const;
  void offer_rader(LineRecipe& best);
  void offer_bluestein(LineRecipe& best, bool real);
  void offer_factored(LineRecipe& best, bool real);

  const std::vector<Kernels>& available_;
};

}  // namespace anyfft::detail::cpu
