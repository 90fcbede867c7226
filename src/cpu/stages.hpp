// A Recipe made ready to run: loops over lines and strips, and the ways to combine them.
#pragma once

#include <memory>

#include "cpu/lines/line.hpp"
#include "cpu/memory.hpp"
#include "cpu/recipe.hpp"

namespace anyfft::detail::cpu {

struct Arrays {
  const Byte* in;
  Byte* out;
  Bytes in_imag, out_imag;  // From an element's real part to its imaginary part.

  [[nodiscard]] Arrays shifted(Bytes in_by, Bytes out_by) const {
    return {in + in_by, out + out_by, in_imag, out_imag};
  }
};

class Stage {
 public:
  Stage() = default;
  Stage(const Stage&) = delete;
  Stage& operator=(const Stage&) = delete;
  virtual ~Stage() = default;

  // The scratch is aligned to a cache line.
  virtual void run(const Arrays& arrays, Byte* scratch) const = 0;
  // Whole cache lines.
  [[nodiscard]] virtual Bytes scratch_bytes() const = 0;
  // The line that is all of this stage, if there is one: calling it directly saves a short transform's time.
  [[nodiscard]] virtual const Line* only_line() const { return nullptr; }
};

using MakeStage = std::unique_ptr<Stage>(const Recipe& recipe, Bytes real_bytes, Tables& tables);

// The first chooses among the others, by the recipe's action.
MakeStage make_stage;
MakeStage make_lines_stage, make_columns_stage, make_lanes_stage, make_through_output_stage;

}  // namespace anyfft::detail::cpu
