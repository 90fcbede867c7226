// Transforms of up to 18 GB, in place, where 32-bit indices would overflow. They run only when asked for:
// --gtest_also_run_disabled_tests --gtest_filter='*Big*'
//
// No reference fits beside such data. Each input is a tone and an impulse of equal energy instead, so every
// input element adds to one peak, and every output element has a known value from the impulse.
#include <algorithm>
#include <cmath>
#include <future>
#include <thread>

#include "conformance/conformance.hpp"

namespace anyfft::verify {
namespace {

struct Piece {
  std::int64_t row, begin, end;
};

// Calls visit(piece, sum) on every CPU, for pieces that cover the rows. Returns what it added to the sums.
template <class Visit>
ErrorSum for_each_piece(std::int64_t rows, std::int64_t length, const Visit& visit) {
  const std::int64_t threads = std::max(1U, std::thread::hardware_concurrency());
  const auto share = [&](std::int64_t thread) {
    ErrorSum sum;
    const std::int64_t begin = rows * length * thread / threads, end = rows * length * (thread + 1) / threads;
    for (std::int64_t row = begin / length; row * length < end; ++row) {
      visit({row, std::max<std::int64_t>(begin - row * length, 0), std::min(end - row * length, length)},
            sum);
    }
    return sum;
  };
  std::vector<std::future<ErrorSum>> shares(threads);
  for (std::int64_t i = 0; i < threads; ++i) shares[i] = std::async(std::launch::async, share, i);
  ErrorSum total;
  for (auto& each : shares) total.add(each.get());
  return total;
}

class Signal {
 public:
  explicit Signal(const Lengths& lengths) : lengths_(lengths) {
    for (const std::int64_t n : lengths) {
      roots_.emplace_back(n);
      points_ *= n;
    }
  }

  [[nodiscard]] std::int64_t points() const { return points_; }

  // A flat index in each batch entry.
  [[nodiscard]] std::int64_t tone(std::int64_t entry) const { return points_ / 3 + entry % 97; }
  [[nodiscard]] std::int64_t impulse(std::int64_t entry) const { return points_ - 1 - entry % 89; }

  // Calls visit(k, exp(-2 pi i index . k)) for the columns of a piece of a row.
  template <class Visit>
  void along_row(std::int64_t index, std::int64_t row, const Piece& piece, const Visit& visit) const {
    const std::int64_t n = lengths_.back(), step = index % n;
    Value start = 1;
    index /= n;
    for (auto i = std::ssize(lengths_) - 2; i >= 0; index /= lengths_[i], row /= lengths_[i], --i) {
      start *= roots_[i][index % lengths_[i] * (row % lengths_[i]) % lengths_[i]];
    }
    for (std::int64_t k = piece.begin, power = k * step % n; k < piece.end;
         ++k, power += power + step < n ? step : step - n) {
      visit(k, start * roots_.back()[power]);
    }
  }

  [[nodiscard]] std::int64_t mirror(std::int64_t index) const {
    std::int64_t result = 0, stride = 1;
    for (auto n = lengths_.rbegin(); n != lengths_.rend(); index /= *n, stride *= *n++) {
      result += (*n - index % *n) % *n * stride;
    }
    return result;
  }

 private:
  Lengths lengths_;
  std::vector<RootTable<>> roots_;
  std::int64_t points_ = 1;
};

template <class Real>
void expect_peak_and_ripple(kind kind, const Lengths& lengths, std::int64_t count = 1, double scale = 1) {
  const precision precision = sizeof(Real) == 4 ? precision::f32 : precision::f64;
  problem problem = dense(precision, kind, lengths, count, placement::in_place);
  problem.scale = scale;
  const Signal signal(lengths);
  const bool real = kind == kind::real_forward;
  const std::int64_t n = lengths.back(), bins = real ? n / 2 + 1 : n, rows = signal.points() / n;
  const long double height = std::floor(std::sqrt(static_cast<long double>(signal.points())));
  std::vector<Real> reals(2 * bins * rows * count);

  for_each_piece(count * rows, n, [&](const Piece& piece, ErrorSum& /*sum*/) {
    const std::int64_t i = piece.row;
    Real* const row = &reals[2 * bins * i];
    const std::int64_t impulse = signal.impulse(i / rows) - i % rows * n;
    signal.along_row(signal.tone(i / rows), i % rows, piece, [&](std::int64_t k, Value root) {
      row[real ? k : 2 * k] = static_cast<Real>(root.real() + (k == impulse ? height : 0));
      if (!real) row[2 * k + 1] = static_cast<Real>(-root.imag());
    });
  });
  execute_on_target(problem, reals, 0);

  const ErrorSum error = for_each_piece(count * rows, bins, [&](const Piece& piece, ErrorSum& sum) {
    const std::int64_t i = piece.row;
    const Real* const row = &reals[2 * bins * i];
    const std::int64_t tone = signal.tone(i / rows), first = i % rows * n;
    const std::int64_t twin = real ? signal.mirror(tone) : tone;
    signal.along_row(signal.impulse(i / rows), i % rows, piece, [&](std::int64_t k, Value root) {
      const int half_peaks = (first + k == tone ? 1 : 0) + (first + k == twin ? 1 : 0);
      const Value expected = height * root + 0.5L * half_peaks * signal.points();
      sum.add({row[2 * k], row[2 * k + 1]}, expected * static_cast<long double>(scale));
    });
  });
  // The bound is for random data. Here half of the energy, and of the error, is in one value.
  EXPECT_LE(error.relative(), 2 * error_bound(precision, lengths)) << describe(problem);
}

TEST(ToneAndImpulse, AreFoundAtASmallSize) {
  expect_peak_and_ripple<double>(kind::forward, {4754});
  expect_peak_and_ripple<double>(kind::forward, {1024, 1, 1});
  expect_peak_and_ripple<float>(kind::real_forward, {38, 38, 38}, 1, 1e-3);
  expect_peak_and_ripple<float>(kind::real_forward, {800}, 200);
}

TEST(Big, DISABLED_TwiceAPrime) { expect_peak_and_ripple<double>(kind::forward, {47499754}); }
TEST(Big, DISABLED_RealPowerOfTwo) { expect_peak_and_ripple<double>(kind::real_forward, {1 << 27}); }
TEST(Big, DISABLED_OddReal) { expect_peak_and_ripple<double>(kind::real_forward, {43046721}); }  // 3^16
TEST(Big, DISABLED_PowerOfSeven) { expect_peak_and_ripple<double>(kind::forward, {40353607}); }
TEST(Big, DISABLED_PowerOfNineteen) { expect_peak_and_ripple<double>(kind::forward, {47045881}); }
TEST(Big, DISABLED_TrailingOnes) { expect_peak_and_ripple<double>(kind::forward, {1 << 25, 1, 1}); }
TEST(Big, DISABLED_RealBatch) { expect_peak_and_ripple<double>(kind::real_forward, {1152}, 178958); }
TEST(Big, DISABLED_CubeOf9GB) {
  expect_peak_and_ripple<float>(kind::real_forward, {1292, 1292, 1292}, 1, 1e-3);
}
TEST(Big, DISABLED_BatchOf18GB) { expect_peak_and_ripple<float>(kind::real_forward, {800}, 5524996); }
TEST(Big, DISABLED_LengthOf17GB) { expect_peak_and_ripple<float>(kind::forward, {std::int64_t{1} << 31}); }

}  // namespace
}  // namespace anyfft::verify
