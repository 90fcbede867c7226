// The twiddled transposition of a four-step transform, between a strip in a work buffer and the matrix.
#pragma once

#include "cpu/columns.hpp"
#include "cpu/lines/line.hpp"

namespace anyfft::detail::cpu {

class Turns {
 public:
  // Each column of a strip has `bins` bins, and is a row of the matrix, `pitch` from the next.
  struct Shape {
    TurnKernel kernel;
    Strips strips;  // Of one layer.
    const Bytes* strip_rows;
    std::int64_t bins;
    Bytes pitch;
    bool backward;
    double scale;
  };

  Turns(const LineRecipe& recipe, const Shape& shape, Tables& tables);

  // `matrix` is the first row of the layer.
  void run(std::int64_t layer, std::int64_t strip, Byte* work, Byte* matrix, Byte* scratch) const;

  [[nodiscard]] Bytes scratch_bytes() const { return blocks_.scratch_bytes + steps_.scratch_bytes; }

 private:
  // One of the two tables of a Turn, with a row for each column. A long transform stores the rows of the
  // first period and the first row of every period, and multiplies them to make the others.
  struct Factors {
    std::int64_t row_length;
    const Byte* by_column;
    const Byte* by_period = nullptr;
    Bytes scratch_bytes = 0;
  };

  const Kernels& kernels_;
  Shape shape_;
  std::int64_t length_;
  Bytes column_bytes_;
  // In columns, and for each layer. Strips would not do: their width depends on the number of threads.
  std::int64_t period_, periods_;
  Factors blocks_{}, steps_{};
};

}  // namespace anyfft::detail::cpu
