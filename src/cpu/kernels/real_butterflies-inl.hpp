// The DFT between reals and half of their bins, as straight-line code. Like butterflies-inl.hpp, on which it
// builds, it has no include guard and goes inside each instruction set's namespace.
//
// P is a real of type T, or a vector with one in each lane. The imaginary parts of bin 0 and of bin N / 2 of
// an even length are not read going backward. Going forward they are P{}, which NEON leaves undefined.

template <class P, class T>
struct Split {
  using Real = T;
  P re, im;
};

template <class P, class T>
ANYFFT_INLINE Split<P, T> operator+(Split<P, T> a, Split<P, T> b) {
  return {a.re + b.re, a.im + b.im};
}
template <class P, class T>
ANYFFT_INLINE Split<P, T> operator-(Split<P, T> a, Split<P, T> b) {
  return {a.re - b.re, a.im - b.im};
}
template <class P, class T>
ANYFFT_INLINE Split<P, T> operator*(Split<P, T> a, T real) {
  return {a.re * real, a.im * real};
}
template <class P, class T>
ANYFFT_INLINE Split<P, T> turned(Split<P, T> a, T real) {
  return {a.im * real, a.re * -real};
}
template <class P, class T>
ANYFFT_INLINE Split<P, T> conjugated(Split<P, T> a) {
  return {a.re, a.im * T{-1}};
}
// A backward DFT is the forward one between two of these.
template <class P, class T>
ANYFFT_INLINE Split<P, T> swapped(Split<P, T> a) {
  return {a.im, a.re};
}

// The factors and indices of composite_dft(). Of the N1 transforms of length N2, only the first half is done:
// the others' bins are the conjugates of theirs.
template <int N>
struct RealFactors {
  static constexpr bool coprime = first_prime_power(N) < N;
  static constexpr int n1 = coprime ? first_prime_power(N) : N / balanced_factor(N), n2 = N / n1;
  static constexpr int step1 = coprime ? n2 * inverse_modulo(n2, n1) : 1;
  static constexpr int step2 = coprime ? n1 * inverse_modulo(n1, n2) : n1;

  static constexpr int point(int j1, int j2) { return (j1 * n2 + j2 * (coprime ? n1 : 1)) % N; }
  static constexpr int bin(int k1, int k2) { return (k1 * step1 + k2 * step2) % N; }
  static constexpr bool is_real(int k1) { return k1 == 0 || (coprime && 2 * k1 == n1); }
};

// The sum of term(j) times Gain cos(2 pi j K / N), or sin, for j from 1 to N / 2, after `first` if it is
// given.
template <int K, int N, int Gain, bool Sine, class T, class Term, class... First>
ANYFFT_INLINE auto weighted_sum(const Term& term, First... first) {
  const auto product = [&]<int J>(Index<J>) ANYFFT_INLINE_LAMBDA {
    using Root = Angle<K*(J + 1) % N, N>;
    return term(J + 1) * static_cast<T>(Gain * (Sine ? Root::sin : Root::cos));
  };
  auto sum = (first + ... + product(Index<0>{}));
  unroll<N / 2 - 1>([&]<int J>(Index<J>) ANYFFT_INLINE_LAMBDA { sum = sum + product(Index<J + 1>{}); });
  return sum;
}

template <int N, class P, class T>
ANYFFT_INLINE void real_forward_dft(const P (&x)[N], Split<P, T> (&bins)[N / 2 + 1]);

// The bins of a power of two whose k1 is half of n1. Their points are real, but for a twiddle of half a bin.
template <int N, class P, class T, int Count, class Store>
ANYFFT_INLINE void half_shifted_dft(const P (&x)[Count], const Store& store) {
  constexpr int first = N / Count / 2;
  if constexpr (Count == 2) {
    store(Index<N - first>{}, Split<P, T>{x[0], x[1]});
  } else {
    static_assert(Count == 4);
    constexpr auto root = static_cast<T>(Angle<1, 8>::cos);
    const P even = (x[1] - x[3]) * root, odd = (x[1] + x[3]) * root;
    store(Index<N - first>{}, Split<P, T>{x[0] + even, x[2] + odd});
    store(Index<3 * first>{}, Split<P, T>{x[0] - even, x[2] - odd});
  }
}

// Calls load(j) once for every point, and after that store(Index<k>, bin) for one of k and N - k, bin 0
// first.
template <int N, class P, class T, class Load, class Store>
ANYFFT_INLINE void real_forward_dft(const Load& load, const Store& store) {
  using C = Split<P, T>;
  if constexpr (N == 1) {
    store(Index<0>{}, C{load(0), P{}});
  } else if constexpr (N == 2) {
    const P a = load(0), b = load(1);
    store(Index<0>{}, C{a + b, P{}});
    store(Index<1>{}, C{a - b, P{}});
  } else if constexpr (N == 4) {
    const P x0 = load(0), x2 = load(2), x1 = load(1), x3 = load(3), even = x0 + x2, odd = x1 + x3;
    store(Index<0>{}, C{even + odd, P{}});
    store(Index<1>{}, C{x0 - x2, x3 - x1});
    store(Index<2>{}, C{even - odd, P{}});
  } else if constexpr (smallest_factor(N) == N) {
    const P first = load(0);
    P sums[N / 2], differences[N / 2];
    unroll<N / 2>([&](int i) ANYFFT_INLINE_LAMBDA {
      const P a = load(i + 1), b = load(N - 1 - i);
      sums[i] = a + b;
      differences[i] = b - a;
    });
    const auto sum = [&](int j) ANYFFT_INLINE_LAMBDA { return sums[j - 1]; };
    const auto difference = [&](int j) ANYFFT_INLINE_LAMBDA { return differences[j - 1]; };
    store(Index<0>{}, C{weighted_sum<0, N, 1, false, T>(sum, first), P{}});
    unroll<N / 2>([&]<int I>(Index<I>) ANYFFT_INLINE_LAMBDA {
      store(Index<I + 1>{}, C{weighted_sum<I + 1, N, 1, false, T>(sum, first),
                              weighted_sum<I + 1, N, 1, true, T>(difference)});
    });
  } else {
    using F = RealFactors<N>;
    C middle[F::n2][F::n1 / 2 + 1];
    unroll<F::n2>([&](int j2) ANYFFT_INLINE_LAMBDA {
      P points[F::n1];
      unroll<F::n1>([&](int j1) ANYFFT_INLINE_LAMBDA { points[j1] = load(F::point(j1, j2)); });
      real_forward_dft(points, middle[j2]);
    });
    unroll<F::n1 / 2 + 1>([&]<int K1>(Index<K1>) ANYFFT_INLINE_LAMBDA {
      if constexpr (F::is_real(K1)) {
        real_forward_dft<F::n2, P, T>([&](int j2) ANYFFT_INLINE_LAMBDA { return middle[j2][K1].re; },
                                      [&]<int K2>(Index<K2>, C bin)
                                          ANYFFT_INLINE_LAMBDA { store(Index<F::bin(K1, K2)>{}, bin); });
      } else if constexpr (2 * K1 == F::n1) {
        P points[F::n2];
        unroll<F::n2>([&](int j2) ANYFFT_INLINE_LAMBDA { points[j2] = middle[j2][K1].re; });
        half_shifted_dft<N, P, T>(points, store);
      } else {
        C y[F::n2];
        unroll<F::n2>([&]<int J2>(Index<J2>) ANYFFT_INLINE_LAMBDA {
          y[J2] = rotated<F::coprime ? 0 : K1 * J2, N>(middle[J2][K1]);
        });
        dft(y);
        unroll<F::n2>([&]<int K2>(Index<K2>) ANYFFT_INLINE_LAMBDA { store(Index<F::bin(K1, K2)>{}, y[K2]); });
      }
    });
  }
}

template <int N, class P, class T>
ANYFFT_INLINE void real_forward_dft(const P (&x)[N], Split<P, T> (&bins)[N / 2 + 1]) {
  real_forward_dft<N, P, T>([&](int j) ANYFFT_INLINE_LAMBDA { return x[j]; },
                            [&]<int K>(Index<K>, Split<P, T> bin) ANYFFT_INLINE_LAMBDA {
                              bins[2 * K <= N ? K : N - K] = 2 * K <= N ? bin : conjugated(bin);
                            });
}

template <int N, class P, class T>
ANYFFT_INLINE void real_backward_dft(const Split<P, T> (&bins)[N / 2 + 1], P (&x)[N]) {
  using C = Split<P, T>;
  if constexpr (N == 1) {
    x[0] = bins[0].re;
  } else if constexpr (N == 2) {
    x[0] = bins[0].re + bins[1].re;
    x[1] = bins[0].re - bins[1].re;
  } else if constexpr (smallest_factor(N) == N) {
    const auto re = [&](int k) ANYFFT_INLINE_LAMBDA { return bins[k].re; };
    const auto im = [&](int k) ANYFFT_INLINE_LAMBDA { return bins[k].im; };
    x[0] = weighted_sum<0, N, 2, false, T>(re, bins[0].re);
    unroll<N / 2>([&]<int I>(Index<I>) ANYFFT_INLINE_LAMBDA {
      const P even = weighted_sum<I + 1, N, 2, false, T>(re, bins[0].re),
              odd = weighted_sum<I + 1, N, 2, true, T>(im);
      x[I + 1] = even - odd;
      x[N - 1 - I] = even + odd;
    });
  } else {
    using F = RealFactors<N>;
    C middle[F::n2][F::n1 / 2 + 1];
    unroll<F::n1 / 2 + 1>([&]<int K1>(Index<K1>) ANYFFT_INLINE_LAMBDA {
      constexpr int count = F::is_real(K1) ? F::n2 / 2 + 1 : F::n2;
      C y[count];
      unroll<count>([&]<int K2>(Index<K2>) ANYFFT_INLINE_LAMBDA {
        constexpr int k = F::bin(K1, K2);
        if constexpr (2 * k <= N) {
          y[K2] = bins[k];
        } else {
          y[K2] = conjugated(bins[N - k]);
        }
      });
      if constexpr (F::is_real(K1)) {
        P points[F::n2];
        real_backward_dft(y, points);
        unroll<F::n2>([&](int j2) ANYFFT_INLINE_LAMBDA { middle[j2][K1] = {points[j2], P{}}; });
      } else {
        unroll<F::n2>([&](int k2) ANYFFT_INLINE_LAMBDA { y[k2] = swapped(y[k2]); });
        dft(y);
        unroll<F::n2>([&]<int J2>(Index<J2>) ANYFFT_INLINE_LAMBDA {
          middle[J2][K1] = swapped(rotated<F::coprime ? 0 : K1 * J2, N>(y[J2]));
        });
      }
    });
    unroll<F::n2>([&](int j2) ANYFFT_INLINE_LAMBDA {
      P points[F::n1];
      real_backward_dft(middle[j2], points);
      unroll<F::n1>([&](int j1) ANYFFT_INLINE_LAMBDA { x[F::point(j1, j2)] = points[j1]; });
    });
  }
}
