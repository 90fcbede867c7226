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

// The points of a line. Each is a row if it is in lanes.
template <class Pointer>
struct Spaced {
  [[nodiscard]] Spaced from(std::int64_t point) const { return {first + point * pitch, pitch}; }
  // NOLINTNEXTLINE(*-explicit-*): as a pointer converts.
  operator Spaced<const Byte*>() const { return {first, pitch}; }

  Pointer first;
  Bytes pitch;
};
using Source = Spaced<const Byte*>;
using Target = Spaced<Byte*>;

// What Rader's and Bluestein's methods share: a transform from a `signal` buffer to a `spectrum` buffer, and
// the filter's spectrum.
class Convolution : public Line {
 public:
  [[nodiscard]] Bytes scratch_bytes() const final { return 2 * buffer_bytes_ + transform_->scratch_bytes(); }

 protected:
  Convolution(const LineRecipe& recipe, const LineForm& form, Tables& tables)
      : kernels_(*recipe.kernels),
        in_lanes_(recipe.in_lanes),
        threads_(form.threads),
        lanes_(in_lanes_ ? form.lanes : Lanes::dense(1, kernels_)),
        cycle_(recipe.parts[0].length),
        width_(lanes_.count * kernels_.complex_bytes),
        buffer_bytes_(odd_lines(cycle_ * width_)),
        filter_(tables.complex(cycle_).begin()),
        transform_(share_line(
            recipe.parts[0],
            {.threads = threads_, .lanes = in_lanes_ ? Lanes::dense(lanes_.count, kernels_) : Lanes{}},
            tables)) {}

  // fill(table) sets the filter's points.
  template <class Fill>
  void set_filter(const Fill& fill) {
    const Block block = allocate_block(scratch_bytes());
    Byte* const scratch = block.get();
    fill(TableWriter(in_lanes_ ? filter_ : scratch, kernels_.complex_bytes));
    if (!in_lanes_) return transform_->run(scratch, filter_, scratch + 2 * buffer_bytes_);
    const Element element(Format::interleaved, kernels_.real_bytes());
    const Grid table{0, element.bytes(), element.real_bytes}, first_lane{0, width_, element.real_bytes};
    std::memset(scratch, 0, buffer_bytes_);
    copy_grid(element, filter_, table, scratch, first_lane, 1, cycle_);
    transform(scratch);
    copy_grid(element, spectrum(scratch).first, first_lane, filter_, table, 1, cycle_);
  }

  [[nodiscard]] Source input(const Byte* in) const { return {in, lanes_.in_pitch}; }
  [[nodiscard]] Target output(Byte* out) const { return {out, lanes_.out_pitch}; }
  [[nodiscard]] Target signal(Byte* scratch) const { return {scratch, width_}; }
  [[nodiscard]] Target spectrum(Byte* scratch) const { return {scratch + buffer_bytes_, width_}; }

  void transform(Byte* scratch) const {
    transform_->run(signal(scratch).first, spectrum(scratch).first, scratch + 2 * buffer_bytes_);
  }

  void multiply(const Byte* factors, Source source, bool conjugates_source, Target target,
                std::int64_t count) const {
    if (in_lanes_) {
      return (conjugates_source ? kernels_.conjugate_row_product : kernels_.row_product)(
          {source.pitch, target.pitch, width_}, factors, source.first, target.first, count);
    }
    const ProductKernel kernel = conjugates_source ? kernels_.conjugate_product : kernels_.product;
    in_pieces(threads_, count, [&](std::int64_t begin, std::int64_t end) {
      kernel(factors + begin * width_, source.from(begin).first, target.from(begin).first, end - begin);
    });
  }

  void gather(Source source, const std::uint32_t* order, Target target) const {
    if (in_lanes_) {
      return kernels_.gather_rows({source.pitch, target.pitch, width_}, order, nullptr, source.first,
                                  target.first, cycle_);
    }
    in_pieces(threads_, cycle_, [&](std::int64_t begin, std::int64_t end) {
      gather_complex(width_, source.first, order + begin, target.from(begin).first, end - begin);
    });
  }

  void clear(Target buffer, std::int64_t count) const {
    in_pieces(threads_, count, [&](std::int64_t begin, std::int64_t end) {
      std::memset(buffer.from(begin).first, 0, (end - begin) * width_);
    });
  }

  [[nodiscard]] const Kernels& kernels() const { return kernels_; }
  [[nodiscard]] std::int64_t lanes() const { return lanes_.count; }
  [[nodiscard]] std::int64_t cycle() const { return cycle_; }
  [[nodiscard]] const Byte* filter() const { return filter_; }

 private:
  const Kernels& kernels_;
  bool in_lanes_;
  int threads_;
  Lanes lanes_;
  std::int64_t cycle_;
  Bytes width_, buffer_bytes_;
  Byte* filter_;
  std::shared_ptr<const Line> transform_;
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
    set_filter([&](const TableWriter points) {
      const double factor = form.scale / static_cast<double>(cycle());
      for_rader_filter(in_order_, form.backward, [&](std::int64_t index, std::complex<double> value) {
        points.set(index, value * factor);
      });
    });
  }

  void run(const Byte* in, Byte* out, Byte* scratch) const override {
    gather(input(in), in_order_.data(), signal(scratch));
    transform(scratch);
    multiply(filter(), spectrum(scratch), false, signal(scratch), cycle());
    kernels().complex_bytes == 8 ? add_first_point<float>(in, out, scratch)
                                 : add_first_point<double>(in, out, scratch);
    transform(scratch);
    gather(spectrum(scratch), out_order_.data(), output(out).from(1));
  }

 private:
  // Bin 0 is x[0] plus the sum of the others, and adding x[0] to entry 0 adds it to every other bin.
  // The filter's points sum to -1; using that keeps a large mean in the data from magnifying their rounding.
  template <class Real>
  void add_first_point(const Byte* in, Byte* out, Byte* scratch) const {
    using C = std::complex<Real>;
    const auto scale = static_cast<Real>(scale_), points = static_cast<Real>(cycle());
    for (std::int64_t lane = 0; lane < lanes(); ++lane) {
      const C first = reinterpret_cast<const C*>(in)[lane],
              others = reinterpret_cast<const C*>(spectrum(scratch).first)[lane];
      reinterpret_cast<C*>(signal(scratch).first)[lane] = (first - others / points) * scale;
      reinterpret_cast<C*>(out)[lane] = (first + others) * scale;
    }
  }

  double scale_;
  std::span<std::uint32_t> in_order_, out_order_;
};

// The inverse transform is the forward one between conjugations.
class BluesteinLine : public Convolution {
 public:
  BluesteinLine(const LineRecipe& recipe, const LineForm& form, Tables& tables)
      : Convolution(recipe, form, tables),
        inputs_(recipe.is_real() && form.backward ? recipe.length / 2 + 1 : recipe.length),
        outputs_(recipe.is_real() && !form.backward ? recipe.length / 2 + 1 : recipe.length),
        chirp_(tables.complex(recipe.length).begin()) {
    kernels().complex_bytes == 8 ? fill_tables<float>(recipe.length, form)
                                 : fill_tables<double>(recipe.length, form);
  }

  void run(const Byte* in, Byte* out, Byte* scratch) const override {
    convolve(input(in), output(out), scratch);
  }

 protected:
  // The input may be in the spectrum's buffer, and the output in the signal's.
  void convolve(Source in, Target out, Byte* scratch) const {
    multiply(chirp_, in, false, signal(scratch), inputs_);
    clear(signal(scratch).from(inputs_), cycle() - inputs_);
    transform(scratch);
    multiply(filter(), spectrum(scratch), true, signal(scratch), cycle());
    transform(scratch);
    multiply(chirp_, spectrum(scratch), true, out, outputs_);
  }

  [[nodiscard]] std::int64_t inputs() const { return inputs_; }
  [[nodiscard]] std::int64_t outputs() const { return outputs_; }

 private:
  // The chirp is even, so the conjugate of the filter's spectrum is that of the chirp itself, with the sides
  // swapped. Copying it from its table is much quicker than for_bluestein_filter().
  template <class Real>
  void fill_tables(std::int64_t length, const LineForm& form) {
    using Complex = std::complex<Real>;
    auto* const chirp = reinterpret_cast<Complex*>(chirp_);
    for_each_chirp(length, form.backward,
                   [=](std::int64_t k, std::complex<double> value) { chirp[k] = Complex(value); });
    const double weight = inputs_ < outputs_ ? 2 : 1;  // For the mirrored bins, which are not read.
    const double factor = weight * form.scale / static_cast<double>(cycle());
    const auto scaled = [=](Complex value) { return Complex(std::complex<double>(value) * factor); };
    set_filter([&](const TableWriter table) {
      const std::span points(reinterpret_cast<Complex*>(table.begin()), cycle());
      std::memset(table.begin(), 0, points.size_bytes());
      std::transform(chirp, chirp + inputs_, points.begin(), scaled);
      std::transform(chirp + 1, chirp + outputs_, points.rbegin(), scaled);
    });
  }

  std::int64_t inputs_, outputs_;
  Byte* chirp_;
};

// Going backward, the reals are the real parts of the transform of half the bins, each but the first twice.
class RealBluesteinLine final : public BluesteinLine {
 public:
  using BluesteinLine::BluesteinLine;

  void run(const Byte* in, Byte* out, Byte* scratch) const override {
    kernels().complex_bytes == 8 ? run_in<float>(in, out, scratch) : run_in<double>(in, out, scratch);
  }

 private:
  template <class Real>
  void run_in(const Byte* in, Byte* out, Byte* scratch) const {
    const auto* const source = reinterpret_cast<const Real*>(in);
    auto* const target = reinterpret_cast<Real*>(out);
    auto* const points = reinterpret_cast<std::complex<Real>*>(spectrum(scratch).first);
    if (outputs() < inputs()) {
      std::copy_n(source, inputs(), points);
      convolve(spectrum(scratch), output(out), scratch);
      target[1] = 0;
    } else {
      std::memcpy(points, in, inputs() * sizeof *points);
      points[0] = source[0] / 2;
      convolve(spectrum(scratch), signal(scratch), scratch);
      const auto* const results = reinterpret_cast<const Real*>(signal(scratch).first);
      for (std::int64_t i = 0; i < outputs(); ++i) target[i] = results[2 * i];
    }
  }
};

}  // namespace

std::unique_ptr<Line> make_real_bluestein(const LineRecipe& recipe, const LineForm& form, Tables& tables) {
  return std::make_unique<RealBluesteinLine>(recipe, form, tables);
}

std::unique_ptr<Line> make_rader(const LineRecipe& recipe, const LineForm& form, Tables& tables) {
  return std::make_unique<RaderLine>(recipe, form, tables);
}

std::unique_ptr<Line> make_bluestein(const LineRecipe& recipe, const LineForm& form, Tables& tables) {
  return std::make_unique<BluesteinLine>(recipe, form, tables);
}

}  // namespace anyfft::detail::cpu
