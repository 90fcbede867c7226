// Finds a group's lines in memory, and takes each butterfly's points through a pass's loads and stores.
#pragma once

#include <anyfft/device/tile.hpp>

#include "gpu/kernel/chain.hpp"
#include "gpu/kernel/jobs.hpp"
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
        in_imag_factor_(value(arguments.in_imag_factor)),
        out_factors_{value(arguments.out_real_factor), value(arguments.out_imag_factor)} {
    const Shape& shape = Kernel::shape;
    Unsigned rest = static_cast<Unsigned>(arguments.first_group) + group;
    long long in_offset = 0, out_offset = 0, filter_offset = 0;
    ANYFFT_UNROLLED
    for (int i = 0; i < shape.grid_axes; ++i) {
      const GridAxis& axis = arguments.axes[i];
      const auto count = static_cast<Unsigned>(axis.count);
      const auto at = static_cast<long long>(i + 1 < shape.grid_axes ? rest % count : rest);
      rest /= count;
      in_offset += at * axis.in_stride;
      out_offset += at * axis.out_stride;
      origin_ += static_cast<Unsigned>(at * axis.origin);
      if (shape.has_filter) filter_offset += at * axis.filter_stride;
      if (shape.has_blocks) block_ += static_cast<Unsigned>(at * axis.block);
      if (i == 0 && shape.lines > 1) {
        const long long left = arguments.lines - at * shape.lines;
        lines_ = left < shape.lines ? static_cast<int>(left) : shape.lines;
      }
    }
    // One Line serves both sides. No load writes to it.
    in_ = advanced(const_cast<Real*>(static_cast<const Real*>(arguments.in)), in_offset, shape.in.type);
    in_imag_ =
        advanced(const_cast<Real*>(static_cast<const Real*>(arguments.in_imag)), in_offset, shape.in.type);
    out_ = advanced(static_cast<Real*>(arguments.out), out_offset, shape.out.type);
    out_imag_ = advanced(static_cast<Real*>(arguments.out_imag), out_offset, shape.out.type);
    if (shape.has_filter) filter_ = static_cast<const Real*>(arguments.filter) + filter_offset;
#if defined(ANYFFT_LOAD_CODE) || defined(ANYFFT_STORE_CODE)
    in_start_ = arguments.in_start + in_offset;
    out_start_ = arguments.out_start + out_offset;
    user_data_ = arguments.user_data;
#endif
  }

  [[nodiscard]] ANYFFT_DEVICE const device::Tile<Real>& tile() const { return tile_; }
  [[nodiscard]] ANYFFT_DEVICE int lines() const { return lines_; }

  // How many of them have all of Shape::range inside the input.
  [[nodiscard]] ANYFFT_DEVICE int whole_lines() const {
    const long long left = Kernel::shape.whole_blocks - static_cast<long long>(block_);
    return Kernel::shape.whole_blocks == 0 || left >= lines_ ? lines_ : left > 0 ? static_cast<int>(left) : 0;
  }

  // The last tile's spare lines repeat its last real one.
  [[nodiscard]] ANYFFT_DEVICE Input input(int line, int row) const {
    return line_of(Side<false>{Kernel::shape.in}, in_, in_imag_, in_start_, existing(line), row,
                   {1, in_imag_factor_});
  }

  [[nodiscard]] ANYFFT_DEVICE Output output(int line, int row) const {
    return line_of(Side<true>{Kernel::shape.out}, out_, out_imag_, out_start_, line, row, out_factors_);
  }

#if defined(ANYFFT_SHAPE)
  [[nodiscard]] ANYFFT_DEVICE Pair* collected() const { return tile_.slots; }
#else
  // A host that runs the threads one after another collects lines apart from the tile, since some of it is
  // still unread.
  void collect_in(Pair* collected) { collected_ = collected; }
  [[nodiscard]] ANYFFT_DEVICE Pair* collected() const { return collected_; }
#endif

  // Tells a function that was handed this group what kind of memory each pointer is to.
  ANYFFT_DEVICE void use_memory(Pair* slots) {
    tile_.slots = slots;
#if defined(__CUDACC_RTC__)
    __builtin_assume(__isGlobal(tile_.tables));
    __builtin_assume(__isGlobal(tile_.permutation));
    __builtin_assume(__isGlobal(out_));
    __builtin_assume(__isGlobal(out_imag_));
    if (Kernel::shape.has_filter) __builtin_assume(__isGlobal(filter_));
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
  ANYFFT_DEVICE void fetch_from(Source line, const Code& code, const device::Item& item, Complex* x) const {
    const Loads loads = Kernel::loads();
    const int inputs = code.stage.inputs();
    ANYFFT_UNROLLED
    for (int r = 0; r < Code::max_radix; ++r) {
      if (r < inputs) x[r] = loads.fetch(line, point(code.stage, item, r));
      line.offset += code.stage.row_stride * line.layout.row_stride;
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

  // Multiplies a butterfly's bins by the call's filter. The stages that follow are forward transforms too, so
  // this conjugates them, and so does the last pass.
  template <class Code>
  ANYFFT_DEVICE void filter(const Code& code, const device::Item& item, Complex* x) const {
    const Product product{{}, Kernel::shape.filtering.filter};
    const Input line = input(item.line, 0);
    ANYFFT_UNROLLED
    for (int r = 0; r < Code::max_radix; ++r) {
      if (r < code.stage.radix)
        x[r] = device::conjugate(product.times(x[r], factor(line, code.stage, item, r)));
    }
  }

  // What that multiplies bin r by.
  template <class Source>
  ANYFFT_DEVICE Complex factor(const Source& line, const device::Stage& stage, const device::Item& item,
                               int r) const {
    const Filtering& filtering = Kernel::shape.filtering;
    const Interleave among{{}, stage.radix * stage.point_stride, filtering.spacing};
    const HalfSpectrum half{{}, filtering.real_length, 1};
    const Product product{{}, filtering.filter};
    const Point bin = among.toward_memory(line, point(stage, item, r));
    if (filtering.real_length == 0) return product.factor(line, bin);
    return half.load(line, bin, product.factor(line, half.toward_memory(line, bin)));
  }

  template <class Code>
  ANYFFT_DEVICE void store(const Code& code, const device::Item& item, Complex* x) const {
    if (existing(item.line) != item.line) return;
    const Stores stores = Kernel::stores();
    Output line = output(item.line, item.row);
    const int outputs = code.stage.outputs();
    if constexpr (Stores::takes_butterflies) stores.template apply<Code::max_radix>(line, item.point, x);
    ANYFFT_UNROLLED
    for (int r = 0; r < Code::max_radix; ++r) {
      if (r < outputs) stores.store(line, point(code.stage, item, r), x[r]);
      line.offset += code.stage.row_stride * line.layout.row_stride;
    }
  }

  // Copies collected lines to memory, after a barrier. A sector that a warp writes in part costs about two
  // whole ones, so the threads shift until their accesses are aligned.
  ANYFFT_DEVICE void store_collected(int thread) const {
    const Shape& shape = Kernel::shape;
    const Output memory = output(0, 0);
    const int parts = shape.out.format == Format::real ? 1 : 2;
    const int element_bytes = parts * stored_bytes(shape.out.type, sizeof(Real));
    const bool one_run = shape.lines == 1 || shape.line_pitch == parts * shape.collected;
    const int unit = (one_run ? 128 : 32) / element_bytes;
    const int most = shape.collected * (one_run ? shape.lines : 1),
              span = (most + 2 * unit - 2) / unit * unit;
    const unsigned length = shape.collected * (one_run ? lines_ : 1);
    const int rounds = (span * (one_run ? 1 : shape.lines) + shape.threads - 1) / shape.threads;
    ANYFFT_UNROLLED
    for (int round = 0; round < rounds; ++round) {
      const int index = round * shape.threads + thread, run = one_run ? 0 : index / span;
      const long long base = run * shape.line_pitch;
      const auto first =
          static_cast<unsigned>(reinterpret_cast<unsigned long long>(out_) / element_bytes + base / parts);
      const int start = thread - run * span - static_cast<int>(first % unit),
                point = start + round * shape.threads;
      const bool inside = shape.lines == 1 && round > 0 && (round + 1) * shape.threads <= shape.collected;
      if (!inside && (static_cast<unsigned>(point) >= length || run >= lines_)) continue;
      const int slot = run * shape.collected + start + round * shape.threads;
      memory.write_at_offset(
          base + 1LL * parts * start + 1LL * parts * round * shape.threads,
          parts == 1 ? Complex{(&collected()->re)[slot], 0} : device::read(collected() + slot));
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
                                                                 Real* imag_parts, long long start, int line,
                                                                 int row, Complex factors) const {
    const long long offset = line * side.layout.line_stride + row * side.layout.row_stride;
    const Unsigned block = block_ + line * static_cast<Unsigned>(Kernel::shape.line_block);
    const Real* const filter = filter_ + line * Kernel::shape.line_filter_stride;
    return {side,         real_parts,  imag_parts,  offset, line,   origin(line), factors,
            tile_.tables, collected(), tile_.slots, block,  filter, start,        user_data_};
  }

  // Point r of an item's butterfly. A stage that only copies, or runs across rows, has items all along the
  // line.
  [[nodiscard]] ANYFFT_DEVICE static Point point(const device::Stage& stage, const device::Item& item,
                                                 int r) {
    return {r * stage.point_stride, item.point, stage.point_stride != 0 ? stage.point_stride : 1LL << 31};
  }

  device::Tile<Real> tile_;
#if !defined(ANYFFT_SHAPE)
  Pair* collected_ = tile_.slots;
#endif
  Real in_imag_factor_;
  Complex out_factors_;
  Real *in_ = nullptr, *in_imag_ = nullptr, *out_ = nullptr, *out_imag_ = nullptr;
  const Real* filter_ = nullptr;
#if defined(ANYFFT_LOAD_CODE) || defined(ANYFFT_STORE_CODE)
  long long in_start_, out_start_;
  void* user_data_;
#else
  static constexpr long long in_start_ = 0, out_start_ = 0;
  static constexpr void* user_data_ = nullptr;
#endif
  Unsigned origin_ = 0, block_ = 0;
  int lines_ = 1;
};

}  // namespace anyfft::detail::gpu
