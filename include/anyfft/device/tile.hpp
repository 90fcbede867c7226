// Runs the steps of step.hpp. A step's items touch different slots, so the only barriers are between steps.
//
// The functions take a `Which`, an object that stands for one step:
//   step, threads, is_first and is_last;
//   butterfly(x), that of the step's Butterflies;
//   max_radix and max_held, constants that size the arrays;
//   member, the group's place in its cluster;
//   loaded(), called once when the thread's first loads are under way, and has_barrier, which says that every
//   thread must get there;
//   for a step that sends: await_vacancy(), which waits until every member has read its tile, and
//   send(member, slot, value).
// When these are all constants a step compiles to straight-line code in registers, and when they are not,
// one compiled copy runs every step.
//
// NVRTC optimises a function again inside each caller, at about 10 ms a level for a thousand operations, so
// the calls here are kept shallow.
#ifndef ANYFFT_DEVICE_TILE_HPP
#define ANYFFT_DEVICE_TILE_HPP

#include <anyfft/device/butterflies.hpp>
#include <anyfft/device/step.hpp>

namespace anyfft::detail::device {

// A complex number in memory, aligned so that it moves in one access.
template <class Real>
struct alignas(2 * sizeof(Real)) Pair {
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

template <class Which, class Real>
ANYFFT_DEVICE void apply_twiddles(const Which& which, const Pair<Real>* table, Complex<Real>* x) {
  const Step& step = which.step;
  const int count = step.twiddles == Twiddles::before ? step.inputs() : step.outputs();
  const int split = twiddle_split(count);
  Complex<Real> low[twiddle_split(Which::max_radix) + 1] = {}, high{};
  ANYFFT_UNROLLED
  for (int r = 1; r < count; ++r) {
    if (r < split) {
      low[r] = read(&table[(r - 1) * step.table_pitch]);
      x[r] = x[r] * low[r];
    } else if (r % split == 0) {
      high = read(&table[(split - 2 + r / split) * step.table_pitch]);
      x[r] = x[r] * high;
    } else {
      x[r] = x[r] * (high * low[r % split]);
    }
  }
}

// The steps that follow are forward transforms too. Bluestein's algorithm makes them an inverse by
// conjugating here and at the end. Rader's takes the reversed order as it comes, and adds point 0 to every
// output by way of bin 0.
template <class Which, class Real>
ANYFFT_DEVICE void multiply_spectrum(const Which& which, const Pair<Real>* table, Pair<Real>* slots,
                                     const Item& item, Complex<Real>* x) {
  const Step& step = which.step;
  const Complex<Real> sum = x[0];
  ANYFFT_UNROLLED
  for (int r = 0; r < step.radix; ++r) {
    x[r] = x[r] * read(&table[r * step.table_pitch]);
    if (step.zero_slot == 0) x[r] = conjugate(x[r]);
  }
  if (step.zero_slot != 0 && item.point == 0) {
    Pair<Real>* const zero = &slots[item.slot + step.zero_slot];
    const Complex<Real> first = read(zero);
    write(zero, first + sum);
    x[0] = x[0] + first;
  }
}

template <class Which>
ANYFFT_DEVICE bool is_folded(Which which, const Item& item) {
  ANYFFT_FIXED const Step& step = which.step;
  return step.butterfly == Butterfly::unfold &&
         2 * (static_cast<unsigned>(item.point) % step.table_pitch) > static_cast<unsigned>(step.table_pitch);
}

template <class Which, class Real>
ANYFFT_DEVICE Pair<Real>* first_slot(Which which, const Tile<Real>& tile, const Item& item) {
  if ANYFFT_FIXED (which.step.butterfly == Butterfly::permute)
    return tile.slots + item.slot + tile.permutation[item.point];
  return tile.slots + (is_folded(which, item) ? which.step.table + item.entry : item.slot);
}

// One thread's share of a step. The first step takes its points from data.fetch(which, item, x) and
// data.adjust(which, item, x), and the last gives them to data.store(which, item, x). A fetch may be repeated
// and its result dropped.
template <class Which, class Real, class Data>
ANYFFT_DEVICE void run_step(Which which, int thread, const Tile<Real>& tile, const Data& data) {
  ANYFFT_FIXED const Step& step = which.step;
  const int threads = which.threads, inputs = step.inputs(), outputs = step.outputs();
  const bool ragged = step.items % (threads * step.held) != 0;
  const bool stays = which.has_barrier;  // Then spare threads repeat an item, and drop the result.
  ANYFFT_ROLLED
  for (int done = 0; done < step.items; done += threads * step.held) {
    if (ragged && !stays && done + thread >= step.items) break;
    Complex<Real> x[Which::max_held][Which::max_radix];
    ANYFFT_UNROLLED
    for (int h = 0; h < step.held; ++h) {
      const int index = done + h * threads + thread;
      const bool exists = !ragged || (h == 0 && !stays) || index < step.items;
      const Item item = locate(step, exists ? index : step.items - 1, which.member);
      if ANYFFT_FIXED (which.is_first) {
        data.fetch(which, item, x[h]);  // With no branch around it, so that all the loads overlap.
      } else if (exists || stays) {
        const Pair<Real>* const from = first_slot(which, tile, item);
        ANYFFT_UNROLLED
        for (int r = 0; r < inputs; ++r) x[h][r] = read(&from[r * step.slot_stride]);
        if (is_folded(which, item)) x[h][0] = conjugate(x[h][0]);
      }
    }
    if (done == 0) which.loaded();
    ANYFFT_UNROLLED
    for (int h = 0; h < step.held; ++h) {
      const int index = done + h * threads + thread;
      const bool exists = !ragged || (h == 0 && !stays) || index < step.items;
      if (!exists && h > 0) continue;
      const Item item = locate(step, exists ? index : step.items - 1, which.member);
      if ANYFFT_FIXED (which.is_first) data.adjust(which, item, x[h]);
      const int entry = step.table + item.entry;
      if ANYFFT_FIXED (step.twiddles == Twiddles::before) apply_twiddles(which, tile.tables + entry, x[h]);
      which.butterfly(x[h]);
      if ANYFFT_FIXED (step.butterfly == Butterfly::convolve) {
        multiply_spectrum(which, tile.tables + entry + data.spectrum_offset(item), tile.slots, item, x[h]);
        which.butterfly(x[h]);
      }
      if ANYFFT_FIXED (step.twiddles == Twiddles::after) apply_twiddles(which, tile.tables + entry, x[h]);
      if ANYFFT_FIXED (which.is_last) {
        if (exists) data.store(which, item, x[h]);
      } else if ANYFFT_FIXED (step.share != 0) {
        if (done == 0 && h == 0) which.await_vacancy();
        ANYFFT_UNROLLED
        for (int r = 0; r < outputs; ++r) {
          if (exists) which.send(r / step.share, item.sent + r % step.share * step.sent_stride, x[h][r]);
        }
      } else if (exists) {
        Pair<Real>* const to = first_slot(which, tile, item);
        ANYFFT_UNROLLED
        for (int r = 0; r < outputs; ++r) write(&to[r * step.slot_stride], x[h][r]);
      }
    }
  }
}

}  // namespace anyfft::detail::device

#endif  // ANYFFT_DEVICE_TILE_HPP
