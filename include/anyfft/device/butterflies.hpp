// The butterflies of a stage, on the points that one thread holds.
#ifndef ANYFFT_DEVICE_BUTTERFLIES_HPP
#define ANYFFT_DEVICE_BUTTERFLIES_HPP

#include <anyfft/device/constants.hpp>
#include <anyfft/device/stage.hpp>

namespace anyfft::detail::device {

#include <anyfft/device/butterflies-inl.hpp>

template <class Real>
ANYFFT_DEVICE Complex<Real> conjugate(Complex<Real> a) {
  return {a.re, -a.im};
}

template <int Turns, int N1, int N2, class C, int... J>
ANYFFT_DEVICE void transpose_rotated(const C (&from)[N2][N1], C (&to)[N1][N2], Indices<J...> /*points*/) {
  ((to[J % N1][J / N1] = rotated<Turns*(J % N1) * (J / N1), N1 * N2>(from[J / N1][J % N1])), ...);
}

// A composite length is split as composite_dft() splits it, but in loops: NVRTC takes half as long again
// over that function's nested lambdas.
template <Butterfly Kind, int N, class Real>
struct Butterflies {
  ANYFFT_DEVICE static void butterfly(Complex<Real>* x) {
    if constexpr (N == 4 || smallest_factor(N) == N) {
      dft<N, Complex<Real>>([&](int j) ANYFFT_INLINE_LAMBDA { return x[j]; },
                            [&](int k, Complex<Real> bin) ANYFFT_INLINE_LAMBDA { x[k] = bin; });
    } else {
      constexpr bool coprime = first_prime_power(N) < N;
      constexpr int n1 = coprime ? first_prime_power(N) : N / balanced_factor(N), n2 = N / n1;
      constexpr int step1 = coprime ? n2 * inverse_modulo(n2, n1) : 1;
      constexpr int step2 = coprime ? n1 * inverse_modulo(n1, n2) : n1;
      Complex<Real> columns[n2][n1], rows[n1][n2];
      ANYFFT_UNROLLED
      for (int j = 0; j < N; ++j)
        columns[j / n1][j % n1] = x[(j % n1 * n2 + j / n1 * (coprime ? n1 : 1)) % N];
      ANYFFT_UNROLLED
      for (int j = 0; j < n2; ++j) Butterflies<Butterfly::complex, n1, Real>::butterfly(columns[j]);
      transpose_rotated<coprime ? 0 : 1>(columns, rows, typename IndicesBelow<N>::Type{});
      ANYFFT_UNROLLED
      for (int k = 0; k < n1; ++k) Butterflies<Butterfly::complex, n2, Real>::butterfly(rows[k]);
      ANYFFT_UNROLLED
      for (int k = 0; k < N; ++k) x[(k / n2 * step1 + k % n2 * step2) % N] = rows[k / n2][k % n2];
    }
  }
};

// Between the bins of N reals and those of the same reals taken as N / 2 complex numbers, in either
// direction; bins 0 and N / 2 are left to the caller.
template <int N, class Real>
ANYFFT_DEVICE void mix_mirrored_bins(Complex<Real>* x, Real direction, Real factor) {
  unroll<N / 4>([&](auto index) ANYFFT_INLINE_LAMBDA {
    constexpr int k = decltype(index)::value + 1;
    const Complex<Real> a = x[k], b = conjugate(x[N / 2 - k]);
    const Complex<Real> even = (a + b) * factor, odd = rotated<k, N>(turned(a - b, direction * factor));
    x[k] = even + odd;
    x[N / 2 - k] = conjugate(even - odd);
  });
}

template <int N, class Real>
struct Butterflies<Butterfly::from_real, N, Real> {
  ANYFFT_DEVICE static void butterfly(Complex<Real>* x) {
    if constexpr (N % 2 == 0) {
      ANYFFT_UNROLLED
      for (int j = 0; j < N; j += 2) x[j / 2] = {x[j].re, x[j + 1].re};
      Butterflies<Butterfly::complex, N / 2, Real>::butterfly(x);
      mix_mirrored_bins<N>(x, Real{1}, Real{0.5});
      x[N / 2] = {x[0].re - x[0].im, 0};
      x[0] = {x[0].re + x[0].im, 0};
    } else {
      ANYFFT_UNROLLED
      for (int j = 0; j < N; ++j) x[j].im = 0;
      Butterflies<Butterfly::complex, N, Real>::butterfly(x);
    }
  }
};

// The forward DFT of a conjugate-symmetric sequence, given its first half.
template <int N, class Real>
struct Butterflies<Butterfly::to_real, N, Real> {
  ANYFFT_DEVICE static void butterfly(Complex<Real>* x) {
    if constexpr (N % 2 == 0) {
      x[0] = {x[0].re + x[N / 2].re, x[0].re - x[N / 2].re};
      mix_mirrored_bins<N>(x, Real{-1}, Real{1});
      Butterflies<Butterfly::complex, N / 2, Real>::butterfly(x);
      ANYFFT_UNROLLED
      for (int j = N - 1; j >= 0; --j) x[j] = {j % 2 == 0 ? x[j / 2].re : x[j / 2].im, 0};
    } else {
      x[0].im = 0;
      ANYFFT_UNROLLED
      for (int k = 1; k <= N / 2; ++k) x[N - k] = conjugate(x[k]);
      Butterflies<Butterfly::complex, N, Real>::butterfly(x);
      ANYFFT_UNROLLED
      for (int j = 0; j < N; ++j) x[j].im = 0;
    }
  }
};

}  // namespace anyfft::detail::device

#endif  // ANYFFT_DEVICE_BUTTERFLIES_HPP
