// Real transforms by way of a complex one.
#include <algorithm>
#include <cstring>

#include "core/roots.hpp"
#include "cpu/copies.hpp"
#include "cpu/lines/line.hpp"
#include "cpu/threads.hpp"

namespace anyfft::detail::cpu {
namespace {

// An even length: neighbouring reals are one complex number, and bins k and n / 2 - k are then untangled.
class RealHalfLine final : public Line {
 public:
  RealHalfLine(const LineRecipe& recipe, const LineForm& form, Tables& tables)
      : backward_(form.backward),
        threads_(form.threads),
        half_(recipe.length / 2),
        lines_at_once_(std::max<std::int64_t>(1, chunk_bytes / (half_ * recipe.kernels->complex_bytes))),
        pair_(backward_ ? recipe.kernels->unpair : recipe.kernels->pair),
        complex_(make_line(
            recipe.parts[0],
            {backward_, backward_ ? 2 * form.scale : form.scale, backward_ || form.in_place, form.threads},
            tables)) {
    TableWriter factors = tables.complex(half_ / 2);
    factors_ = factors.begin();
    const Roots roots(recipe.length);
    for (std::int64_t k = 1; k <= half_ / 2; ++k) {
      const std::complex<double> root = roots[k];
      factors.push({(1 + root.imag()) / 2, (backward_ ? root.real() : -root.real()) / 2});
    }
  }

  void run(const Byte* in, Byte* out, Byte* scratch) const override {
    if (backward_) pair(in, out);
    complex_->run(backward_ ? out : in, out, scratch);
    if (!backward_) pair(out, out);
  }

  void run_many(const Byte* in, Byte* out, Byte* scratch, std::int64_t count, Bytes in_distance,
                Bytes out_distance) const override {
    for (std::int64_t first = 0; first < count; first += lines_at_once_) {
      const std::int64_t lines = std::min(lines_at_once_, count - first);
      const Byte* const source = in + first * in_distance;
      Byte* const target = out + first * out_distance;
      if (backward_) {
        pair_each(source, target, lines, in_distance, out_distance);
        complex_->run_many(target, target, scratch, lines, out_distance, out_distance);
      } else {
        complex_->run_many(source, target, scratch, lines, in_distance, out_distance);
        pair_each(target, target, lines, out_distance, out_distance);
      }
    }
  }

  [[nodiscard]] Bytes scratch_bytes() const override { return complex_->scratch_bytes(); }

 private:
  // Short lines go together, so that they can share vectors, and stay in the first-level cache.
  static constexpr Bytes chunk_bytes = 4096;

  void pair(const Byte* in, Byte* out) const {
    parallel_for(threads_, half_ / 2, [&](std::int64_t begin, std::int64_t end, int /*slot*/) {
      pair_(factors_, in, out, half_, begin + 1, end);
    });
  }

  void pair_each(const Byte* in, Byte* out, std::int64_t count, Bytes in_distance, Bytes out_distance) const {
    for (std::int64_t i = 0; i < count; ++i) pair(in + i * in_distance, out + i * out_distance);
  }

  bool backward_;
  int threads_;
  std::int64_t half_, lines_at_once_;
  PairKernel pair_;
  std::unique_ptr<Line> complex_;
  const Byte* factors_;
};

// An odd length that is too short or too nearly prime to be cut into columns.
class RealEmbeddedLine final : public Line {
 public:
  RealEmbeddedLine(const LineRecipe& recipe, const LineForm& form, Tables& tables)
      : backward_(form.backward),
        length_(recipe.length),
        real_(recipe.kernels->real_bytes()),
        buffer_bytes_(whole_lines(2 * real_ * length_)),
        complex_(make_line(recipe.parts[0], {backward_, form.scale, true, form.threads}, tables)) {}

  void run(const Byte* in, Byte* out, Byte* scratch) const override {
    const Bytes size = 2 * real_, half_bytes = (length_ / 2 + 1) * size;
    const Grid reals{0, real_, 0}, real_parts{0, size, 0};
    if (backward_) {
      std::memcpy(scratch, in, half_bytes);
      std::memset(scratch + real_, 0, real_);
      mirror_complex(size, scratch + half_bytes - size, scratch + half_bytes, length_ / 2);
      complex_->run(scratch, scratch, scratch + buffer_bytes_);
      copy_grid({real_, false}, scratch, real_parts, out, reals, 1, length_);
    } else {
      std::memset(scratch, 0, length_ * size);
      copy_grid({real_, false}, in, reals, scratch, real_parts, 1, length_);
      complex_->run(scratch, scratch, scratch + buffer_bytes_);
      std::memcpy(out, scratch, half_bytes);
      std::memset(out + real_, 0, real_);
    }
  }

  [[nodiscard]] Bytes scratch_bytes() const override { return buffer_bytes_ + complex_->scratch_bytes(); }

 private:
  bool backward_;
  std::int64_t length_;
  Bytes real_, buffer_bytes_;
  std::unique_ptr<Line> complex_;
};

}  // namespace

std::unique_ptr<Line> make_real_half(const LineRecipe& recipe, const LineForm& form, Tables& tables) {
  return std::make_unique<RealHalfLine>(recipe, form, tables);
}

std::unique_ptr<Line> make_real_embedded(const LineRecipe& recipe, const LineForm& form, Tables& tables) {
  return std::make_unique<RealEmbeddedLine>(recipe, form, tables);
}

}  // namespace anyfft::detail::cpu
