#include "cpu/copies.hpp"

#include <algorithm>
#include <complex>
#include <cstdlib>
#include <cstring>
#include <utility>

#include "cpu/kernels/available.hpp"

namespace anyfft::detail::cpu {
namespace {

template <std::size_t Size>
void copy_pieces(const Byte* source, Grid from, Byte* target, Grid to, std::int64_t rows,
                 std::int64_t columns) {
  // A piece that has the size of a float or a double moves as one. Tiles narrower than 4 gain nothing.
  if (constexpr Bytes size = Size; size <= 8 && std::min(rows, columns) >= 4) {
    const TransposeKernel transpose = operation_kernels(2 * size).transpose;
    if (from.column_stride == size && to.row_stride == size)
      return transpose({source, target, rows, from.row_stride, to.column_stride}, columns);
    if (from.row_stride == size && to.column_stride == size)
      return transpose({source, target, columns, from.column_stride, to.row_stride}, rows);
  }
  // The inner loop follows the side that has the wider gaps, so that each of its cache lines comes once.
  const auto widest = [](Bytes a, Bytes b) { return std::max(std::abs(a), std::abs(b)); };
  const bool source_wider =
      widest(from.row_stride, from.column_stride) > widest(to.row_stride, to.column_stride);
  const Grid& wider = source_wider ? from : to;
  if (columns == 1 || (rows >= 4 && std::abs(wider.row_stride) < std::abs(wider.column_stride))) {
    std::swap(rows, columns);
    std::swap(from.row_stride, from.column_stride);
    std::swap(to.row_stride, to.column_stride);
  }
  // Fewer than 4 rows are too few for an inner loop, so they take turns while their cache lines are at hand.
  const std::int64_t turn = rows < 4 ? 128 : columns;
  for (std::int64_t first = 0; first < columns; first += turn) {
    const std::int64_t end = std::min(first + turn, columns);
    for (std::int64_t row = 0; row < rows; ++row) {
      const Byte* const in = source + row * from.row_stride;
      Byte* const out = target + row * to.row_stride;
#pragma GCC unroll 4
      for (std::int64_t column = first; column < end; ++column)
        std::memcpy(out + column * to.column_stride, in + column * from.column_stride, Size);
    }
  }
}

// Between rows of complex numbers and rows of their parts. Returns false if it is something else, or too
// narrow.
bool change_format(Bytes real_bytes, const Byte* source, Grid from, Byte* target, Grid to, std::int64_t rows,
                   std::int64_t columns) {
  const bool interleaves = to.imag == real_bytes && to.column_stride == 2 * real_bytes;
  const Grid &parts = interleaves ? from : to, &whole = interleaves ? to : from;
  if (parts.column_stride != real_bytes || whole.imag != real_bytes || whole.column_stride != 2 * real_bytes)
    return false;
  for (const Kernels& kernels : available_kernels(real_bytes == 4 ? precision::f32 : precision::f64)) {
    if (kernels.vector_bytes() > columns * real_bytes) continue;
    (interleaves ? kernels.interleave : kernels.deinterleave)(
        {from.row_stride, to.row_stride, columns * real_bytes}, parts.imag, source, target, rows);
    return true;
  }
  return false;
}

template <class Body>
void in_precision(Bytes complex_bytes, const Body& body) {
  complex_bytes == 8 ? body(std::complex<float>{}) : body(std::complex<double>{});
}

}  // namespace

void copy_grid(Element element, const Byte* source, Grid from, Byte* target, Grid to, std::int64_t rows,
               std::int64_t columns) {
  const bool in_parts = element.complex && (from.imag != element.real_bytes || to.imag != element.real_bytes);
  if (in_parts && change_format(element.real_bytes, source, from, target, to, rows, columns)) return;
  if (!in_parts && from.column_stride == element.bytes() && to.column_stride == element.bytes() &&
      columns * element.bytes() >= cache_line) {
    for (std::int64_t row = 0; row < rows; ++row)
      std::memcpy(target + row * to.row_stride, source + row * from.row_stride, columns * element.bytes());
    return;
  }
  const Bytes piece = in_parts ? element.real_bytes : element.bytes();
  const auto copy = piece == 4 ? copy_pieces<4> : piece == 8 ? copy_pieces<8> : copy_pieces<16>;
  copy(source, from, target, to, rows, columns);
  if (in_parts) copy(source + from.imag, from, target + to.imag, to, rows, columns);
}

void gather_complex(Bytes complex_bytes, const Byte* source, const std::uint32_t* order, Byte* target,
                    std::int64_t count) {
  in_precision(complex_bytes, [=]<class C>(C /*type*/) {
#pragma GCC unroll 4
    for (std::int64_t i = 0; i < count; ++i) {
      std::memcpy(target + i * sizeof(C), source + order[i] * sizeof(C), sizeof(C));
    }
  });
}

void mirror_complex(Bytes complex_bytes, const Byte* source, Byte* target, std::int64_t count) {
  in_precision(complex_bytes, [=]<class C>(C /*type*/) {
    for (std::int64_t i = 0; i < count; ++i) {
      reinterpret_cast<C*>(target)[i] = std::conj(reinterpret_cast<const C*>(source)[-i]);
    }
  });
}

}  // namespace anyfft::detail::cpu
