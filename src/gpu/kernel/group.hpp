// The loader and the storer of a pass: everything that happens to a point between memory and the tile.
#pragma once

#include <anyfft/device/tile.hpp>

#include "gpu/kernel/shape.hpp"

namespace anyfft::detail::gpu {

// One group of threads' view of the data. `Kernel` has a `shape`, static or not, and the types Real and
// Position, an unsigned integer.
//
// The SYCL kernels learn the radix at run time. Loops over a butterfly's points have a constant bound, which
// keeps the points in registers there.
template <class Kernel>
class Group : Kernel {
 public:
  using Real = typename Kernel::Real;
  using Position = typename Kernel::Position;
  using Complex = device::Complex<Real>;
  using Pair = device::Pair<Real>;

  template <class Arguments>
  ANYFFT_DEVICE Group(const Kernel& kernel, const Arguments& arguments, unsigned group, Pair* slots)
      : Kernel(kernel),
        tile_{slots, static_cast<const Pair*>(arguments.tables), arguments.permutation},
        gathered_(slots),
        in_imag_factor_(value(arguments.in_imag_factor)),
        out_factors_{value(arguments.out_real_factor), value(arguments.out_imag_factor)} {
    const Shape& shape = Kernel::shape;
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

  [[nodiscard]] ANYFFT_DEVICE const Real* input() const { return in_; }
  [[nodiscard]] ANYFFT_DEVICE int lines() const { return lines_; }

  // Tells a function that was handed this group what kind of memory each pointer is to. A host that runs the
  // threads one after another gathers lines apart from the tile, since some of it is still unread.
  ANYFFT_DEVICE void use_memory(Pair* slots, Pair* gathered) {
    tile_.slots = slots;
    gathered_ = gathered;
#if defined(__CUDACC_RTC__)
    __builtin_assume(__isGlobal(tile_.tables));
    __builtin_assume(__isGlobal(tile_.permutation));
    __builtin_assume(__isGlobal(out_));
    __builtin_assume(__isGlobal(out_imag_));
#endif
  }

  // A butterfly's twiddles on a twiddled side are one root times a set that depends only on the line.
  // This makes the sets, and needs a barrier before they are used.
  ANYFFT_DEVICE void prepare_twiddles(int thread) const {
    const Shape& shape = Kernel::shape;
    const device::Step& step = shape.steps[shape.in.twiddled ? 0 : shape.step_count - 1];
    const int sets = twiddle_sets();
    ANYFFT_ROLLED
    for (int i = thread; i < step.radix * sets; i += shape.threads) {
      const Position power = origin(existing(i % sets)) * (i / sets * step.point_stride);
      device::write(&tile_.slots[shape.twiddle_slot + i], root(power));
    }
  }

  [[nodiscard]] ANYFFT_DEVICE long long spectrum_offset(const device::Item& item) const {
    return static_cast<long long>(origin(existing(item.line))) * Kernel::shape.spectrum_pitch;
  }

  // Starts the loads of a butterfly's points. Nothing here waits for them.
  template <class Which>
  ANYFFT_DEVICE void fetch(const Which& which, const device::Item& item, Complex* x) const {
    ANYFFT_FIXED const Side& side = Kernel::shape.in;
    const int line = existing(item.line), inputs = which.step.inputs();
    const long long base = line * side.line_stride + item.row * side.row_stride;
    const long long first = position(side, line, item.point);
    ANYFFT_UNROLLED
    for (int r = 0; r < Which::max_radix; ++r) {
      if (r < inputs) x[r] = fetch_point(base, place(side, which.step, first, r));
    }
  }

  // Calls visit(address) for each point that fetch() loads.
  template <class Visit>
  ANYFFT_DEVICE void for_each_input(const device::Step& step, const device::Item& item,
                                    const Visit& visit) const {
    ANYFFT_FIXED const Side& side = Kernel::shape.in;
    const int line = existing(item.line), inputs = step.inputs();
    const long long base = line * side.line_stride + item.row * side.row_stride;
    ANYFFT_UNROLLED
    for (int r = 0; r < inputs; ++r) {
      const Place at = place(side, step, position(side, line, item.point), r);
      if (side.chirped == 0 || below(at, side.chirped))
        visit(in_ + offset(side, base, at, side.bins_of != 0 && is_mirrored(side, at)));
    }
  }

  // Turns what was fetched into the butterfly's input.
  template <class Which>
  ANYFFT_DEVICE void adjust(const Which& which, const device::Item& item, Complex* x) const {
    ANYFFT_FIXED const Side& side = Kernel::shape.in;
    const int line = existing(item.line), inputs = which.step.inputs();
    const long long first = position(side, line, item.point);
    ANYFFT_UNROLLED
    for (int r = 0; r < Which::max_radix; ++r) {
      if (r < inputs) x[r] = adjusted(place(side, which.step, first, r), x[r]);
    }
    if ANYFFT_FIXED (side.twiddled) twiddle(which, line, item.point, x);
  }

  template <class Which>
  ANYFFT_DEVICE void load(const Which& which, const device::Item& item, Complex* x) const {
    fetch(which, item, x);
    adjust(which, item, x);
  }

  template <class Which>
  ANYFFT_DEVICE void store(const Which& which, const device::Item& item, Complex* x) const {
    ANYFFT_FIXED const Side& side = Kernel::shape.out;
    const device::Step& step = which.step;
    if (existing(item.line) != item.line) return;
    if ANYFFT_FIXED (side.twiddled) twiddle(which, item.line, item.point, x);
    const long long base = item.line * side.line_stride + item.row * side.row_stride;
    const long long first = position(side, item.line, item.point);
    const int outputs = step.outputs();
    const bool has_own_mirrors = 2 * static_cast<Position>(first) % static_cast<Position>(side.period) == 0;
    ANYFFT_UNROLLED
    for (int r = 0; r < Which::max_radix; ++r) {
      if (r < outputs) store_point(base, place(side, step, first, r), has_own_mirrors, x[r]);
    }
  }

  // Copies gathered lines to memory, after a barrier. A sector that a warp writes in part costs about two
  // whole ones, so the threads shift until their accesses are aligned.
  ANYFFT_DEVICE void store_gathered(int thread) const {
    const Shape& shape = Kernel::shape;
    const bool one_run = shape.lines == 1 || shape.line_pitch == 2 * shape.gathered;
    const int unit = (one_run ? 128 : 32) / static_cast<int>(sizeof(Pair));
    const int most = shape.gathered * (one_run ? shape.lines : 1), span = (most + 2 * unit - 2) / unit * unit;
    const unsigned length = shape.gathered * (one_run ? lines_ : 1);
    const int rounds = (span * (one_run ? 1 : shape.lines) + shape.threads - 1) / shape.threads;
    ANYFFT_UNROLLED
    for (int round = 0; round < rounds; ++round) {
      const int index = round * shape.threads + thread, run = one_run ? 0 : index / span;
      const long long base = run * shape.line_pitch;
      const auto first =
          static_cast<unsigned>(reinterpret_cast<unsigned long long>(out_) / sizeof(Pair) + base / 2);
      const int start = thread - run * span - static_cast<int>(first % unit),
                point = start + round * shape.threads;
      const bool inside = shape.lines == 1 && round > 0 && (round + 1) * shape.threads <= shape.gathered;
      if (!inside && (static_cast<unsigned>(point) >= length || run >= lines_)) continue;
      put(base + 2LL * start + 2LL * round * shape.threads,
          device::read(gathered_ + run * shape.gathered + start + round * shape.threads));
    }
  }

 private:
  // The position start + rest, where rest < span. In a kernel of fixed shape only `rest` is not a constant,
  // so most comparisons are settled when it is compiled.
  struct Place {
    long long start, span, rest;
  };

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
    return origin_ + line * static_cast<Position>(Kernel::shape.line_origin);
  }

  [[nodiscard]] ANYFFT_DEVICE long long position(const Side& side, int line, int point) const {
    if (side.spacing == 1) return point;
    const Position spaced = origin(line) + point * static_cast<Position>(side.spacing);
    return static_cast<long long>(spaced);
  }

  [[nodiscard]] ANYFFT_DEVICE static Place place(const Side& side, const device::Step& step, long long first,
                                                 int r) {
    const long long jump = side.spacing * step.point_stride;
    return {r * jump, step.radix > 1 ? jump : 1LL << 62, first};
  }

  [[nodiscard]] ANYFFT_DEVICE int twiddle_sets() const {
    return Kernel::shape.line_origin != 0 ? Kernel::shape.lines : 1;
  }

  // The small angle's series is exact to the last bit. A table of such angles would be read in 32 places by a
  // warp.
  [[nodiscard]] ANYFFT_DEVICE Complex root(Position power) const {
    const Shape& shape = Kernel::shape;
    constexpr auto turn = static_cast<Real>(-6.283185307179586);
    const Complex coarse = device::read(tile_.tables + shape.coarse_table + (power >> shape.fine_bits));
    const Real angle = static_cast<Real>(power & ((Position{1} << shape.fine_bits) - 1)) *
                       (turn / static_cast<Real>(shape.root_order));
    const Real square = angle * angle;
    Real cosine = 1, sine = 1;  // Horner's rule, from the last term that counts.
    ANYFFT_UNROLLED
    for (int n = sizeof(Real) == sizeof(float) ? 2 : 6; n > 0; n -= 2) {
      cosine = 1 - cosine * (square * (1 / static_cast<Real>((n + 1) * (n + 2))));
      sine = 1 - sine * (square * (1 / static_cast<Real>(n * (n + 1))));
    }
    return coarse + coarse * Complex{-square / 2 * cosine, angle * sine};
  }

  template <class Which>
  ANYFFT_DEVICE void twiddle(const Which& which, int line, int point, Complex* x) const {
    const Pair* const set = tile_.slots + Kernel::shape.twiddle_slot + (twiddle_sets() > 1 ? line : 0);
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

  [[nodiscard]] ANYFFT_DEVICE Complex chirp(const Place& at) const {
    return device::read(tile_.tables + Kernel::shape.chirp_table + at.start + at.rest);
  }

  // The comparisons that are left are in the narrowest type that holds a position.
  [[nodiscard]] ANYFFT_DEVICE static bool below(const Place& at, long long limit) {
    const long long room = limit - at.start;
    return at.span <= room || (room > 0 && static_cast<Position>(at.rest) < static_cast<Position>(room));
  }
  [[nodiscard]] ANYFFT_DEVICE static bool equals(const Place& at, long long position) {
    const long long rest = position - at.start;
    return rest >= 0 && rest < at.span && static_cast<Position>(at.rest) == static_cast<Position>(rest);
  }
  // For a side that holds bins. The callers test that, so that NVRTC can drop the calls early.
  [[nodiscard]] ANYFFT_DEVICE static bool is_real_bin(const Side& side, const Place& at) {
    return equals(at, 0) || (side.bins_of % 2 == 0 && equals(at, side.bins_of / 2));
  }
  [[nodiscard]] ANYFFT_DEVICE static bool is_mirrored(const Side& side, const Place& at) {
    return side.chirped == 0 && !below(at, side.bins_of / 2 + 1);
  }
  [[nodiscard]] ANYFFT_DEVICE static long long offset(const Side& side, long long base, const Place& at,
                                                      bool mirrored) {
    const long long rest = at.rest * side.stride;
    return mirrored ? base - rest + (side.bins_of - at.start) * side.stride
                    : base + rest + at.start * side.stride;
  }

  [[nodiscard]] ANYFFT_DEVICE Complex fetch_point(long long base, const Place& at) const {
    ANYFFT_FIXED const Side& side = Kernel::shape.in;
    if (side.chirped != 0 && !below(at, side.chirped)) return {};
    const long long index = offset(side, base, at, side.bins_of != 0 && is_mirrored(side, at));
    if (side.format == Format::pairs) return device::read(reinterpret_cast<const Pair*>(in_ + index));
    return {in_[index], side.format == Format::parts ? in_imag_[index] : 0};
  }

  [[nodiscard]] ANYFFT_DEVICE Complex adjusted(const Place& at, Complex x) const {
    ANYFFT_FIXED const Side& side = Kernel::shape.in;
    const Real factor = side.unscaled ? 1 : in_imag_factor_;
    if (side.format != Format::real) x.im *= side.bins_of != 0 && is_mirrored(side, at) ? -factor : factor;
    // A convolution leaves out the mirrored bins and counts the others twice.
    if (side.bins_of != 0 && is_real_bin(side, at)) x = {side.chirped != 0 ? x.re * Real{0.5} : x.re, 0};
    if ANYFFT_FIXED (side.chirped != 0) {
      if (!below(at, side.chirped)) return {};
      x = side.format == Format::real ? chirp(at) * x.re : chirp(at) * x;
    }
    return x;
  }

  ANYFFT_DEVICE void store_point(long long base, const Place& at, bool has_own_mirrors, Complex x) const {
    ANYFFT_FIXED const Side& side = Kernel::shape.out;
    if ANYFFT_FIXED (side.chirped != 0) {
      if (!below(at, side.chirped)) return;
      x = device::conjugate(x) * chirp(at);
    }
    const bool mirrored = side.bins_of != 0 && is_mirrored(side, at);
    const Complex factors = side.unscaled ? Complex{1, 1} : out_factors_;
    x = {x.re * factors.re, x.im * (mirrored ? -factors.im : factors.im)};
    if (side.bins_of != 0 && is_real_bin(side, at)) x.im = 0;
    if (mirrored && has_own_mirrors) return;
    const long long index = offset(side, base, at, mirrored);
    if (Kernel::shape.gathered == 0) {
      put(index, x);
    } else {
      device::write(reinterpret_cast<Pair*>(&gathered_->re + static_cast<int>(index)), x);
    }
  }

  ANYFFT_DEVICE void put(long long index, Complex x) const {
    ANYFFT_FIXED const Side& side = Kernel::shape.out;
    if (side.format == Format::pairs) {
      device::write(reinterpret_cast<Pair*>(out_ + index), x);
    } else {
      out_[index] = x.re;
      if (side.format == Format::parts) out_imag_[index] = x.im;
    }
  }

  device::Tile<Real> tile_;
  Pair* gathered_;
  Real in_imag_factor_;
  Complex out_factors_;
  const Real *in_ = nullptr, *in_imag_ = nullptr;
  Real *out_ = nullptr, *out_imag_ = nullptr;
  Position origin_ = 0;
  int lines_ = 1;
};

}  // namespace anyfft::detail::gpu
