// One work-item's part in a pass. The loader, the storer, the twiddles and the butterflies are those of the
// CUDA engine's kernel; here a table picks among them at run time.
//
// The points stay in registers only if every index into them is a constant, and the code stays small only if
// the loader and the storer are not repeated for each radix. So they run over the largest radix and pass over
// what a round lacks, and each operation between them is compiled once for each count of points.
#pragma once

#include <type_traits>

#include "backends/sycl/program.hpp"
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
      return {i == chunked ? chunked_count : axis.count, axis.in_stride, axis.out_stride, axis.origin};
    }
  };

  const void *in, *in_imag;
  void *out, *out_imag;
  const void* tables;
  const int* permutation;
  Real in_imag_factor, out_real_factor, out_imag_factor;
  long long lines, first_group;
  Axes axes;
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
  ANYFFT_DEVICE void run(const Round* rounds, const Place* places, const Barrier& barrier) const {
    if ((rounds->flags & Round::prepares) != 0) {
      const gpu::Shape shape = read_shape();
      group_of(shape).prepare_twiddles(thread_);
    }
    places += thread_;
    ANYFFT_ROLLED
    for (bool last = false; !last; ++rounds) {
      const Round round = *rounds;
      const Place place = *places;
      if ((round.flags & Round::after_barrier) != 0) barrier();
      if ((round.flags & Round::copies) == 0) {
        if (thread_ < round.items) transform(round, place.item(round.line_bits));
        places += round.threads;
      } else {
        (round.flags & Round::loads) != 0 ? copy<false>(round, places) : copy<true>(round, places);
        places += round.threads * copied_items<Real>;
      }
      last = (round.flags & Round::ends) != 0;
    }
  }

 private:
  static constexpr int max_radix = Size == KernelSize::small ? gpu::max_general_radix : 31;

  struct Kernel {
    using Real = R;
    using Position = std::conditional_t<Size == KernelSize::small, unsigned, unsigned long long>;
    const gpu::Shape& shape;
  };
  using Group = gpu::Group<Kernel>;

  template <int MaxRadix>
  struct Which {
    static constexpr int max_radix = MaxRadix;
    device::Step step{};

    ANYFFT_DEVICE Which(const Round& round, int radix, device::Butterfly butterfly) {
      step.radix = radix;
      step.butterfly = butterfly;
      step.point_stride = round.point_stride;
      step.table_pitch = round.table_pitch;
      step.zero_slot = round.zero_slot;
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
    shape.fine_bits = outline.fine_bits;
    shape.root_order = outline.root_order;
    shape.coarse_table = outline.coarse_table;
    shape.twiddle_slot = outline.twiddle_slot;
    shape.chirp_table = outline.chirp_table;
    shape.spectrum_pitch = outline.spectrum_pitch;
    shape.step_count = 1;
    shape.steps[0].radix = outline.twiddled_radix;
    shape.steps[0].point_stride = outline.twiddled_point_stride;
    return shape;
  }

  [[nodiscard]] ANYFFT_DEVICE Group group_of(const gpu::Shape& shape) const {
    return Group({shape}, arguments_, group_, slots_);
  }

  // Calls access(group, common). The common sorts of side get copies of it in which the compiler knows what
  // they lack. The planner leaves a side that is not plain to a round that copies.
  template <bool Output, bool Copies, class Access>
  ANYFFT_DEVICE void with_side(const Access& access) const {
    using gpu::Format;
    const gpu::Side& given = Output ? outline_->out : outline_->in;
    // A buffer's address is known only here.
    const auto address = reinterpret_cast<std::uintptr_t>(Output ? arguments_.out : arguments_.in);
    const Format format =
        given.format == Format::pairs && address % sizeof(Pair) != 0 ? Format::parts : given.format;
    gpu::Shape shape = read_shape();
    gpu::Side& side = Output ? shape.out : shape.in;
    side = {.stride = given.stride, .row_stride = given.row_stride, .line_stride = given.line_stride};
    const Group group = group_of(shape);
    if constexpr (Copies) {
      const bool common = format == Format::pairs && !given.twiddled && given.chirped == 0 &&
                          given.spacing == 1 && given.period == 1;
      if (common && given.bins_of == 0) return access(group, std::true_type{});
      side.bins_of = given.bins_of;
      if (common && Size == KernelSize::small) return access(group, std::true_type{});
      side.spacing = given.spacing;
      side.period = given.period;
      side.chirped = given.chirped;
      side.format = format;
    } else if constexpr (Size == KernelSize::small) {
      if (format == Format::real) {
        side.format = Format::real;
        return access(group, std::true_type{});
      }
      side.twiddled = given.twiddled;
      if (format == Format::pairs) return access(group, std::true_type{});
      side.format = Format::parts;
    } else {
      side.format = format;
    }
    side.twiddled = given.twiddled;
    access(group, std::false_type{});
  }

  template <bool Output>
  ANYFFT_DEVICE void copy(const Round& round, const Place* places) const {
    const Which<1> which(round, 1, device::Butterfly::complex);
    with_side<Output, true>([&](const Group& group, auto common) ANYFFT_INLINE_LAMBDA {
      constexpr int held = decltype(common)::value ? copied_items<Real> : 1;
      ANYFFT_ROLLED
      for (int done = 0; thread_ + done < round.items; done += held * round.threads) {
        device::Item items[held];
        Complex x[held];
        ANYFFT_UNROLLED
        for (int h = 0; h < held; ++h) {
          items[h] = places[done + h * round.threads].item(round.line_bits);
          if constexpr (Output) {
            x[h] = device::read(&slots_[items[h].slot]);
            if (items[h].entry != 0) x[h] = device::conjugate(x[h]);
          } else {
            group.load(which, items[h], &x[h]);
          }
        }
        ANYFFT_UNROLLED
        for (int h = 0; h < held; ++h) {
          if constexpr (Output) {
            if (thread_ + done + h * round.threads < round.items) group.store(which, items[h], &x[h]);
          } else {
            device::write(&slots_[items[h].slot], x[h]);  // A branch here would draw the load in after it.
          }
        }
      }
    });
  }

  ANYFFT_DEVICE void transform(const Round& round, const device::Item& item) const {
    const Which<max_radix> which(round, round.radix, round.butterfly);
    Pair* const slots = slots_ + item.slot;
    const Pair* table = static_cast<const Pair*>(arguments_.tables) + (round.table + item.entry);
    if (round.butterfly == device::Butterfly::convolve) {
      const gpu::Shape shape = read_shape();
      table += group_of(shape).spectrum_offset(item);
    }
    Complex x[max_radix];
    if ((round.flags & Round::loads) != 0) {
      with_side<false, false>([&](const Group& group, auto)
                                  ANYFFT_INLINE_LAMBDA { group.load(which, item, x); });
    } else {
      ANYFFT_UNROLLED
      for (int r = 0; r < max_radix; ++r) {
        if (r < which.step.inputs()) x[r] = device::read(&slots[r * round.slot_stride]);
      }
    }
    ANYFFT_ROLLED
    for (unsigned codes = round.operations; codes != 0; codes >>= operation_bits) {
      // This adds 0, and keeps the compiler from working out every operation's addresses before the loop.
      Round each = round;
      each.table_pitch += static_cast<int>(codes >> 31);
      dispatch(codes % (1U << operation_bits), each, item, table, x, IndicesBelow<operation_codes>::Type{});
    }
    if ((round.flags & Round::stores) != 0) {
      with_side<true, false>([&](const Group& group, auto)
                                 ANYFFT_INLINE_LAMBDA { group.store(which, item, x); });
    } else {
      ANYFFT_UNROLLED
      for (int r = 0; r < max_radix; ++r) {
        if (r < which.step.outputs()) device::write(&slots[r * round.slot_stride], x[r]);
      }
    }
  }

  // The comparisons become one jump.
  template <int... Code>
  ANYFFT_DEVICE void dispatch(unsigned code, const Round& round, const device::Item& item, const Pair* table,
                              Complex* x, Indices<Code...> /*codes*/) const {
    static_cast<void>(
        ((code == Code && (operate<Operation{Code / 32}, Code % 32>(round, item, table, x), true)) || ...));
  }

  template <Operation Kind, int N>
  ANYFFT_DEVICE void operate(const Round& round, const device::Item& item, const Pair* table,
                             Complex* x) const {
    using device::Butterflies, device::Butterfly;
    if constexpr (N > 1 && N <= max_radix && (N <= gpu::max_general_radix || smallest_factor(N) == N)) {
      const Which<N> which(round, N, Butterfly::complex);
      if constexpr (Kind == Operation::complex) {
        Butterflies<Butterfly::complex, N, Real>::butterfly(x);
      } else if constexpr (Kind == Operation::twiddle) {
        device::apply_twiddles(which, table, x);
      } else if constexpr (Kind == Operation::multiply) {
        device::multiply_spectrum(which, table, slots_, item, x);
      } else if constexpr (N % 2 == 0) {
        Butterflies<Kind == Operation::from_real ? Butterfly::from_real : Butterfly::to_real, N,
                    Real>::butterfly(x);
      } else if constexpr (Kind == Operation::to_real) {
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
