// What the butterflies need at compile time: index loops, factors and roots of unity.
// Includes nothing, so that NVRTC and SYCL device compilers take it as it is.
#ifndef ANYFFT_DEVICE_CONSTANTS_HPP
#define ANYFFT_DEVICE_CONSTANTS_HPP

#if defined(__CUDACC__)
#define ANYFFT_HOST_DEVICE __host__ __device__
#define ANYFFT_INLINE __host__ __device__ __forceinline__
#define ANYFFT_INLINE_LAMBDA
#elif defined(__GNUC__)
#define ANYFFT_HOST_DEVICE
#define ANYFFT_INLINE inline __attribute__((always_inline))
#define ANYFFT_INLINE_LAMBDA __attribute__((always_inline))
#else
#define ANYFFT_HOST_DEVICE
#define ANYFFT_INLINE __forceinline
#define ANYFFT_INLINE_LAMBDA
#endif

namespace anyfft::detail {

// An index whose value is its type, so that arrays indexed by it stay in registers.
template <int I>
struct Index {
  static constexpr int value = I;
  ANYFFT_INLINE constexpr operator int() const { return I; }  // NOLINT(google-explicit-constructor)
};

template <int... I>
struct Indices {};
template <int N, int... I>
struct IndicesBelow : IndicesBelow<N - 1, N - 1, I...> {};
template <int... I>
struct IndicesBelow<0, I...> {
  using Type = Indices<I...>;
};

ANYFFT_HOST_DEVICE constexpr int smallest_factor(int n) {
  for (int factor = 2; factor * factor <= n; ++factor) {
    if (n % factor == 0) return factor;
  }
  return n;
}

// The largest power of n's smallest prime that divides n.
ANYFFT_HOST_DEVICE constexpr int first_prime_power(int n) {
  const int prime = smallest_factor(n);
  int power = prime;
  while (n % (power * prime) == 0) power *= prime;
  return power;
}

// The largest divisor of n that is at most its square root.
ANYFFT_HOST_DEVICE constexpr int balanced_factor(int n) {
  int best = 1;
  for (int factor = 2; factor * factor <= n; ++factor) {
    if (n % factor == 0) best = factor;
  }
  return best;
}

ANYFFT_HOST_DEVICE constexpr int inverse_modulo(int value, int modulus) {
  int inverse = 1;
  while (inverse * value % modulus != 1) ++inverse;
  return inverse;
}

// The unevaluated sum hi + lo, good to 106 bits (Dekker 1971). Device code has no wider type than double.
// Only for constant expressions: at run time a compiler may fuse the products.
struct DoubleDouble {
  double hi = 0, lo = 0;

  ANYFFT_HOST_DEVICE static constexpr DoubleDouble sum(double a, double b) {
    const double rounded = a + b, from_b = rounded - a;
    return {rounded, (a - (rounded - from_b)) + (b - from_b)};
  }
  ANYFFT_HOST_DEVICE static constexpr double upper_half(double a) {
    const double shifted = a * 134217729.0;  // 2^27 + 1
    return shifted - (shifted - a);
  }
  ANYFFT_HOST_DEVICE constexpr DoubleDouble operator-() const { return {-hi, -lo}; }
  ANYFFT_HOST_DEVICE constexpr DoubleDouble operator+(DoubleDouble b) const {
    const DoubleDouble high = sum(hi, b.hi);
    return sum(high.hi, high.lo + (lo + b.lo));
  }
  ANYFFT_HOST_DEVICE constexpr DoubleDouble operator*(DoubleDouble b) const {
    const double a1 = upper_half(hi), a0 = hi - a1, b1 = upper_half(b.hi), b0 = b.hi - b1;
    const double rounded = hi * b.hi;
    const double error = ((a1 * b1 - rounded) + a1 * b0 + a0 * b1) + a0 * b0;
    return sum(rounded, error + (hi * b.lo + lo * b.hi));
  }
  ANYFFT_HOST_DEVICE constexpr DoubleDouble operator/(DoubleDouble b) const {
    const double first = hi / b.hi;
    return sum(first, (*this + -(b * DoubleDouble{first})).hi / b.hi);
  }
};

struct CosSin {
  DoubleDouble cos, sin;
};

// Of the angle 2 pi k / n, for k >= 0. Exact at every quarter turn.
ANYFFT_HOST_DEVICE constexpr CosSin cos_sin(long long k, long long n) {
  const long long quarters = (8 * (k % n) + n) / (2 * n);  // The nearest, which leaves at most pi / 4.
  const DoubleDouble half_pi{1.5707963267948966, 6.123233995736766e-17};
  const DoubleDouble x = half_pi * DoubleDouble{static_cast<double>(4 * (k % n) - quarters * n)} /
                         DoubleDouble{static_cast<double>(n)};
  CosSin result{{1}, {0}};
  DoubleDouble term{1};
  for (int power = 1; power < 24; power += 2) {  // Taylor's series, to 2^-90.
    term = term * x / DoubleDouble{static_cast<double>(power)};
    result.sin = result.sin + term;
    term = -term * x / DoubleDouble{static_cast<double>(power + 1)};
    result.cos = result.cos + term;
  }
  for (long long turn = 0; turn < quarters; ++turn) result = {-result.sin, result.cos};
  return result;
}

template <int K, int N>
struct Angle {
  static constexpr CosSin exact = cos_sin(K, N);
  static constexpr double cos = exact.cos.hi;
  static constexpr double sin = exact.sin.hi;
  static constexpr double tan = cos == 0 ? 0 : (exact.sin / exact.cos).hi;
};

}  // namespace anyfft::detail

#endif  // ANYFFT_DEVICE_CONSTANTS_HPP
