// Lengths with a large prime factor, as cyclic convolutions of a smooth length with the filters of core.
// Both transforms of a convolution are forward, so that they share one set of tables.
#include <algorithm>
#include <cstring>

#include "core/filters.hpp"
#include "cpu/copies.hpp"
#include "cpu/lines/line.hpp"
#include "cpu/pieces.hpp"

namespace anyfft::detail::cpu {
namespace {

// What Rader's and Bluestein's methods share: a transform from a `signal` buffer to a `spectrum` buffer, and
// the filter's spectrum.
class Convolution : public Line {
 public:
  [[nodiscard]] Bytes scratch_bytes() const final { return 2 * buffer_bytes_ + transform_->scratch_bytes(); }

 protected:
  Convolution(const LineRecipe& recipe, const LineForm& form, Tables& tables)
      : kernels_(*recipe.kernels),
        threads_(form.threads),
        cycle_(recipe.parts[0].length),
        buffer_bytes_(odd_lines(cycle_ * kernels_.complex_bytes)),
        filter_(tables.complex(cycle_).begin()),
        transform_(make_line(recipe.parts[0], {.threads = threads_}, tables)) {}

  // fill(table) pushes the filter's points.
  template <class Fill>
  void set_filter(const Fill& fill) {
    const Block scratch = allocate_block(scratch_bytes());
    TableWriter points(signal(scratch.get()), kernels_.complex_bytes);
    fill(points);
    transform_->run(points.begin(), filter_, scratch.get() + 2 * buffer_bytes_);
  }

  static Byte* signal(Byte* scratch) { return scratch; }
  [[nodiscard]] Byte* spectrum(Byte* scratch) const { return scratch + buffer_bytes_; }

  void transform(Byte* scratch) const {
    transform_->run(signal(scratch), spectrum(scratch), scratch + 2 * buffer_bytes_);
  }

  // Calls body(offset in bytes, first, count) on pieces of `count` complex numbers.
  template <class Body>
  void for_each_piece(std::int64_t count, const Body& body) const {
    in_pieces(threads_, count, [&](std::int64_t begin, std::int64_t end) {
      body(begin * kernels_.complex_bytes, begin, end - begin);
    });
  }

  void multiply(ProductKernel kernel, const Byte* factors, const Byte* source, Byte* target,
                std::int64_t count) const {
    for_each_piece(count, [&](Bytes at, std::int64_t /*first*/, std::int64_t size) {
      kernel(factors + at, source + at, target + at, size);
    });
  }

  [[nodiscard]] const Kernels& kernels() const { return kernels_; }
  [[nodiscard]] std::int64_t cycle() const { return cycle_; }
  [[nodiscard]] const Byte* filter() const { return filter_; }

 private:
  const Kernels& kernels_;
  int threads_;
  std::int64_t cycle_;
  Bytes buffer_bytes_;
  Byte* filter_;
  std::unique_ptr<Line> transform_;
};

// The convolution gives bin g^-q at entry q. The second forward transform reverses it, so that is bin g^q.
class RaderLine final : public Convolution {
 public:
  RaderLine(const LineRecipe& recipe, const LineForm& form, Tables& tables)
      : Convolution(recipe, form, tables),
        scale_(form.scale),
        in_order_(tables.integers<std::uint32_t>(cycle())),
        out_order_(tables.integers<std::uint32_t>(cycle())) {
    std::ranges::copy(generator_powers(recipe.length), in_order_.begin());
    for (std::uint32_t q = 0; q < cycle(); ++q) out_order_[in_order_[q] - 1] = q;
    set_filter([&](TableWriter& points) {
      const double factor = form.scale / static_cast<double>(cycle());
      for_rader_filter(in_order_, form.backward, [&](std::int64_t /*index*/, std::complex<double> value) {
        points.push(value * factor);
      });
    });
  }

  void run(const Byte* in, Byte* out, Byte* scratch) const override {
    gather(in, in_order_.data(), signal(scratch));
    transform(scratch);
    multiply(kernels().product, filter(), spectrum(scratch), signal(scratch), cycle());
    kernels().complex_bytes == 8 ? add_first_point<float>(in, out, scratch)
                                 : add_first_point<double>(in, out, scratch);
    transform(scratch);
    gather(spectrum(scratch), out_order_.data(), out + kernels().complex_bytes);
  }

 private:
  // Bin 0 is x[0] plus the sum of the others, and adding x[0] to entry 0 adds it to every other bin.
  // The filter's points sum to -1; using that keeps a large mean in the data from magnifying their rounding.
  template <class Real>
  void add_first_point(const Byte* in, Byte* out, Byte* scratch) const {
    using C = std::complex<Real>;
    const C first = *reinterpret_cast<const C*>(in), others = *reinterpret_cast<const C*>(spectrum(scratch));
    *reinterpret_cast<C*>(signal(scratch)) =
        (first - others / static_cast<Real>(cycle())) * static_cast<Real>(scale_);
    *reinterpret_cast<C*>(out) = (first + others) * static_cast<Real>(scale_);
  }

  void gather(const Byte* source, const std::uint32_t* order, Byte* target) const {
    for_each_piece(cycle(), [&](Bytes at, std::int64_t first, std::int64_t count) {
      gather_complex(kernels().complex_bytes, source, order + first, target + at, count);
    });
  }

  double scale_;
  std::span<std::uint32_t> in_order_, out_order_;
};

// The inverse transform is the forward one between conjugations.
class BluesteinLine final : public Convolution {
 public:
  BluesteinLine(const LineRecipe& recipe, const LineForm& form, Tables& tables)
      : Convolution(recipe, form, tables), length_(recipe.length) {
    const Bytes size = kernels().complex_bytes;
    const TableWriter chirp = tables.complex(length_);
    chirp_ = chirp.begin();
    // The chirp is even, so the conjugate of the filter's spectrum is the spectrum of the chirp, which is the
    // filter of the opposite direction.
    set_filter([&](TableWriter& points) {
      const double factor = form.scale / static_cast<double>(cycle());
      std::memset(points.begin(), 0, cycle() * size);
      const Bluestein sizes{length_, cycle(), length_, length_};
      for_bluestein_filter(sizes, !form.backward, [&](std::int64_t index, std::complex<double> value) {
        if (index < length_) TableWriter(chirp.begin() + index * size, size).push(value);
        TableWriter(points.begin() + index * size, size).push(value * factor);
      });
    });
  }

  void run(const Byte* in, Byte* out, Byte* scratch) const override {
    const Bytes size = kernels().complex_bytes;
    multiply(kernels().product, chirp_, in, signal(scratch), length_);
    for_each_piece(cycle() - length_, [&](Bytes at, std::int64_t /*first*/, std::int64_t count) {
      std::memset(signal(scratch) + length_ * size + at, 0, count * size);
    });
    transform(scratch);
    multiply(kernels().conjugate_product, filter(), spectrum(scratch), signal(scratch), cycle());
    transform(scratch);
    multiply(kernels().conjugate_product, chirp_, spectrum(scratch), out, length_);
  }

 private:
  std::int64_t length_;
  const Byte* chirp_;
};

}  // namespace

std::unique_ptr<Line> make_rader(const LineRecipe& recipe, const LineForm& form, Tables& tables) {
  return std::make_unique<RaderLine>(recipe, form, tables);
}

std::unique_ptr<Line> make_bluestein(const LineRecipe& recipe, const LineForm& form, Tables& tables) {
  return std::make_unique<BluesteinLine>(recipe, form, tables);
}

}  // namespace anyfft::detail::cpu
