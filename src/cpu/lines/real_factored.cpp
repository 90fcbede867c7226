// An odd real length with large and small factors, as in factored.hpp. Its rows are real, so two at a time
// are the parts of one complex row, which halves the convolutions.
//
// Going backward, Re X[k] - Im X[k] over all k is the Hartley transform of the result. That is its own
// inverse, and follows in the same way from the bins of a forward transform.
#include <cstring>

#include "cpu/copies.hpp"
#include "cpu/lines/factored.hpp"
#include "cpu/threads.hpp"

namespace anyfft::detail::cpu {
namespace {

template <class Real>
class RealFactoredLine final : public Factored {
 public:
  RealFactoredLine(const LineRecipe& recipe, const LineForm& form, Tables& tables)
      : Factored(recipe, {false, form.scale / 2, true, form.threads}, recipe.columns.length() / 2 + 1,
                 tables),
        backward_(form.backward),
        length_(recipe.length),
        pair_bytes_(whole_lines(row_length() * size)),
        spectrum_bytes_(whole_lines(length_ * size)) {}

  void run(const Byte* in, Byte* out, Byte* scratch) const override {
    const auto* const spectrum = reinterpret_cast<const Complex*>(scratch);
    if (!backward_) {
      transform(in, scratch, scratch + spectrum_bytes_);
      std::memcpy(out, scratch, (length_ / 2 + 1) * size);
      reinterpret_cast<Real*>(out)[1] = 0;
      return;
    }
    to_hartley(reinterpret_cast<const Complex*>(in), reinterpret_cast<Real*>(scratch));
    transform(scratch, scratch, scratch + spectrum_bytes_);
    to_hartley(spectrum, reinterpret_cast<Real*>(out));
  }

  [[nodiscard]] Bytes scratch_bytes() const override { return spectrum_bytes_ + Factored::scratch_bytes(); }

 private:
  using Complex = std::complex<Real>;
  static constexpr Bytes size = sizeof(Complex);

  void to_hartley(const Complex* bins, Real* reals) const {
    reals[0] = bins[0].real();
    for (std::int64_t k = 1; 2 * k < length_; ++k) {
      reals[k] = bins[k].real() - bins[k].imag();
      reals[length_ - k] = bins[k].real() + bins[k].imag();
    }
  }

  [[nodiscard]] Bytes row_scratch_bytes() const override { return pair_bytes_ + row().scratch_bytes(); }

  // The number of rows is odd, so the first pair overlaps the next, and gives only its first row.
  void transform_rows(const Byte* in, Byte* matrix, Byte* scratch, std::int64_t begin,
                      std::int64_t end) const override {
    const auto* const bins = reinterpret_cast<const Complex*>(scratch);
    for (std::int64_t pair = begin; pair < end; ++pair) {
      const std::int64_t first = pair == 0 ? 0 : 2 * pair - 1;
      copy_grid({Format::interleaved, size / 2}, in + first * size / 2, {0, rows() * size / 2, size / 2},
                scratch, {0, size, size / 2}, 1, row_length());
      row().run(scratch, scratch, scratch + pair_bytes_);
      for (std::int64_t index = first; index <= 2 * pair; ++index) {
        auto* const own = reinterpret_cast<Complex*>(row_of(matrix, index));
        for (std::int64_t k = 0; 2 * k < row_length(); ++k) {
          const std::int64_t mirror = k == 0 ? 0 : row_length() - k;
          const Complex a = bins[k], b = bins[mirror];
          const Complex bin = index == first ? Complex(a.real() + b.real(), a.imag() - b.imag())
                                             : Complex(a.imag() + b.imag(), b.real() - a.real());
          own[mirror] = std::conj(bin);
          own[k] = bin;
        }
        twiddle(matrix, index);
      }
    }
  }

  bool backward_;
  std::int64_t length_;
  Bytes pair_bytes_, spectrum_bytes_;
};

}  // namespace

std::unique_ptr<Line> make_real_factored(const LineRecipe& recipe, const LineForm& form, Tables& tables) {
  if (recipe.kernels->real_bytes() == 4)
    return std::make_unique<RealFactoredLine<float>>(recipe, form, tables);
  return std::make_unique<RealFactoredLine<double>>(recipe, form, tables);
}

}  // namespace anyfft::detail::cpu
