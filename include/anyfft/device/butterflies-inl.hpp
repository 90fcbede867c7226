// The forward DFT of a length known at compile time, as straight-line code. Every engine is built on it.
//
// There is no include guard, no namespace and no #include: Highway needs this text once inside each
// instruction set's namespace. Include constants.hpp first, then this file inside a namespace within
// anyfft::detail.
//
// A butterfly works on any type C that holds one complex number, or one in each lane, and has
//   C::Real, a + b, a - b, a * real, and turned(a, real), which is -i * real * a.
// Expressions are shaped so that a compiler which fuses multiplies into adds finds every such pair.

template <class V>
struct Complex {
  using Real = V;
  V re, im;
};

template <class V>
ANYFFT_INLINE Complex<V> operator+(Complex<V> a, Complex<V> b) {
  return {a.re + b.re, a.im + b.im};
}
template <class V>
ANYFFT_INLINE Complex<V> operator-(Complex<V> a, Complex<V> b) {
  return {a.re - b.re, a.im - b.im};
}
template <class V>
ANYFFT_INLINE Complex<V> operator*(Complex<V> a, V real) {
  return {a.re * real, a.im * real};
}
template <class V>
ANYFFT_INLINE Complex<V> operator*(Complex<V> a, Complex<V> b) {
  return {a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re};
}
template <class V>
ANYFFT_INLINE Complex<V> turned(Complex<V> a, V real) {
  return {a.im * real, a.re * -real};
}

template <class Body, int... I>
ANYFFT_INLINE void unroll_over(const Body& body, Indices<I...> /*indices*/) {
  (body(Index<I>{}), ...);
}

// Calls body(Index<0>{}) up to body(Index<N - 1>{}).
template <int N, class Body>
ANYFFT_INLINE void unroll(const Body& body) {
  unroll_over(body, typename IndicesBelow<N>::Type{});
}

// a * exp(-2 pi i K / N). The tangent form leaves one product, which fuses into the caller's next sum.
template <int K, int N, class C>
ANYFFT_INLINE C rotated(C a) {
  using Real = typename C::Real;
  using Root = Angle<K % N, N>;
  if constexpr (K % N == 0) {
    return a;
  } else if constexpr (Root::cos == 0) {
    return turned(a, static_cast<Real>(Root::sin));
  } else {
    return (a + turned(a, static_cast<Real>(Root::tan))) * static_cast<Real>(Root::cos);
  }
}

template <int N, class C>
ANYFFT_INLINE void dft(C (&x)[N]);

template <int K, int N, int Pairs, class C, int... J>
ANYFFT_INLINE void odd_prime_bins(C first, const C (&sums)[Pairs], const C (&differences)[Pairs], C& bin,
                                  C& mirror, Indices<J...> /*pairs after the first*/) {
  using Real = typename C::Real;
  C even = first + sums[0] * static_cast<Real>(Angle<K, N>::cos);
  C odd = differences[0] * static_cast<Real>(Angle<K, N>::sin);
  ((even = even + sums[J + 1] * static_cast<Real>(Angle<K*(J + 2) % N, N>::cos),
    odd = odd + differences[J + 1] * static_cast<Real>(Angle<K*(J + 2) % N, N>::sin)),
   ...);
  bin = even + turned(odd, Real{1});
  mirror = even - turned(odd, Real{1});
}

// Bins k and N - k share their cosine terms, and their sine terms up to the sign.
template <int N, class C, class Load, class Store>
ANYFFT_INLINE void odd_prime_dft(const Load& load, const Store& store) {
  constexpr int pairs = N / 2;
  const C first = load(0);
  C total = first, sums[pairs], differences[pairs];
  unroll<pairs>([&](int j) ANYFFT_INLINE_LAMBDA {
    const C a = load(j + 1), b = load(N - 1 - j);
    sums[j] = a + b;
    differences[j] = a - b;
    total = total + sums[j];
  });
  store(0, total);
  unroll<pairs>([&](auto index) ANYFFT_INLINE_LAMBDA {
    constexpr int k = decltype(index)::value + 1;
    C bin, mirror;
    odd_prime_bins<k, N>(first, sums, differences, bin, mirror, typename IndicesBelow<pairs - 1>::Type{});
    store(k, bin);
    store(N - k, mirror);
  });
}

template <int Step, int N, int Count, class C, int... J>
ANYFFT_INLINE void rotate_each(C (&x)[Count], Indices<J...> /*indices*/) {
  ((x[J] = rotated<Step * J, N>(x[J])), ...);
}

// N2 transforms of length N1, then N1 of length N2. Coprime factors need no twiddles between them
// (Good 1958); others do (Cooley and Tukey 1965).
template <int N1, int N2, bool Coprime, class C, class Load, class Store>
ANYFFT_INLINE void composite_dft(const Load& load, const Store& store) {
  constexpr int n = N1 * N2;
  C middle[N1][N2];
  unroll<N2>([&](int j2) ANYFFT_INLINE_LAMBDA {
    C x[N1];
    unroll<N1>([&](int j1) ANYFFT_INLINE_LAMBDA { x[j1] = load((j1 * N2 + j2 * (Coprime ? N1 : 1)) % n); });
    dft(x);
    unroll<N1>([&](int k1) ANYFFT_INLINE_LAMBDA { middle[k1][j2] = x[k1]; });
  });
  constexpr int step1 = Coprime ? N2 * inverse_modulo(N2, N1) : 1;
  constexpr int step2 = Coprime ? N1 * inverse_modulo(N1, N2) : N1;
  unroll<N1>([&](auto index) ANYFFT_INLINE_LAMBDA {
    constexpr int k1 = decltype(index)::value;
    if constexpr (!Coprime) rotate_each<k1, n>(middle[k1], typename IndicesBelow<N2>::Type{});
    dft(middle[k1]);
    unroll<N2>([&](int k2) ANYFFT_INLINE_LAMBDA { store((k1 * step1 + k2 * step2) % n, middle[k1][k2]); });
  });
}

// Calls load(j) once for every point, and after that store(k, bin) once for every bin. Both come in the
// order that keeps the fewest values live, and with indices that are constants once inlined.
template <int N, class C, class Load, class Store>
ANYFFT_INLINE void dft(const Load& load, const Store& store) {
  using Real = typename C::Real;
  if constexpr (N == 1) {
    store(0, load(0));
  } else if constexpr (N == 2) {
    const C a = load(0), b = load(1);
    store(0, a + b);
    store(1, a - b);
  } else if constexpr (N == 4) {
    const C x0 = load(0), x2 = load(2), even_sum = x0 + x2, even_difference = x0 - x2;
    const C x1 = load(1), x3 = load(3), odd_sum = x1 + x3, odd_difference = turned(x1 - x3, Real{1});
    store(0, even_sum + odd_sum);
    store(2, even_sum - odd_sum);
    store(1, even_difference + odd_difference);
    store(3, even_difference - odd_difference);
  } else if constexpr (smallest_factor(N) == N) {
    odd_prime_dft<N, C>(load, store);
  } else if constexpr (first_prime_power(N) < N) {
    composite_dft<first_prime_power(N), N / first_prime_power(N), true, C>(load, store);
  } else {
    composite_dft<N / balanced_factor(N), balanced_factor(N), false, C>(load, store);
  }
}

// In place, in natural order on both sides.
template <int N, class C>
ANYFFT_INLINE void dft(C (&x)[N]) {
  dft<N, C>([&](int j) ANYFFT_INLINE_LAMBDA { return x[j]; },
            [&](int k, C bin) ANYFFT_INLINE_LAMBDA { x[k] = bin; });
}
