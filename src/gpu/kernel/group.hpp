// Finds a group's lines in memory, and takes each butterfly's points through a pass's loads and stores.
#pragma once

#include <anyfft/device/tile.hpp>

#include "gpu/kernel/chain.hpp"
#include "gpu/kernel/line.hpp"
#include "gpu/kernel/shape.hpp"

namespace anyfft::detail::gpu {

// One group of threads' view of the data. `Kernel` has a `shape`, and the chains loads() and stores(), all
// static or not; and the types Real, Unsigned, Loads and Stores.
//
// The table-driven kernels learn the radix at run time. Loops over a butterfly's points have a constant
// bound, which keeps the points in registers there.
template <class Kernel>
class Group : Kernel {
#if defined(ANYFFT_SHAPE)
  template <bool IsOutput>
  struct Side {
    ANYFFT_CONSTANT(Layout) layout = IsOutput ? Kernel::shape.out : Kernel::shape.in;
    ANYFFT_DEVICE explicit Side(const Layout& /*the same*/) {}
  };
#else
  template <bool IsOutput>
  struct Side {
    Layout layout;
  };
#endif

 public:
  using Real = typename Kernel::Real;
  using Unsigned = typename Kernel::Unsigned;
  using Complex = device::Complex<Real>;
  using Pair = device::Pair<Real>;
  using Input = Line<Real, Unsigned, Side<false>>;
  using Output = Line<Real, Unsigned, Side<true>>;

  template <class Arguments>
  ANYFFT_DEVICE Group(const Kernel& kernel, const Arguments& arguments, unsigned group, Pair* slots)
      : Kernel(kernel),
        tile_{slots, static_cast<const Pair*>(arguments.tables), arguments.permutation},
        collected_(slots),
        in_imag_factor_(value(arguments.in_imag_factor)),
        out_factors_{value(arguments.out_real_factor), value(arguments.out_imag_factor)} {
    const Shape& shape = Kernel::shape;
    Unsigned rest = static_cast<Unsigned>(arguments.first_group) + group;
    long long in_offset = 0, out_offset = 0;
    ANYFFT_UNROLLED
    for (int i = 0; i < shape.grid_axes; ++i) {
      const GridAxis& axis = arguments.axes[i];
      const auto count = static_cast<Unsigned>(axis.count);
      const auto at = static_cast<long long>(i + 1 < shape.grid_axes ? rest % count : rest);
      rest /= count;
      in_offset += at * axis.in_stride;
      out_offset += at * axis.out_stride;
      origin_ += static_cast<Unsigned>(at * axis.origin);
      if (i == 0 && shape.lines > 1) {
        const long long left = arguments.lines - at * shape.lines;
        lines_ = left < shape.lines ? static_cast<int>(left) : shape.lines;
      }
    }
    // One Line serves both sides. No load writes to it.
    in_ = const_cast<Real*>(static_cast<const Real*>(arguments.in)) + in_offset;
    in_imag_ = const_cast<Real*>(static_cast<const Real*>(arguments.in_imag)) + in_offset;
    out_ = static_cast<Real*>(arguments.out) + out_offset;
    out_imag_ = static_cast<Real*>(arguments.out_imag) + out_offset;
  }

  [[nodiscard]] ANYFFT_DEVICE const device::Tile<Real>& tile() const { return tile_; }
  [[nodiscard]] ANYFFT_DEVICE int lines() const { return lines_; }

  // The last tile's spare lines repeat its last real one.
  [[nodiscard]] ANYFFT_DEVICE Input input(int line, int row) const {
    return line_of(Side<false>{Kernel::shape.in}, in_, in_imag_, existing(line), row, {1, in_imag_factor_});
  }

  [[nodiscard]] ANYFFT_DEVICE Output output(int line, int row) const {
    return line_of(Side<true>{Kernel::shape.out}, out_, out_imag_, line, row, out_factors_);
  }

  // Tells a function that was handed this group what kind of memory each pointer is to. A host that runs the
  // threads one after another collects lines apart from the tile, since some of it is still unread.
  ANYFFT_DEVICE void use_memory(Pair* slots, Pair* collected) {
    tile_.slots = slots;
    collected_ = collected;
#if defined(__CUDACC_RTC__)
    __builtin_assume(__isGlobal(tile_.tables));
    __builtin_assume(__isGlobal(tile_.permutation));
    __builtin_assume(__isGlobal(out_));
    __builtin_assume(__isGlobal(out_imag_));
#endif
  }

  // Fills the group's memory with what the chains need for whole butterflies. A barrier must follow.
  ANYFFT_DEVICE void prepare(int thread) const {
    if constexpr (Loads::takes_butterflies) Kernel::loads().prepare(*this, thread, Kernel::shape.threads);
    if constexpr (Stores::takes_butterflies) Kernel::stores().prepare(*this, thread, Kernel::shape.threads);
  }

  [[nodiscard]] ANYFFT_DEVICE long long spectrum_offset(const device::Item& item) const {
    return static_cast<long long>(origin(existing(item.line))) * Kernel::shape.spectrum_pitch;
  }

  // Starts to read a butterfly's points. Nothing here waits for them.
  template <class Code>
  ANYFFT_DEVICE void fetch(const Code& code, const device::Item& item, Complex* x) const {
    fetch_from(input(item.line, item.row), code, item, x);
  }

  template <class Code, class Source>
  ANYFFT_DEVICE void fetch_from(const Source& line, const Code& code, const device::Item& item,
                                Complex* x) const {
    const Loads loads = Kernel::loads();
    const int inputs = code.stage.inputs();
    ANYFFT_UNROLLED
    for (int r = 0; r < Code::max_radix; ++r) {
      if (r < inputs) x[r] = loads.fetch(line, point(code.stage, item, r));
    }
  }

  // Turns what was fetched into the butterfly's input.
  template <class Code>
  ANYFFT_DEVICE void load(const Code& code, const device::Item& item, Complex* x) const {
    const Loads loads = Kernel::loads();
    const Input line = input(item.line, item.row);
    const int inputs = code.stage.inputs();
    ANYFFT_UNROLLED
    for (int r = 0; r < Code::max_radix; ++r) {
      if (r < inputs) x[r] = loads.load(line, point(code.stage, item, r), x[r]);
    }
    if constexpr (Loads::takes_butterflies) loads.template apply<Code::max_radix>(line, item.point, x);
  }

  template <class Code>
  ANYFFT_DEVICE void store(const Code& code, const device::Item& item, Complex* x) const {
    if (existing(item.line) != item.line) return;
    const Stores stores = Kernel::stores();
    const Output line = output(item.line, item.row);
    const int outputs = code.stage.outputs();
    if constexpr (Stores::takes_butterflies) stores.template apply<Code::max_radix>(line, item.point, x);
    ANYFFT_UNROLLED
    for (int r = 0; r < Code::max_radix; ++r) {
      if (r < outputs) stores.store(line, point(code.stage, item, r), x[r]);
    }
  }

  // Copies collected lines to memory, after a barrier. A sector that a warp writes in part costs about two
  // whole ones, so the threads shift until their accesses are aligned.
  ANYFFT_DEVICE void store_collected(int thread) const {
    const Shape& shape = Kernel::shape;
    const Output memory = output(0, 0);
    const bool one_run = shape.lines == 1 || shape.line_pitch == 2 * shape.collected;
    const int unit = (one_run ? 128 : 32) / static_cast<int>(sizeof(Pair));
    const int most = shape.collected * (one_run ? shape.lines : 1),
              span = (most + 2 * unit - 2) / unit * unit;
    const unsigned length = shape.collected * (one_run ? lines_ : 1);
    const int rounds = (span * (one_run ? 1 : shape.lines) + shape.threads - 1) / shape.threads;
    ANYFFT_UNROLLED
    for (int round = 0; round < rounds; ++round) {
      const int index = round * shape.threads + thread, run = one_run ? 0 : index / span;
      const long long base = run * shape.line_pitch;
      const auto first =
          static_cast<unsigned>(reinterpret_cast<unsigned long long>(out_) / sizeof(Pair) + base / 2);
      const int start = thread - run * span - static_cast<int>(first % unit),
                point = start + round * shape.threads;
      const bool inside = shape.lines == 1 && round > 0 && (round + 1) * shape.threads <= shape.collected;
      if (!inside && (static_cast<unsigned>(point) >= length || run >= lines_)) continue;
      memory.write_at_offset(
          base + 2LL * start + 2LL * round * shape.threads,
          device::read(collected_ + run * shape.collected + start + round * shape.threads));
    }
  }

 private:
  using Loads = typename Kernel::Loads;
  using Stores = typename Kernel::Stores;

  [[nodiscard]] ANYFFT_DEVICE static Real value(Real factor) { return factor; }
  [[nodiscard]] ANYFFT_DEVICE static Real value(const Scalar& factor) { return factor.as<Real>(); }

  [[nodiscard]] ANYFFT_DEVICE int existing(int line) const { return line < lines_ ? line : lines_ - 1; }

  [[nodiscard]] ANYFFT_DEVICE Unsigned origin(int line) const {
    return origin_ + line * static_cast<Unsigned>(Kernel::shape.line_origin);
  }

  template <class Each>
  [[nodiscard]] ANYFFT_DEVICE Line<Real, Unsigned, Each> line_of(const Each& side, Real* real_parts,
                                                                 Real* imag_parts, int line, int row,
                                                                 Complex factors) const {
    const long long offset = line * side.layout.line_stride + row * side.layout.row_stride;
    return {side,         real_parts, imag_parts,   offset,     line,
            origin(line), factors,    tile_.tables, collected_, tile_.slots};
  }

  // Point r of an item's butterfly. A stage that only copies has items all along the line.
  [[nodiscard]] ANYFFT_DEVICE static Point point(const device::Stage& stage, const device::Item& item,
                                                 int r) {
    return {r * stage.point_stride, item.point, stage.radix > 1 ? stage.point_stride : 1LL << 31};
  }

  device::Tile<Real> tile_;
  Pair* collected_;
  Real in_imag_factor_;
  Complex out_factors_;
  Real *in_ = nullptr, *in_imag_ = nullptr, *out_ = nullptr, *out_imag_ = nullptr;
  Unsigned origin_ = 0;
  int lines_ = 1;
};

}  // namespace anyfft::detail::gpu
