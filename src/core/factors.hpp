// The number theory that planners share.
#pragma once

#include <anyfft/detail/rounding.hpp>
#include <cstdint>
#include <vector>

namespace anyfft::detail {

// The largest prime that has its own butterfly. Lengths made of such primes are called smooth.
inline constexpr int max_butterfly_prime = 31;

// Rising, with repeats. Only factors below 2^20 are sought, so a last entry above 2^40 may be composite.
std::vector<std::int64_t> prime_factors(std::int64_t n);

// Rising, from 1 to n.
std::vector<std::int64_t> divisors(std::int64_t n);

// What is left of n without its prime factors up to `limit`.
std::int64_t rough_part(std::int64_t n, int limit = max_butterfly_prime);

inline bool is_smooth(std::int64_t n, int limit = max_butterfly_prime) { return rough_part(n, limit) == 1; }

// g^0 ... g^(prime - 2) for the least generator g modulo a prime below 2^32: the order of Rader's algorithm.
std::vector<std::uint32_t> generator_powers(std::int64_t prime);

}  // namespace anyfft::detail
