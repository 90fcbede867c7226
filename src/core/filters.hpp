// The fixed filters that turn a transform into a cyclic convolution. An engine takes their points in double
// precision, and keeps their spectrum in whatever order its kernels read it.
#pragma once

#include <complex>
#include <cstdint>
#include <span>

#include "core/roots.hpp"

namespace anyfft::detail {

// Rader 1968. With the generator g of a prime, bin g^-m is point 0 plus the sum over q of point g^q times
// root g^(q - m). Calls visit(index, value) for each point of the filter, in no order.
template <class Visit>
void for_rader_filter(std::span<const std::uint32_t> generator_powers, bool backward, const Visit& visit) {
  const std::int64_t cycle = std::ssize(generator_powers);
  const Roots roots(cycle + 1, backward);
  for (std::int64_t q = 0; q < cycle / 2; ++q) {
    const std::complex<double> value = roots[generator_powers[q == 0 ? 0 : cycle - q]];
    visit(q, value);
    visit(cycle / 2 + q, std::conj(value));
  }
}

// Calls visit(k, exp(-pi i k^2 / n)) for each k below n, in no order, conjugated if `backward`: Bluestein's
// chirp.
template <class Visit>
void for_each_chirp(std::int64_t n, bool backward, const Visit& visit) {
  const Roots roots(2 * n, backward);
  for (std::int64_t k = 0, square = 0; 2 * k <= n; ++k) {
    const std::complex<double> value = roots[square];
    visit(k, value);
    if (k > 0 && 2 * k < n) visit(n - k, n % 2 == 0 ? value : -value);
    square += 2 * k + 1;
    if (square >= 2 * n) square -= 2 * n;
  }
}

// Bluestein 1970. As 2jk = j^2 + k^2 - (k - j)^2, the bins are c * ((c * x) convolved with conj(c)), where c
// is the chirp.
struct Bluestein {
  std::int64_t length = 0;               // Of the transform.
  std::int64_t padded = 0;               // Of the convolution.
  std::int64_t inputs = 0, outputs = 0;  // Fewer than `length` on a side that holds half the bins.
};

// Calls visit(index, value) for each point of the filter that is not 0: the conjugate chirp at every
// difference between an output's position and an input's.
template <class Visit>
void for_bluestein_filter(const Bluestein& sizes, bool backward, const Visit& visit) {
  const double weight = sizes.inputs < sizes.length ? 2 : 1;  // For the mirrored bins, which are not read.
  for_each_chirp(sizes.length, !backward, [&](std::int64_t k, std::complex<double> value) {
    if (k < sizes.outputs) visit(k, weight * value);
    if (k > 0 && k < sizes.inputs) visit(sizes.padded - k, weight * value);
  });
}

}  // namespace anyfft::detail
