// One work-item's part in a pass. The loads, the stores, the twiddles and the butterflies are those of the
// CUDA engine's kernel; here a table picks among them at run time.
//
// The points stay in registers only if every index into them is a constant, and the code stays small only if
// the loads and the stores are not repeated for each radix. So they run over the largest radix and pass over
// what a round lacks, and each instruction between them is compiled once for each count of points.
#pragma once

#include <type_traits>

#include "backends/sycl/tables/program.hpp"
#include "gpu/kernel/group.hpp"
#include "gpu/plan/limits.hpp"

namespace anyfft::detail::portable {

// What gpu::Group reads of gpu::Arguments, in one precision.
template <class Real>
struct Arguments {
  struct Axes {
    const gpu::GridAxis* table;
    int chunked;
    long long chunked_count;

    ANYFFT_DEVICE gpu::GridAxis operator[](int i) const {
      const gpu::GridAxis& axis = table[i];
      return {i == chunked ? chunked_count : axis.count, axis.in_stride, axis.out_stride, axis.origin, 0, 0};
    }
  };

  const void *in, *in_imag;
  void *out, *out_imag;
  const void* tables;
  const int* permutation;
  Real in_imag_factor, out_real_factor, out_imag_factor;
  long long lines, first_group;
  Axes axes;
  const void* filter = nullptr;  // These kernels do no jobs.
};

template <class R, KernelSize Size>
class WorkItem {
 public:
  using Real = R;
  using Complex = device::Complex<Real>;
  using Pair = device::Pair<Real>;

  ANYFFT_DEVICE WorkItem(const Outline* outline, const Arguments<Real>& arguments, unsigned group, int thread,
                         Pair* slots)
      : outline_(outline), arguments_(arguments), group_(group), thread_(thread), slots_(slots) {}

  template <class Barrier>
  ANYFFT_DEVICE void run(const Round* rounds, const PackedItem* items, const Barrier& barrier) const {
    if ((rounds->flags & Round::prepares) != 0) {
      const gpu::Shape shape = read_shape();
      for (const SideProgram* side : {&outline_->in, &outline_->out}) {
        if (const gpu::Twiddle* const twiddle = side->chain().twiddle())
          twiddle->prepare(group_of(shape, gpu::chain()), thread_, shape.threads);
      }
    }
    items += thread_;
    ANYFFT_ROLLED
    for (bool last = false; !last; ++rounds) {
      const Round round = *rounds;
      const PackedItem packed = *items;
      if ((round.flags & Round::after_barrier) != 0) barrier();
      if ((round.flags & Round::copies) == 0) {
        if (thread_ < round.items) transform(round, packed.item(round.line_bits));
        items += round.threads;
      } else {
        (round.flags & Round::loads) != 0 ? copy<false>(round, items) : copy<true>(round, items);
        items += round.threads * copied_items<Real>;
      }
      last = (round.flags & Round::ends) != 0;
    }
  }

 private:
  static constexpr int max_radix = Size == KernelSize::small ? gpu::max_general_radix : 31;

  // A group is made for one side at a time, so it has one chain.
  template <class Chain>
  struct Kernel {
    using Real = R;
    using Unsigned = std::conditional_t<Size == KernelSize::small, unsigned, unsigned long long>;
    using Loads = Chain;
    using Stores = Chain;

    const gpu::Shape& shape;
    Chain chain;

    [[nodiscard]] ANYFFT_DEVICE const Chain& loads() const { return chain; }
    [[nodiscard]] ANYFFT_DEVICE const Chain& stores() const { return chain; }
  };

  // So that plain and twiddled sides share their code.
  struct MaybeTwiddle : gpu::Operation {
    static constexpr bool takes_butterflies = true;
    const SideProgram* side;

    template <int MaxRadix, class Line>
    ANYFFT_DEVICE void apply(const Line& line, int point, Complex* x) const {
      if (side->sort == ChainSort::twiddled) side->twiddle.apply<MaxRadix>(line, point, x);
    }
  };

  template <int MaxRadix>
  struct Code {
    static constexpr int max_radix = MaxRadix;
    device::Stage stage{};

    ANYFFT_DEVICE Code(const Round& round, int radix, device::Butterfly butterfly) {
      stage.radix = radix;
      stage.butterfly = butterfly;
      stage.point_stride = round.point_stride;
      stage.table_pitch = round.table_pitch;
      stage.zero_slot = round.zero_slot;
    }
  };

  // Read again for each use, since what is kept from round to round takes registers from the butterflies.
  // What this leaves at its default is a constant to the compiler.
  [[nodiscard]] ANYFFT_DEVICE gpu::Shape read_shape() const {
    const Outline& outline = *outline_;
    gpu::Shape shape{};
    shape.threads = outline.threads;
    shape.lines = outline.lines;
    shape.grid_axes = outline.grid_axes;
    shape.line_origin = outline.line_origin;
    shape.spectrum_pitch = outline.spectrum_pitch;
    return shape;
  }

  template <class Chain>
  [[nodiscard]] ANYFFT_DEVICE gpu::Group<Kernel<Chain>> group_of(const gpu::Shape& shape,
                                                                 const Chain& chain) const {
    return {{shape, chain}, arguments_, group_, slots_};
  }

  // Calls access(group, common). The common sorts of side get copies of it in which the compiler knows the
  // chain and the format. The planner leaves a side that is not plain to a round that copies.
  template <bool Output, bool Copies, class Access>
  ANYFFT_DEVICE void with_side(const Access& access) const {
    using gpu::Format, gpu::chain, gpu::Scale;
    constexpr bool small = Size == KernelSize::small;
    constexpr std::true_type common;
    const SideProgram& side = Output ? outline_->out : outline_->in;
    const gpu::Layout& given = side.layout;
    // A buffer's address is known only here.
    const auto address = reinterpret_cast<std::uintptr_t>(Output ? arguments_.out : arguments_.in);
    const Format format =
        given.format == Format::interleaved && address % sizeof(Pair) != 0 ? Format::split : given.format;
    gpu::Shape shape = read_shape();
    gpu::Layout& layout = Output ? shape.out : shape.in;
    layout = {.stride = given.stride, .row_stride = given.row_stride, .line_stride = given.line_stride};
    if constexpr (Copies) {
      if (format == Format::interleaved) {
        if (side.sort == ChainSort::plain) return access(group_of(shape, chain(Scale{})), common);
        if (small && side.sort == ChainSort::half_spectrum) {
          const gpu::HalfSpectrum half{{}, side.half_spectrum.length, 1};
          return access(group_of(shape, chain(Scale{}, half)), common);
        }
      }
      layout.format = format;
      // At any alignment: the interpreted chain may fuse the other product of a sum, and give other bits.
      if (small && side.sort == ChainSort::chirped && given.format == Format::interleaved)
        return access(group_of(shape, chain(side.chirp, Scale{})), std::false_type{});
      layout.real_points = given.real_points;
      access(group_of(shape, side.chain()), std::false_type{});
    } else {
      const auto twiddled = chain(MaybeTwiddle{{}, &side}, Scale{});
      if (small && format == Format::real) {
        layout.format = Format::real;
        return access(group_of(shape, chain(Scale{})), common);
      }
      if (small && format == Format::interleaved) return access(group_of(shape, twiddled), common);
      layout.format = small ? Format::split : format;
      access(group_of(shape, twiddled), std::false_type{});
    }
  }

  template <bool Output>
  ANYFFT_DEVICE void copy(const Round& round, const PackedItem* packed) const {
    const Code<1> code(round, 1, device::Butterfly::complex);
    with_side<Output, true>([&](const auto& group, auto common) ANYFFT_INLINE_LAMBDA {
      constexpr int held = decltype(common)::value ? copied_items<Real> : 1;
      ANYFFT_ROLLED
      for (int done = 0; thread_ + done < round.items; done += held * round.threads) {
        device::Item items[held];
        Complex x[held];
        ANYFFT_UNROLLED
        for (int h = 0; h < held; ++h) {
          items[h] = packed[done + h * round.threads].item(round.line_bits);
          if constexpr (Output) {
            x[h] = device::read(&slots_[items[h].slot]);
            if (items[h].entry != 0) x[h] = device::conjugate(x[h]);
          } else {
            group.fetch(code, items[h], &x[h]);
            group.load(code, items[h], &x[h]);
          }
        }
        ANYFFT_UNROLLED
        for (int h = 0; h < held; ++h) {
          if constexpr (Output) {
            if (thread_ + done + h * round.threads < round.items) group.store(code, items[h], &x[h]);
          } else {
            device::write(&slots_[items[h].slot], x[h]);  // A branch here would draw the load in after it.
          }
        }
      }
    });
  }

  ANYFFT_DEVICE void transform(const Round& round, const device::Item& item) const {
    const Code<max_radix> code(round, round.radix, round.butterfly);
    Pair* const slots = slots_ + item.slot;
    const Pair* table = static_cast<const Pair*>(arguments_.tables) + (round.table + item.entry);
    if (round.butterfly == device::Butterfly::convolve) {
      const gpu::Shape shape = read_shape();
      table += group_of(shape, gpu::chain()).spectrum_offset(item);
    }
    Complex x[max_radix];
    if ((round.flags & Round::loads) != 0) {
      with_side<false, false>([&](const auto& group, auto) ANYFFT_INLINE_LAMBDA {
        group.fetch(code, item, x);
        group.load(code, item, x);
      });
    } else {
      ANYFFT_UNROLLED
      for (int r = 0; r < max_radix; ++r) {
        if (r < code.stage.inputs()) x[r] = device::read(&slots[r * round.slot_stride]);
      }
    }
    ANYFFT_ROLLED
    for (unsigned opcodes = round.instructions; opcodes != 0; opcodes >>= opcode_bits) {
      // This adds 0, and keeps the compiler from working out every instruction's addresses before the loop.
      Round each = round;
      each.table_pitch += static_cast<int>(opcodes >> 31);
      dispatch(opcodes % (1U << opcode_bits), each, item, table, x, IndicesBelow<opcode_count>::Type{});
    }
    if ((round.flags & Round::stores) != 0) {
      with_side<true, false>([&](const auto& group, auto)
                                 ANYFFT_INLINE_LAMBDA { group.store(code, item, x); });
    } else {
      ANYFFT_UNROLLED
      for (int r = 0; r < max_radix; ++r) {
        if (r < code.stage.outputs()) device::write(&slots[r * round.slot_stride], x[r]);
      }
    }
  }

  // The comparisons become one jump.
  template <int... Opcode>
  ANYFFT_DEVICE void dispatch(unsigned opcode, const Round& round, const device::Item& item,
                              const Pair* table, Complex* x, Indices<Opcode...> /*opcodes*/) const {
    static_cast<void>(((opcode == Opcode &&
                        (carry_out<Instruction{Opcode / 32}, Opcode % 32>(round, item, table, x), true)) ||
                       ...));
  }

  template <Instruction Kind, int N>
  ANYFFT_DEVICE void carry_out(const Round& round, const device::Item& item, const Pair* table,
                               Complex* x) const {
    using device::Butterflies, device::Butterfly;
    if constexpr (N > 1 && N <= max_radix && (N <= gpu::max_general_radix || smallest_factor(N) == N)) {
      const Code<N> code(round, N, Butterfly::complex);
      if constexpr (Kind == Instruction::complex) {
        Butterflies<Butterfly::complex, N, Real>::butterfly(x);
      } else if constexpr (Kind == Instruction::twiddle) {
        device::apply_twiddles(code, table, x);
      } else if constexpr (Kind == Instruction::multiply) {
        device::multiply_spectrum(code, table, slots_, item, x);
      } else if constexpr (N % 2 == 0) {
        Butterflies<Kind == Instruction::from_real ? Butterfly::from_real : Butterfly::to_real, N,
                    Real>::butterfly(x);
      } else if constexpr (Kind == Instruction::to_real) {
        ANYFFT_UNROLLED
        for (int k = 1; k <= N / 2; ++k) x[N - k] = device::conjugate(x[k]);
      }
    }
  }

  const Outline* outline_;
  const Arguments<Real>& arguments_;
  unsigned group_;
  int thread_;
  Pair* slots_;
};

}  // namespace anyfft::detail::portable
