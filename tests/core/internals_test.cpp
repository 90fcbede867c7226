// The pieces of src/core, each against a plainer way to get the same answer.
#include <gtest/gtest.h>

#include <set>

#include "core/factors.hpp"
#include "core/filters.hpp"
#include "core/lru_cache.hpp"
#include "core/overlap.hpp"
#include "core/problem.hpp"
#include "core/roots.hpp"
#include "verify/problems.hpp"

namespace anyfft::detail {
namespace {

using verify::Lengths;

bool overlaps_by_listing(const std::vector<Run>& runs) {
  std::set<std::int64_t> places{0};
  std::size_t count = 1;
  for (const auto& [length, stride] : runs) {
    for (const std::int64_t place : Lengths(places.begin(), places.end())) {
      for (std::int64_t k = 1; k < length; ++k) places.insert(place + k * stride);
    }
    count *= length;
  }
  return places.size() != count;
}

TEST(Overlap, AgreesWithListingEveryAddress) {
  verify::Random random(1);
  int found = 0;
  constexpr int trials = 20000;
  for (int i = 0; i < trials; ++i) {
    std::vector<detail::Run> runs(random.between(1, 4));
    for (auto& run : runs) run = {random.between(1, 5), random.between(-24, 24)};
    const bool expected = overlaps_by_listing(runs);
    ASSERT_EQ(find_overlap(runs), expected ? Overlap::found : Overlap::none) << "trial " << i;
    found += expected ? 1 : 0;
  }
  EXPECT_GT(found, trials / 10);
  EXPECT_LT(found, trials - trials / 10);
}

TEST(Overlap, DecidesLongAxes) {
  constexpr std::int64_t n = 1 << 19;
  EXPECT_EQ(find_overlap({{n, n * n}, {n, 1}, {n, -n}}), Overlap::none);
  EXPECT_EQ(find_overlap({{n, n * n - 1}, {n, 1}, {n, -n}}), Overlap::found);
  EXPECT_EQ(find_overlap({{n, n}, {n, n + 1}}), Overlap::none);
  EXPECT_EQ(find_overlap({{n + 2, n}, {n + 1, n + 1}}), Overlap::found);
}

TEST(Factors, AgreeWithTrialDivision) {
  for (std::int64_t n = 1; n <= 3000; ++n) {
    Lengths primes, all;
    std::int64_t left = n, rough = 1;
    for (std::int64_t d = 1; d <= n; ++d) {
      if (n % d == 0) all.push_back(d);
      for (; d > 1 && left % d == 0; left /= d) {
        primes.push_back(d);
        if (d > max_butterfly_prime) rough *= d;
      }
    }
    ASSERT_EQ(prime_factors(n), primes);
    ASSERT_EQ(divisors(n), all);
    ASSERT_EQ(rough_part(n), rough);
  }
  EXPECT_EQ(prime_factors(std::int64_t{1000003} * 1000033), (Lengths{1000003, 1000033}));
}

TEST(Factors, GeneratorPowersVisitEveryResidue) {
  for (const std::uint64_t prime : {2, 3, 5, 7, 41, 191, 409, 65537, 1000003}) {
    const std::vector<std::uint32_t> powers = generator_powers(static_cast<std::int64_t>(prime));
    ASSERT_EQ(powers.size(), prime - 1);
    std::vector<bool> seen(prime);
    std::uint64_t expected = 1;
    for (const std::uint32_t power : powers) {
      ASSERT_TRUE(power == expected && !seen[power]) << prime;
      seen[power] = true;
      expected = expected * powers[1 % powers.size()] % prime;
    }
  }
}

// Of either part, in ulps of the doubles from 1/2 to 1.
long double miss(std::complex<double> actual, verify::Value exact) {
  return std::max(std::abs(actual.real() - exact.real()), std::abs(actual.imag() - exact.imag())) * 0x1p53L;
}

TEST(Roots, AreRoundedAboutOnce) {
  verify::Random random(1);
  for (const std::int64_t n : Lengths{1, 2, 3, 5, 8, 48, 127, 1000, 65537, 25000000, std::int64_t{1} << 32}) {
    const Roots forward(n), backward(n, true);
    for (int i = 0; i < 4000; ++i) {
      const std::int64_t k = random.between(0, n - 1);
      ASSERT_LE(miss(forward[k], verify::root(k, n)), 0.55) << k << " of " << n;
      ASSERT_EQ(backward[k], std::conj(forward[k]));
      ASSERT_EQ(forward[(n - k) % n], backward[k]);
    }
  }
}

TEST(Roots, OfAProgressionAreAsGood) {
  verify::Random random(2);
  for (const std::int64_t n : Lengths{1, 2, 7, 48, 1000, 65537, std::int64_t{1} << 32}) {
    for (const std::int64_t count : {0, 7, 31, 100, 500, 3000}) {
      const std::int64_t first = random.between(0, n - 1), step = random.between(0, n - 1);
      std::vector<int> visits(count);
      Roots(n).for_each(first, step, count, [&](std::int64_t i, std::complex<double> root) {
        ++visits.at(i);
        EXPECT_LE(miss(root, verify::root((first + i * step) % n, n)), 0.55) << i << " of " << n;
      });
      EXPECT_EQ(std::ranges::count(visits, 1), count);
    }
  }
}

TEST(Roots, AllAreWithinARoundingOfEach) {
  for (std::int64_t n = 1; n <= 6000; n += n < 50 ? 1 : 397) {
    const Roots roots(n, n % 3 == 0);
    const RootTable all(roots);
    for (std::int64_t k = 0; k < n; ++k) ASSERT_LE(std::abs(all[k] - roots[k]), 0x1p-52) << k << " of " << n;
  }
}

TEST(Roots, QuarterTurnsAreExact) {
  const Roots roots(4004);
  EXPECT_EQ(roots[0], std::complex(1.0, 0.0));
  EXPECT_EQ(roots[1001], std::complex(0.0, -1.0));
  EXPECT_EQ(roots[2002], std::complex(-1.0, 0.0));
  EXPECT_EQ(roots[3003], std::complex(0.0, 1.0));
}

TEST(Roots, ChirpFollowsTheSquares) {
  for (const std::int64_t n : {1, 2, 37, 74, 100003}) {
    std::vector<int> visits(n);
    for_each_chirp(n, false, [&](std::int64_t k, std::complex<double> value) {
      ++visits.at(k);
      ASSERT_LE(miss(value, verify::root(k * k, 2 * n)), 0.55);
    });
    EXPECT_EQ(std::ranges::count(visits, 1), n);
  }
}

TEST(MergeAxes, JoinsOnlyAxesThatContinueOnBothSides) {
  using Axes = std::vector<Axis>;
  EXPECT_EQ(merge_axes({{3, 2, 1}, {1, 9, 9}, {5, 6, 3}}), (Axes{{15, 2, 1}}));
  EXPECT_EQ(merge_axes({{3, 2, 1}, {5, 7, 3}}), (Axes{{5, 7, 3}, {3, 2, 1}}));
  EXPECT_EQ(merge_axes({{3, -1, -1}, {5, 3, 3}}), (Axes{{5, 3, 3}, {3, -1, -1}}));
}

TEST(Validated, KnowsWhenInPlaceLayoutsCross) {
  for (const kind kind : verify::kinds) {
    problem problem = dense(precision::f32, kind, {4, 6}, 3, placement::in_place);
    EXPECT_FALSE(validated(problem).layouts_cross);
    problem.batch[0].in_stride += 2;
    EXPECT_TRUE(validated(problem).layouts_cross);
  }
}

class Cache : public testing::Test {
 protected:
  void insert(int value, std::size_t bytes) { cache.insert(std::make_shared<int>(value), bytes); }
  bool holds(int value) {
    return cache.find([&](int each) { return each == value; }) != nullptr;
  }
  LruCache<int> cache{3, 100};
};

TEST_F(Cache, DropsTheLeastRecentlyUsedEntry) {
  for (const int value : {1, 2, 3}) insert(value, 1);
  EXPECT_TRUE(holds(1));
  insert(4, 1);
  EXPECT_FALSE(holds(2));
  EXPECT_TRUE(holds(1) && holds(3) && holds(4));
}

TEST_F(Cache, StaysWithinItsBytes) {
  insert(1, 60);
  insert(2, 40);
  insert(3, 101);
  EXPECT_TRUE(holds(1) && holds(2) && !holds(3));
  insert(4, 1);
  EXPECT_TRUE(!holds(1) && holds(2) && holds(4));
  cache.clear();
  EXPECT_FALSE(holds(2));
  insert(5, 100);
  EXPECT_TRUE(holds(5));
}

}  // namespace
}  // namespace anyfft::detail
