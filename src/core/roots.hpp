// Roots of unity for twiddle tables, in a few nanoseconds each and with each part within 0.55 * 2^-53.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <complex>
#include <cstdint>
#include <memory>
#include <numbers>

namespace anyfft::detail {

// Of finite numbers. The operator also looks for infinities, which takes as long again.
inline std::complex<double> product(std::complex<double> a, std::complex<double> b) {
  return {a.real() * b.real() - a.imag() * b.imag(), a.real() * b.imag() + a.imag() * b.real()};
}

// A root is the nearest of some fixed marks on the circle, turned by the angle that remains. Integers give
// that angle exactly, and it is small, so only the last sum rounds visibly.
class Roots {
 public:
  // Powers of exp(-2 pi i / n), or of exp(+2 pi i / n) if `backward`.
  explicit Roots(std::int64_t n, bool backward = false)
      : n_(n),
        marks_per_power_(marks / static_cast<double>(n)),
        unit_angle_(2 * std::numbers::pi / marks / static_cast<double>(n)),
        signs_{Parts{1, backward ? 1.0 : -1.0}, Parts{1, backward ? -1.0 : 1.0}} {}

  // For 0 <= k < n. Conjugates and quarter turns are exact.
  std::complex<double> operator[](std::int64_t k) const {
    const auto [high, low] = unrounded(k);
    return std::bit_cast<std::complex<double>>(high + low);
  }

  // Calls visit(i, root) for the powers first + i * step, with each i below `count`, in no order. Both are
  // from 0 to below n. Most roots are a centre's, turned either way by the same products, which is several
  // times as quick.
  template <class Visit>
  void for_each(std::int64_t first, std::int64_t step, std::int64_t count, const Visit& visit) const {
    constexpr std::int64_t max_reach = 16;
    const std::int64_t reach = count < 8 ? 0 : count < 64 ? 3 : count < 400 ? 8 : max_reach;
    const auto sum = [&](std::int64_t a, std::int64_t b) { return a + b < n_ ? a + b : a + b - n_; };
    const auto offer = [&](std::int64_t i, Parts root) {
      if (i >= 0 && i < count) visit(i, std::bit_cast<std::complex<double>>(root));
    };
    std::array<Turn, max_reach> turns;  // NOLINT(*-member-init): written before it is read.
    std::int64_t reach_step = 0;
    for (std::int64_t i = 0; i < reach; ++i) {
      reach_step = sum(reach_step, step);
      turns[i] = turn_of(halved(unrounded(reach_step)));
    }
    const std::int64_t centre_step = sum(sum(reach_step, reach_step), step);
    for (std::int64_t centre = 0; centre - reach < count; centre += 2 * reach + 1) {
      const Sum root = halved(unrounded(first)), across{times_i(root.high), times_i(root.low)};
      offer(centre, root.high + root.low);
      for (std::int64_t i = 0; i < reach; ++i) {
        const Sum along = each_times(root, turns[i].cos), aside = each_times(across, turns[i].sin);
        offer(centre + i + 1, (along.high + aside.high) + (along.low + aside.low));
        offer(centre - i - 1, (along.high - aside.high) + (along.low - aside.low));
      }
      first = sum(first, centre_step);
    }
  }

 private:
  friend class RootTable;

  using Parts = double __attribute__((vector_size(16)));  // The real and the imaginary.

  // A root as the sum of two, good to 59 bits or more.
  struct Sum {
    Parts high, low;
  };

  // A root with each of its parts twice.
  struct Turn {
    Sum cos, sin;
  };

  static Turn turn_of(Sum root) {
    const auto twice = [&](int part) {
      return Sum{Parts{root.high[part], root.high[part]}, Parts{root.low[part], root.low[part]}};
    };
    return {twice(0), twice(1)};
  }

  static Parts times_i(Parts a) { return Parts{a[1], a[0]} * Parts{-1, 1}; }

  // Part by part.
  static Sum each_times(Sum a, Sum b) { return {a.high * b.high, (a.high + a.low) * b.low + a.low * b.high}; }

  // With 26 bits in the high part, so that the product of two of those is exact.
  static Sum halved(Sum root) {
    constexpr double shift = 0x1.8p26;
    const Parts high = (root.high + root.low + shift) - shift;
    return {high, root.high - high + root.low};
  }

  [[nodiscard]] Sum unrounded(std::int64_t k) const {
    const std::int64_t power = std::min(k, n_ - k);
    // NOLINTNEXTLINE(*-incorrect-roundings): at a tie, either mark will do.
    const auto nearest = static_cast<std::int64_t>(static_cast<double>(power) * marks_per_power_ + 0.5);
    // The products may wrap, but their difference is small.
    const auto units = static_cast<std::int64_t>(static_cast<std::uint64_t>(power) * marks -
                                                 static_cast<std::uint64_t>(nearest) * n_);
    const double angle = static_cast<double>(units) * unit_angle_, square = angle * angle;
    const double cos_less_one = square * (square * (1.0 / 24) - 0.5);
    const double sin = angle + angle * square * (square * (1.0 / 120) - 1.0 / 6);
    const auto& [high, low] = half_circle[nearest];
    const Parts signs = signs_[power == k ? 0 : 1];
    return {high * signs, (low + (cos_less_one * high + sin * times_i(high))) * signs};
  }

  static constexpr int marks = 1024;
  static const std::array<Sum, marks / 2 + 1> half_circle;

  std::int64_t n_;
  double marks_per_power_, unit_angle_;
  std::array<Parts, 2> signs_;  // In the first half of the circle, and in the second.
};

// Every one of them, most by symmetry. That is quicker for a table that takes about as many as there are.
class RootTable {
 public:
  explicit RootTable(const Roots& roots);

  std::complex<double> operator[](std::int64_t k) const {
    return std::bit_cast<std::complex<double>>(roots_[k]);
  }

 private:
  std::unique_ptr<Roots::Parts[]> roots_;  // NOLINT(*-c-arrays): a vector would be cleared first.
};

}  // namespace anyfft::detail
