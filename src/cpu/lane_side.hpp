// The input or the output of a step in lanes, and how a bundle of its tiles moves to or from a buffer.
//
// A tile is what one lane holds: a line, or all the lines of a few axes. The buffer has a row for each
// element of a tile, the narrowest axis fastest, and a column for each tile of the bundle.
#pragma once

#include <vector>

#include "cpu/copies.hpp"
#include "cpu/recipe.hpp"

namespace anyfft::detail::cpu {

class LaneSide {
 public:
  LaneSide(const Recipe& recipe, bool output);

  // Whether the array is like a buffer already, apart from its pitch.
  [[nodiscard]] bool is_in_lanes() const {
    return !in_parts_ && runs_.size() == 1 && distance_ == element_.bytes();
  }
  [[nodiscard]] Bytes pitch() const { return stride_; }
  // Whether the neighbours of an element in memory belong to the next tiles.
  [[nodiscard]] bool is_woven() const {
    return distance_ == (in_parts_ ? element_.real_bytes : element_.bytes());
  }

  // Of one tile: along its narrowest axis, and in all.
  [[nodiscard]] Bytes line_bytes() const { return line_elements_ * element_.bytes(); }
  [[nodiscard]] Bytes tile_bytes() const { return std::ssize(runs_) * run_length_ * element_.bytes(); }
  [[nodiscard]] Bytes element_bytes() const { return element_.bytes(); }

  // For each tile, by the cost model.
  [[nodiscard]] double cycles() const;

  // `count` tiles, for a buffer of `lanes` columns. `imag` is as in Arrays. The lanes that are left over
  // repeat the last tile, and may be stored over it.
  void load(const Byte* array, Bytes imag, Byte* buffer, std::int64_t lanes, std::int64_t count) const;
  void store(const Byte* buffer, Byte* array, Bytes imag, std::int64_t lanes, std::int64_t count) const;

 private:
  [[nodiscard]] bool is_contiguous() const { return !in_parts_ && stride_ == element_.bytes(); }
  [[nodiscard]] Grid in_array(Bytes imag) const { return {stride_, distance_, split_ ? imag : imag_}; }
  [[nodiscard]] Grid in_buffer(std::int64_t lanes) const {
    return {lanes * element_.bytes(), element_.bytes(), element_.real_bytes};
  }

  const Kernels& kernels_;
  Element element_;
  bool split_, in_parts_, leaves_spare_lanes_, vectorises_;
  Bytes imag_;      // Unless it is split.
  Bytes distance_;  // Between tiles.
  std::int64_t line_elements_;
  // A tile is some runs of evenly spaced elements, which start at these offsets.
  std::vector<Bytes> runs_{0};
  std::int64_t run_length_;
  Bytes stride_;
};

// The fewest tiles that fill the vectors of a step in lanes.
std::int64_t fewest_lanes(const Recipe& recipe);

}  // namespace anyfft::detail::cpu
