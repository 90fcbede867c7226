// The loader and the storer of a pass: everything that happens to a point between memory and the tile.
#pragma once

#include <anyfft/device/tile.hpp>

#include "gpu/kernel/shape.hpp"

namespace anyfft::detail::gpu {

// One group of threads' view of the data. `Kernel` has a `shape`, and the types Real and Position, an
// unsigned integer.
//
// The SYCL kernels learn the radix at run time. Loops over a butterfly's points have a constant bound, which
// keeps the points in registers there.
template <class Kernel>
class Group {
 public:
  using Real = typename Kernel::Real;
  using Position = typename Kernel::Position;
  using Complex = device::Complex<Real>;
  using Pair = device::Pair<Real>;

  template <class Arguments>
  ANYFFT_DEVICE Group(const Kernel& kernel, const Arguments& arguments, unsigned group, Pair* slots)
      : kernel_(kernel),
        tile_{slots, static_cast<const Pair*>(arguments.tables), arguments.permutation},
        in_imag_factor_(value(arguments.in_imag_factor)),
        out_factors_{value(arguments.out_real_factor), value(arguments.out_imag_factor)} {
    const Shape& shape = kernel.shape;
    Position rest = static_cast<Position>(arguments.first_group) + group;
    long long in_offset = 0, out_offset = 0;
    ANYFFT_UNROLLED
    for (int i = 0; i < shape.grid_axes; ++i) {
      const GridAxis& axis = arguments.axes[i];
      const auto count = static_cast<Position>(axis.count);
      const auto at = static_cast<long long>(i + 1 < shape.grid_axes ? rest % count : rest);
      rest /= count;
      in_offset += at * axis.in_stride;
      out_offset += at * axis.out_stride;
      origin_ += static_cast<Position>(at * axis.origin);
      if (i == 0 && shape.lines > 1) {
        const long long left = arguments.lines - at * shape.lines;
        lines_ = left < shape.lines ? static_cast<int>(left) : shape.lines;
      }
    }
    in_ = static_cast<const Real*>(arguments.in) + in_offset;
    in_imag_ = static_cast<const Real*>(arguments.in_imag) + in_offset;
    out_ = static_cast<Real*>(arguments.out) + out_offset;
    out_imag_ = static_cast<Real*>(arguments.out_imag) + out_offset;
  }

  [[nodiscard]] ANYFFT_DEVICE const device::Tile<Real>& tile() const { return tile_; }

  // A butterfly's twiddles on a twiddled side are one root times a set that depends only on the line.
  // This makes the sets, and needs a barrier before they are used.
  ANYFFT_DEVICE void prepare_twiddles(int thread) const {
    const Shape& shape = kernel_.shape;
    const device::Step& step = shape.steps[shape.in.twiddled ? 0 : shape.step_count - 1];
    const int sets = twiddle_sets();
    ANYFFT_ROLLED
    for (int i = thread; i < step.radix * sets; i += shape.threads) {
      const Position power = origin(existing(i % sets)) * (i / sets * step.point_stride);
      device::write(&tile_.slots[shape.twiddle_slot + i], root(power));
    }
  }

  [[nodiscard]] ANYFFT_DEVICE long long spectrum_offset(const device::Item& item) const {
    return static_cast<long long>(origin(existing(item.line))) * kernel_.shape.spectrum_pitch;
  }

  template <class Which>
  ANYFFT_DEVICE void load(const Which& which, const device::Item& item, Complex* x) const {
    const Side& side = kernel_.shape.in;
    const device::Step& step = which.step;
    const int line = existing(item.line), inputs = step.inputs();
    const long long base = line * side.line_stride + item.row * side.row_stride;
    const long long first = position(side, line, item.point), gap = jump(side, step);
    ANYFFT_UNROLLED
    for (int r = 0; r < Which::max_radix; ++r) {
      if (r < inputs) x[r] = fetch(base, first + r * gap);  // All are under way before one is needed.
    }
    ANYFFT_UNROLLED
    for (int r = 0; r < Which::max_radix; ++r) {
      if (r < inputs) x[r] = adjusted(first + r * gap, x[r]);
    }
    if (side.twiddled) twiddle(which, line, item.point, x);
  }

  template <class Which>
  ANYFFT_DEVICE void store(const Which& which, const device::Item& item, Complex* x) const {
    const Side& side = kernel_.shape.out;
    const device::Step& step = which.step;
    if (existing(item.line) != item.line) return;
    if (side.twiddled) twiddle(which, item.line, item.point, x);
    const long long base = item.line * side.line_stride + item.row * side.row_stride;
    const auto first = static_cast<Position>(position(side, item.line, item.point));
    const int outputs = step.outputs();
    const bool has_own_mirrors = 2 * first % static_cast<Position>(side.period) == 0;
    ANYFFT_UNROLLED
    for (int r = 0; r < Which::max_radix; ++r) {
      if (r >= outputs) continue;
      store_point(base, position(side, item.line, item.point) + r * jump(side, step), has_own_mirrors, x[r]);
    }
  }

 private:
  [[nodiscard]] ANYFFT_DEVICE static Real value(Real factor) { return factor; }
  [[nodiscard]] ANYFFT_DEVICE static Real value(const Factor& factor) {
    if constexpr (sizeof(Real) == sizeof(float)) {
      return factor.f32;
    } else {
      return factor.f64;
    }
  }

  // The last tile's spare lines repeat its last real one.
  [[nodiscard]] ANYFFT_DEVICE int existing(int line) const { return line < lines_ ? line : lines_ - 1; }

  [[nodiscard]] ANYFFT_DEVICE Position origin(int line) const {
    return origin_ + line * static_cast<Position>(kernel_.shape.line_origin);
  }

  [[nodiscard]] ANYFFT_DEVICE long long position(const Side& side, int line, int point) const {
    if (side.spacing == 1) return point;
    const Position spaced = origin(line) + point * static_cast<Position>(side.spacing);
    return static_cast<long long>(spaced);
  }

  [[nodiscard]] ANYFFT_DEVICE static long long jump(const Side& side, const device::Step& step) {
    return side.spacing * step.point_stride;
  }

  [[nodiscard]] ANYFFT_DEVICE int twiddle_sets() const {
    return kernel_.shape.line_origin != 0 ? kernel_.shape.lines : 1;
  }

  [[nodiscard]] ANYFFT_DEVICE Complex root(Position power) const {
    const Shape& shape = kernel_.shape;
    const Position fine_power = power & ((Position{1} << shape.fine_bits) - 1);
    const Complex coarse = device::read(tile_.tables + shape.coarse_table + (power >> shape.fine_bits));
    return coarse + coarse * device::read(tile_.tables + shape.fine_table + fine_power);
  }

  template <class Which>
  ANYFFT_DEVICE void twiddle(const Which& which, int line, int point, Complex* x) const {
    const Pair* const set = tile_.slots + kernel_.shape.twiddle_slot + (twiddle_sets() > 1 ? line : 0);
    const int radix = which.step.radix;
    const bool whole_line = which.step.point_stride == 1 && radix > 1;  // Then point is 0.
    const Complex first = root(origin(line) * point);
    if (!whole_line) x[0] = x[0] * first;
    ANYFFT_UNROLLED
    for (int r = 1; r < Which::max_radix; ++r) {
      if (r >= radix) continue;
      const Complex relative = device::read(&set[r * twiddle_sets()]);
      x[r] = x[r] * (whole_line ? relative : first * relative);
    }
  }

  [[nodiscard]] ANYFFT_DEVICE Complex chirp(long long position) const {
    return device::read(tile_.tables + kernel_.shape.chirp_table + position);
  }

  // The comparisons are in the narrowest type that holds a position.
  [[nodiscard]] ANYFFT_DEVICE static bool below(long long position, long long limit) {
    return static_cast<Position>(position) < static_cast<Position>(limit);
  }
  [[nodiscard]] ANYFFT_DEVICE static bool is_real_bin(const Side& side, long long position) {
    const auto bin = static_cast<Position>(position);
    return side.bins_of != 0 &&
           (bin == 0 || (side.bins_of % 2 == 0 && bin == static_cast<Position>(side.bins_of / 2)));
  }
  [[nodiscard]] ANYFFT_DEVICE static bool is_mirrored(const Side& side, long long position) {
    return side.bins_of != 0 && side.chirped == 0 && !below(position, side.bins_of / 2 + 1);
  }
  [[nodiscard]] ANYFFT_DEVICE static long long offset(const Side& side, long long position) {
    if (side.bins_of == 0 || side.chirped != 0) return position * side.stride;
    const auto bin = static_cast<Position>(position), mirror = static_cast<Position>(side.bins_of) - bin;
    return static_cast<long long>(bin < mirror ? bin : mirror) * side.stride;
  }

  [[nodiscard]] ANYFFT_DEVICE Complex fetch(long long base, long long position) const {
    const Side& side = kernel_.shape.in;
    const long long at = base + offset(side, position);
    if (side.chirped != 0 && !below(position, side.chirped)) return {};
    return side.format == Format::pairs ? device::read(reinterpret_cast<const Pair*>(in_ + at))
                                        : Complex{in_[at], side.format == Format::parts ? in_imag_[at] : 0};
  }

  [[nodiscard]] ANYFFT_DEVICE Complex adjusted(long long position, Complex x) const {
    const Side& side = kernel_.shape.in;
    if (side.format != Format::real) x.im *= is_mirrored(side, position) ? -in_imag_factor_ : in_imag_factor_;
    // A convolution leaves out the mirrored bins and counts the others twice.
    if (is_real_bin(side, position)) x = {side.chirped != 0 ? x.re * Real{0.5} : x.re, 0};
    if (side.chirped == 0) return x;
    const Complex factor = below(position, side.chirped) ? chirp(position) : Complex{};
    return side.format == Format::real ? factor * x.re : factor * x;
  }

  ANYFFT_DEVICE void store_point(long long base, long long position, bool has_own_mirrors, Complex x) const {
    const Side& side = kernel_.shape.out;
    const bool exists = side.chirped == 0 || below(position, side.chirped);
    if (side.chirped != 0) x = device::conjugate(x) * chirp(exists ? position : 0);
    const bool mirrored = is_mirrored(side, position);
    x = {x.re * out_factors_.re, x.im * (mirrored ? -out_factors_.im : out_factors_.im)};
    if (is_real_bin(side, position)) x.im = 0;
    if (!exists || (mirrored && has_own_mirrors)) return;
    const long long at = base + offset(side, position);
    if (side.format == Format::pairs) {
      device::write(reinterpret_cast<Pair*>(out_ + at), x);
    } else {
      out_[at] = x.re;
      if (side.format == Format::parts) out_imag_[at] = x.im;
    }
  }

  Kernel kernel_;
  device::Tile<Real> tile_;
  Real in_imag_factor_;
  Complex out_factors_;
  const Real *in_ = nullptr, *in_imag_ = nullptr;
  Real *out_ = nullptr, *out_imag_ = nullptr;
  Position origin_ = 0;
  int lines_ = 1;
};

}  // namespace anyfft::detail::gpu
