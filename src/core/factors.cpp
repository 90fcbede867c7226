#include "core/factors.hpp"

#include <algorithm>
#include <bit>

namespace anyfft::detail {
namespace {

std::uint64_t power_modulo(std::uint64_t base, std::uint64_t exponent, std::uint64_t modulus) {
  std::uint64_t result = 1;
  for (; exponent != 0; exponent /= 2, base = base * base % modulus) {
    if (exponent % 2 != 0) result = result * base % modulus;
  }
  return result;
}

}  // namespace

std::vector<std::int64_t> prime_factors(std::int64_t n) {
  std::vector<std::int64_t> factors;
  factors.reserve(std::bit_width(static_cast<std::uint64_t>(n)));
  for (std::int64_t p = 2; p * p <= n && p < (1 << 20); p += p == 2 ? 1 : 2) {
    for (; n % p == 0; n /= p) factors.push_back(p);
  }
  if (n > 1) factors.push_back(n);
  return factors;
}

std::vector<std::int64_t> divisors(std::int64_t n) {
  std::vector<std::int64_t> result{1};
  std::int64_t previous = 0;
  std::size_t newest = 0;  // Where the multiples of the last factor start.
  for (const std::int64_t factor : prime_factors(n)) {
    const std::size_t end = result.size();
    for (std::size_t i = factor == previous ? newest : 0; i < end; ++i) result.push_back(result[i] * factor);
    newest = end;
    previous = factor;
  }
  std::ranges::sort(result);
  return result;
}

std::int64_t rough_part(std::int64_t n, int limit) {
  for (int p = 2; p <= limit && n > 1; p += p == 2 ? 1 : 2) {
    if (p * p > n) return n <= limit ? 1 : n;  // It is a prime.
    while (n % p == 0) n /= p;
  }
  return n;
}

std::vector<std::uint32_t> generator_powers(std::int64_t prime) {
  const std::vector<std::int64_t> factors = prime_factors(prime - 1);
  std::uint64_t generator = 1;
  const auto has_short_cycle = [&](std::int64_t f) {
    return power_modulo(generator, (prime - 1) / f, prime) == 1;
  };
  while (std::ranges::any_of(factors, has_short_cycle)) ++generator;

  std::vector<std::uint32_t> powers(prime - 1);
  const std::size_t half = powers.size() / 2;
  powers[0] = 1;
  // By doubling, so that no division waits for the one before.
  for (std::uint64_t known = 1, step = generator; known < half; known *= 2, step = step * step % prime) {
    for (std::size_t q = known; q < std::min<std::size_t>(2 * known, half); ++q)
      powers[q] = static_cast<std::uint32_t>(powers[q - known] * step % prime);
  }
  // Half of the cycle on, a power is its own negative.
  for (std::size_t q = 0; q < half; ++q) powers[half + q] = static_cast<std::uint32_t>(prime - powers[q]);
  return powers;
}

}  // namespace anyfft::detail
