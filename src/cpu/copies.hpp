// Moving elements about, for layouts and orders that no kernel reads directly.
#pragma once

#include <cstdint>

#include "core/step.hpp"
#include "cpu/kernels/kernels.hpp"

namespace anyfft::detail::cpu {

// Rows and columns of elements, each of one real or of two.
struct Grid {
  Bytes row_stride, column_stride;
  Bytes imag;  // From an element's first real to its second.
};

struct Element {
  Element(Format format, Bytes real_bytes) : real_bytes(real_bytes), complex(format != Format::real) {}

  Bytes real_bytes;
  bool complex;

  [[nodiscard]] Bytes bytes() const { return complex ? 2 * real_bytes : real_bytes; }
};

// Source and target do not overlap.
void copy_grid(Element element, const Byte* source, Grid from, Byte* target, Grid to, std::int64_t rows,
               std::int64_t columns);

// target[i] = source[order[i]]
void gather_complex(Bytes complex_bytes, const Byte* source, const std::uint32_t* order, Byte* target,
                    std::int64_t count);

// target[i] = conj(source[-i])
void mirror_complex(Bytes complex_bytes, const Byte* source, Byte* target, std::int64_t count);

}  // namespace anyfft::detail::cpu
