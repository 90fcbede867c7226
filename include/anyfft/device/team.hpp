// A transform of a length known at compile time, by a team of threads. The stages are those of stage.hpp,
// decimation in frequency in place, between the threads' registers: thread t of T holds the points t + i T.
#ifndef ANYFFT_DEVICE_TEAM_HPP
#define ANYFFT_DEVICE_TEAM_HPP

#include <anyfft/device/caller.hpp>
#include <anyfft/device/roots.hpp>

namespace anyfft::detail::device {

inline constexpr int max_team_prime = 31;

ANYFFT_HOST_DEVICE constexpr bool is_team_length(int n) {
  for (int prime = 2; prime <= max_team_prime; ++prime) {
    while (n > 1 && n % prime == 0) n /= prime;
  }
  return n == 1;
}

// The least radix with which n is a product of `count` that are no larger, or 0. Only a prime may pass
// `most`.
ANYFFT_HOST_DEVICE constexpr int least_radix(int n, int count, int most) {
  if (n == 1) return 1;
  for (int radix = 2; radix <= 32 && count > 0; ++radix) {
    if (n % radix != 0 || (radix > most && smallest_factor(radix) != radix)) continue;
    const int next = least_radix(n / radix, count - 1, most);
    if (next != 0 && next <= radix) return radix;
  }
  return 0;
}

// The first and largest of the most even factorisation into the fewest radices.
// A thread that holds fewer points gets smaller ones.
template <class Real>
ANYFFT_HOST_DEVICE constexpr int first_radix(int n, int points = 32) {
  const int fitting = sizeof(Real) == sizeof(float) ? 32 : 16;  // 64 registers.
  const int most = points < 4 ? 4 : points < fitting ? points : fitting;
  for (int count = 1;; ++count) {
    if (const int radix = least_radix(n, count, most); radix != 0) return radix;
  }
}

// One for each butterfly of the first stage, or for every few so that any GPU has that many in a group.
template <class Real>
ANYFFT_HOST_DEVICE constexpr int default_team(int n) {
  constexpr int most = 256;
  const int items = n / first_radix<Real>(n), rounds = (items + most - 1) / most;
  return (items + rounds - 1) / rounds;
}

template <class Real, int N, int Threads>
class Team {
 public:
  using Value = Complex<Real>;

  static constexpr int points = (N + Threads - 1) / Threads;

 private:
  // The tile has a row for each value of the first digit. The last stage's threads are neighbours along that
  // digit, so the rows must start in different banks. They are padded if the tile is small, and otherwise
  // shuffled, which takes an instruction for some accesses but lets a length fill the group's memory.
  static constexpr int rows = first_radix<Real>(N, points), row = N / rows;
  static constexpr int banks = 64 / sizeof(Real);
  static constexpr bool padded = N * sizeof(Value) <= 32 << 10;
  static constexpr int pitch = padded ? row | 1 : row;
  static constexpr int shuffled = padded ? 1 : (row | banks) & -(row | banks);  // So many neighbours.

 public:
  static constexpr int slots = rows * pitch;

  // The first use of the tile is after a barrier. The last has none after it.
  template <class Group>
  ANYFFT_DEVICE static void forward(const Group& group, unsigned thread, Value (&x)[points],
                                    Pair<Real>* tile) {
    if constexpr (Threads == 1 && row == 1) {
      Butterflies<Butterfly::complex, N, Real>::butterfly(x);
    } else if constexpr (row % Threads == 0) {
      if constexpr (row > Threads) mark_own(x, group, tile);
      ANYFFT_UNROLLED
      for (int h = 0; h < row / Threads; ++h) {
        const unsigned item = thread + h * Threads;
        Value y[rows];
        ANYFFT_UNROLLED
        for (int r = 0; r < rows; ++r) y[r] = x[h + r * (row / Threads)];
        butterfly<rows, row>(y, item);
        if (h == 0) barrier_with(y, group, tile);
        ANYFFT_UNROLLED
        for (int r = 0; r < rows; ++r) write(&tile[slot(r, item)], y[r]);
      }
      stages_from<row>(group, thread, x, tile);
    } else {
      barrier_with(x, group, tile);
      for_each_point(thread, [&](int i, unsigned n)
                                 ANYFFT_INLINE_LAMBDA { write(&tile[slot(n / row, n % row)], x[i]); });
      stages_from<N>(group, thread, x, tile);
    }
  }

  // Calls visit(i, n) for each of a thread's points, or bins, where n is below Count.
  template <int Count = N, class Visit>
  ANYFFT_DEVICE static void for_each_point(unsigned thread, const Visit& visit) {
    ANYFFT_UNROLLED
    for (int i = 0; i < (Count + Threads - 1) / Threads; ++i) {
      const unsigned n = thread + i * Threads;
      if ((i + 1) * Threads <= Count || n < Count) visit(i, n);
    }
  }

 private:
  template <int Radix, int Stride>
  struct Twiddled {
    static constexpr int max_radix = Radix;
    Stage stage{};

    ANYFFT_DEVICE Twiddled() {
      stage.radix = Radix;
      stage.table_pitch = Stride;
    }
  };

  template <int Radix, int Stride>
  ANYFFT_DEVICE static void butterfly(Value (&y)[Radix], unsigned entry) {
    Butterflies<Butterfly::complex, Radix, Real>::butterfly(y);
    if constexpr (Stride > 1)
      apply_twiddles(Twiddled<Radix, Stride>(), twiddle_table<Real, Radix, Stride>() + entry, y);
  }

  ANYFFT_DEVICE static unsigned slot(unsigned digit, unsigned rest) {
    return digit * pitch + (rest ^ digit * shuffled / banks % shuffled);
  }

  // Of point r of the butterfly that starts at index n.
  template <int Stride>
  ANYFFT_DEVICE static unsigned slot_of(unsigned n, int r) {
    if constexpr (Stride == row) return slot(r, n);
    if constexpr (Stride % shuffled == 0) return slot(n / row, n % row) + r * Stride;
    return slot(n / row, n % row + r * Stride);
  }

  // The index at which a transform of that length leaves bin k: its digits in reverse.
  template <int Length>
  ANYFFT_DEVICE static unsigned index_of(unsigned k) {
    constexpr int radix = first_radix<Real>(Length, points);
    if constexpr (radix == Length) {
      return k;
    } else {
      return k % radix * (Length / radix) + index_of<Length / radix>(k / radix);
    }
  }

  // The tile holds transforms of that length still to do.
  template <int Length, class Group>
  ANYFFT_DEVICE static void stages_from(const Group& group, unsigned thread, Value (&x)[points],
                                        Pair<Real>* tile) {
    constexpr int radix = first_radix<Real>(Length, points), stride = Length / radix, items = N / radix;
    barrier_of(group, 0);
    if constexpr (Length == 1) {
      for_each_point(thread, [&](int i, unsigned k) ANYFFT_INLINE_LAMBDA {
        x[i] = read(&tile[slot(k % rows, index_of<row>(k / rows))]);
      });
    } else if constexpr (stride == 1 && items % Threads == 0) {
      ANYFFT_UNROLLED
      for (int h = 0; h < items / Threads; ++h) {
        const unsigned k = thread + h * Threads, digit = k % rows, rest = index_of<row>(k / rows);
        Value y[radix];
        ANYFFT_UNROLLED
        for (int r = 0; r < radix; ++r) y[r] = read(&tile[slot(digit, rest + r)]);
        butterfly<radix, 1>(y, 0);
        ANYFFT_UNROLLED
        for (int r = 0; r < radix; ++r) x[h + r * (items / Threads)] = y[r];
      }
    } else {
      ANYFFT_ROLLED
      for (int done = 0; done < items; done += Threads) {
        const unsigned item = thread + done, entry = item % stride, n = item / stride * Length + entry;
        if (items % Threads != 0 && item >= items) break;
        Value y[radix];
        ANYFFT_UNROLLED
        for (int r = 0; r < radix; ++r) y[r] = read(&tile[slot_of<stride>(n, r)]);
        butterfly<radix, stride>(y, entry);
        ANYFFT_UNROLLED
        for (int r = 0; r < radix; ++r) write(&tile[slot_of<stride>(n, r)], y[r]);
      }
      stages_from<stride>(group, thread, x, tile);
    }
  }
};

// An even number of reals is transformed as half as many complex numbers, and an odd number as complex
// numbers with no imaginary part. Both directions take their input from the tile, in natural order, after a
// barrier.
template <class Real, int N, int Threads>
class RealTeam {
 public:
  using Value = Complex<Real>;

  static constexpr bool even = N % 2 == 0;
  static constexpr int length = even ? N / 2 : N, bin_count = N / 2 + 1;
  using Inner = Team<Real, length, Threads>;

  static constexpr int bins = (bin_count + Threads - 1) / Threads;
  static constexpr int slots = Inner::slots > bin_count ? Inner::slots : bin_count;

  template <class Group>
  ANYFFT_DEVICE static void forward(const Group& group, unsigned thread, Pair<Real>* tile, Value (&y)[bins]) {
    const auto* const reals = reinterpret_cast<const Real*>(tile);
    Value x[Inner::points] = {};
    barrier_of(group, 0);
    Inner::for_each_point(thread, [&](int i, unsigned n) ANYFFT_INLINE_LAMBDA {
      x[i] = even ? Value{reals[2 * n], reals[2 * n + 1]} : Value{reals[n], 0};
    });
    Inner::forward(group, thread, x, tile);
    if constexpr (even) {
      barrier_with(x, group, tile);
      Inner::for_each_point(thread, [&](int i, unsigned k) ANYFFT_INLINE_LAMBDA { write(&tile[k], x[i]); });
      barrier_of(group, 0);
      for_each_root<bin_count>(thread, [&](int i, unsigned k, Value root) ANYFFT_INLINE_LAMBDA {
        const Value a = read(&tile[k == length ? 0 : k]), b = read(&tile[k == 0 ? 0 : length - k]);
        y[i] = mixed(a, b, root, Real{1}) * Real{0.5};
        if (k == 0 || k == length) y[i].im = 0;
      });
    } else {
      ANYFFT_UNROLLED
      for (int i = 0; i < bins; ++i) y[i] = x[i];
      if (thread == 0) y[0].im = 0;
    }
  }

  // Leaves the reals in the tile, and ends with a barrier.
  template <class Group>
  ANYFFT_DEVICE static void backward(const Group& group, unsigned thread, Pair<Real>* tile) {
    const auto conjugate_bin = [&](unsigned k) ANYFFT_INLINE_LAMBDA {
      const Value bin = read(&tile[k]);
      return Value{bin.re, k == 0 || 2 * k == N ? 0 : -bin.im};
    };
    Value x[Inner::points] = {};
    barrier_of(group, 0);
    if constexpr (even) {
      for_each_root<length>(thread, [&](int i, unsigned k, Value root) ANYFFT_INLINE_LAMBDA {
        x[i] = mixed(conjugate_bin(k), conjugate_bin(length - k), root, Real{-1});
      });
    } else {
      Inner::for_each_point(thread, [&](int i, unsigned k) ANYFFT_INLINE_LAMBDA {
        x[i] = k < bin_count ? conjugate_bin(k) : conjugate(conjugate_bin(N - k));
      });
    }
    Inner::forward(group, thread, x, tile);
    barrier_with(x, group, tile);
    auto* const reals = reinterpret_cast<Real*>(tile);
    Inner::for_each_point(thread, [&](int i, unsigned n) ANYFFT_INLINE_LAMBDA {
      reals[even ? 2 * n : n] = x[i].re;
      if constexpr (even) reals[2 * n + 1] = x[i].im;
    });
    barrier_of(group, 0);
  }

 private:
  // As mix_mirrored_bins(), for one bin whose root is known only at run time.
  ANYFFT_DEVICE static Value mixed(Value bin, Value mirror, Value root, Real direction) {
    return bin + conjugate(mirror) + turned(bin - conjugate(mirror), direction) * root;
  }

  // Calls visit(i, k, exp(-2 pi i k / N)) for each of a thread's bins below Count.
  template <int Count, class Visit>
  ANYFFT_DEVICE static void for_each_root(unsigned thread, const Visit& visit) {
    const Value fine = read(root_table<Real, Threads, N, 1>() + thread);
    const Pair<Real>* const coarse = root_table<Real, bins, N, Threads>();
    Inner::template for_each_point<Count>(thread, [&](int i, unsigned k) ANYFFT_INLINE_LAMBDA {
      visit(i, k, i == 0 ? fine : fine * read(&coarse[i]));
    });
  }
};

}  // namespace anyfft::detail::device

#endif  // ANYFFT_DEVICE_TEAM_HPP
