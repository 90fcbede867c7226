// A length n = A * S whose factor A has only large primes and whose factor S has only small ones, so that
// convolutions are of the length of A alone. Every S-th input makes a row, each row is transformed and
// twiddled, and a transform down the A columns leaves the bins in natural order.
#pragma once

#include "cpu/columns.hpp"
#include "cpu/lines/line.hpp"

namespace anyfft::detail::cpu {

// All but the rows, which a derived class fills by so many `convolutions`.
class Factored : public Line {
 public:
  [[nodiscard]] Bytes scratch_bytes() const override;

 protected:
  Factored(const LineRecipe& recipe, const LineForm& form, std::int64_t convolutions, Tables& tables);

  // All of the input is read before any of the output is written.
  void transform(const Byte* in, Byte* out, Byte* scratch) const;

  // The convolutions from `begin` to `end`, and the twiddles of their rows.
  virtual void transform_rows(const Byte* in, Byte* matrix, Byte* scratch, std::int64_t begin,
                              std::int64_t end) const = 0;
  [[nodiscard]] virtual Bytes row_scratch_bytes() const { return row_->scratch_bytes(); }

  void twiddle(Byte* matrix, std::int64_t index) const;

  [[nodiscard]] const Kernels& kernels() const { return kernels_; }
  [[nodiscard]] const Line& row() const { return *row_; }
  [[nodiscard]] std::int64_t rows() const { return rows_; }
  [[nodiscard]] std::int64_t row_length() const { return row_length_; }
  [[nodiscard]] Bytes pitch() const { return pitch_; }
  [[nodiscard]] Byte* row_of(Byte* matrix, std::int64_t index) const { return matrix + index * pitch_; }

 private:
  const Kernels& kernels_;
  std::int64_t rows_, row_length_, convolutions_;
  Bytes width_, pitch_;
  int row_threads_, column_threads_;
  Strips strips_;
  std::unique_ptr<Line> row_;
  Columns columns_;
  const Byte* twiddles_;
};

}  // namespace anyfft::detail::cpu
