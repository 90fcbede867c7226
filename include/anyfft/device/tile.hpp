// Runs the stages of stage.hpp. A stage's items touch different slots, so the only barriers are between
// stages.
//
// The functions take a `Code`, which stands for one stage as it is compiled:
//   stage, threads, is_first and is_last;
//   butterfly(x), that of the stage's Butterflies;
//   max_radix and max_held, constants that size the arrays;
//   member, the group's place in its cluster;
//   loaded(), called once when the thread's first loads are under way, and has_barrier, which says that every
//   thread must get there;
//   for a stage that sends: await_vacancy(), which waits until every member has read its tile, and
//   send(member, slot, value).
// When these are all constants a stage compiles to straight-line code in registers, and when they are not,
// one compiled copy runs every stage.
//
// NVRTC optimises a function again inside each caller, at about 10 ms a level for a thousand operations, so
// the calls here are kept shallow.
#ifndef ANYFFT_DEVICE_TILE_HPP
#define ANYFFT_DEVICE_TILE_HPP

#include <anyfft/device/butterflies.hpp>
#include <anyfft/device/stage.hpp>

namespace anyfft::detail::device {

// Aligns two numbers so that they move in one access. Intel's devices do not need that, so a kernel that SYCL
// compiles for its shape takes data of any alignment.
#if defined(__SYCL_DEVICE_ONLY__) && defined(ANYFFT_SHAPE)
#define ANYFFT_PAIR_OF(Type)
#else
#define ANYFFT_PAIR_OF(Type) alignas(2 * sizeof(Type))
#endif

// A complex number in memory.
template <class Real>
struct ANYFFT_PAIR_OF(Real) Pair {
  Real re, im;
};

template <class Real>
ANYFFT_DEVICE Complex<Real> read(const Pair<Real>* from) {
  const Pair<Real> pair = *from;
  return {pair.re, pair.im};
}

template <class Real>
ANYFFT_DEVICE void write(Pair<Real>* to, Complex<Real> value) {
  *to = Pair<Real>{value.re, value.im};
}

template <class Real>
struct Tile {
  Pair<Real>* slots;  // The group's memory.
  const Pair<Real>* tables;
  const int* permutation;
};

template <class Code, class Real>
ANYFFT_DEVICE void apply_twiddles(const Code& code, const Pair<Real>* table, Complex<Real>* x) {
  const Stage& stage = code.stage;
  const int count = stage.twiddles == Twiddles::before ? stage.inputs() : stage.outputs();
  const int split = twiddle_split(count);
  Complex<Real> low[twiddle_split(Code::max_radix) + 1] = {}, high{};
  ANYFFT_UNROLLED
  for (int r = 1; r < count; ++r) {
    if (r < split) {
      low[r] = read(&table[(r - 1) * stage.table_pitch]);
      x[r] = x[r] * low[r];
    } else if (r % split == 0) {
      high = read(&table[(split - 2 + r / split) * stage.table_pitch]);
      x[r] = x[r] * high;
    } else {
      x[r] = x[r] * (high * low[r % split]);
    }
  }
}

// The stages that follow are forward transforms too. Bluestein's algorithm makes them an inverse by
// conjugating here and at the end. Rader's takes the reversed order as it comes, and adds point 0 to every
// output by way of bin 0.
template <class Code, class Real>
ANYFFT_DEVICE void multiply_spectrum(const Code& code, const Pair<Real>* table, Pair<Real>* slots,
                                     const Item& item, Complex<Real>* x) {
  const Stage& stage = code.stage;
  const Complex<Real> sum = x[0];
  ANYFFT_UNROLLED
  for (int r = 0; r < stage.radix; ++r) {
    x[r] = x[r] * read(&table[r * stage.table_pitch]);
    if (stage.zero_slot == 0) x[r] = conjugate(x[r]);
  }
  if (stage.zero_slot != 0 && item.point == 0) {
    Pair<Real>* const zero = &slots[item.slot + stage.zero_slot];
    const Complex<Real> first = read(zero);
    write(zero, first + sum);
    x[0] = x[0] + first;
  }
}

// A row of reals keeps some bins from beyond its middle, each of which stands for its mirror image. This
// conjugates those, so that the stages across the rows transform the columns that memory holds.
template <class Code, class Real>
ANYFFT_DEVICE void fold(const Code& code, const Item& item, Complex<Real>* x) {
  const Stage& stage = code.stage;
  const int middle = stage.radix / 2, beyond = 2 * item.point - stage.radix % 2 * stage.point_stride;
  if (item.point == 0) x[0].im = 0;
  x[middle].im = beyond == 0 ? 0 : beyond > 0 ? -x[middle].im : x[middle].im;
  ANYFFT_UNROLLED
  for (int r = middle + 1; r < stage.radix; ++r) x[r] = conjugate(x[r]);
}

template <class Code>
ANYFFT_DEVICE bool is_folded(Code code, const Item& item) {
  ANYFFT_FIXED const Stage& stage = code.stage;
  return stage.butterfly == Butterfly::unfold && 2 * (static_cast<unsigned>(item.point) % stage.table_pitch) >
                                                     static_cast<unsigned>(stage.table_pitch);
}

template <class Code, class Real>
ANYFFT_DEVICE Pair<Real>* first_slot(Code code, const Tile<Real>& tile, const Item& item) {
  if ANYFFT_FIXED (code.stage.butterfly == Butterfly::permute)
    return tile.slots + item.slot + tile.permutation[item.point];
  return tile.slots + (is_folded(code, item) ? code.stage.table + item.entry : item.slot);
}

// One thread's share of a stage. The first stage takes its points from data.fetch(code, item, x) and
// data.load(code, item, x), and the last gives them to data.store(code, item, x). A fetch may be repeated
// and its result dropped.
template <class Code, class Real, class Data>
ANYFFT_DEVICE void run_stage(Code code, int thread, const Tile<Real>& tile, const Data& data) {
  ANYFFT_FIXED const Stage& stage = code.stage;
  const int threads = code.threads, inputs = stage.inputs(), outputs = stage.outputs();
  const bool ragged = stage.items % (threads * stage.held) != 0;
  const bool stays = code.has_barrier;  // Then spare threads repeat an item, and drop the result.
  ANYFFT_ROLLED
  for (int done = 0; done < stage.items; done += threads * stage.held) {
    if (ragged && !stays && done + thread >= stage.items) break;
    Complex<Real> x[Code::max_held][Code::max_radix];
    ANYFFT_UNROLLED
    for (int h = 0; h < stage.held; ++h) {
      const int index = done + h * threads + thread;
      const bool exists = !ragged || (h == 0 && !stays) || index < stage.items;
      const Item item = locate(stage, exists ? index : stage.items - 1, code.member);
      if ANYFFT_FIXED (code.is_first) {
        data.fetch(code, item, x[h]);  // With no branch around it, so that all the loads overlap.
      } else if (exists || stays) {
        const Pair<Real>* const from = first_slot(code, tile, item);
        ANYFFT_UNROLLED
        for (int r = 0; r < inputs; ++r) x[h][r] = read(&from[r * stage.slot_stride]);
        if (is_folded(code, item)) x[h][0] = conjugate(x[h][0]);
      }
    }
    if (done == 0) code.loaded();
    ANYFFT_UNROLLED
    for (int h = 0; h < stage.held; ++h) {
      const int index = done + h * threads + thread;
      const bool exists = !ragged || (h == 0 && !stays) || index < stage.items;
      if (!exists && h > 0) continue;
      const Item item = locate(stage, exists ? index : stage.items - 1, code.member);
      if ANYFFT_FIXED (code.is_first) data.load(code, item, x[h]);
      const int entry = stage.table + item.entry;
      if ANYFFT_FIXED (stage.twiddles == Twiddles::before) apply_twiddles(code, tile.tables + entry, x[h]);
      if ANYFFT_FIXED (stage.folds_input) fold(code, item, x[h]);
      code.butterfly(x[h]);
      if ANYFFT_FIXED (stage.folds_output) fold(code, item, x[h]);
      if ANYFFT_FIXED (stage.butterfly == Butterfly::convolve) {
        multiply_spectrum(code, tile.tables + entry + data.spectrum_offset(item), tile.slots, item, x[h]);
        code.butterfly(x[h]);
      } else if ANYFFT_FIXED (stage.butterfly == Butterfly::filter) {
        data.filter(code, item, x[h]);
        code.butterfly(x[h]);
      }
      if ANYFFT_FIXED (stage.twiddles == Twiddles::after) apply_twiddles(code, tile.tables + entry, x[h]);
      if ANYFFT_FIXED (code.is_last) {
        if (exists) data.store(code, item, x[h]);
      } else if ANYFFT_FIXED (stage.share != 0) {
        if (done == 0 && h == 0) code.await_vacancy();
        ANYFFT_UNROLLED
        for (int r = 0; r < outputs; ++r) {
          if (exists) code.send(r / stage.share, item.sent + r % stage.share * stage.sent_stride, x[h][r]);
        }
      } else if (exists) {
        Pair<Real>* const to = first_slot(code, tile, item);
        ANYFFT_UNROLLED
        for (int r = 0; r < outputs; ++r) write(&to[r * stage.slot_stride], x[h][r]);
      }
    }
  }
}

}  // namespace anyfft::detail::device

#endif  // ANYFFT_DEVICE_TILE_HPP
