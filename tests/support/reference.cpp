// Recursive Cooley-Tukey on the small prime factors, and Bluestein's convolution on what they leave.
#include "support/reference.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <limits>
#include <map>
#include <memory>
#include <numbers>
#include <type_traits>

namespace anyfft::test {
namespace {

static_assert(std::numeric_limits<long double>::digits >= 64);

// 64 bits of a long double as the sum of two doubles, which x86 loads and stores several times faster.
class Halves {
 public:
  Halves() = default;
  Halves(Value value) {  // NOLINT(google-explicit-constructor)
    real_ = static_cast<double>(value.real());
    imag_ = static_cast<double>(value.imag());
    real_rest_ = static_cast<double>(value.real() - real_);
    imag_rest_ = static_cast<double>(value.imag() - imag_);
  }
  Value operator*() const {
    return {static_cast<long double>(real_) + real_rest_, static_cast<long double>(imag_) + imag_rest_};
  }

 private:
  double real_, imag_, real_rest_, imag_rest_;
};

class Whole {
 public:
  Whole() = default;
  Whole(Double value) : value_(value) {}  // NOLINT(google-explicit-constructor)
  Double operator*() const { return value_; }

 private:
  Double value_;
};

// How the arrays of a transform hold a Number.
template <class Number>
using StoredAs = std::conditional_t<std::is_same_v<Number, Value>, Halves, Whole>;

// Up to here the direct sum is quicker than a convolution.
constexpr int max_direct = 61;

// The forward transform of one length.
template <class Number>
class Dft {
 public:
  using Stored = StoredAs<Number>;

  explicit Dft(std::int64_t n) : n_(n), radix_(small_factor(n)) {
    if (radix_ == 0) {
      prepare_convolution();
      return;
    }
    if (n > radix_) inner_ = std::make_unique<Dft>(n / radix_);
    const RootTable roots(n);
    table_.resize(radix_ == 2 ? n / 2 : n);
    for (std::int64_t k = 0; k < std::ssize(table_); ++k) table_[k] = Number(roots[k]);
  }

  void operator()(const Stored* in, std::int64_t stride, Stored* out) const {
    if (radix_ == 0) {
      convolve(in, stride, out);
      return;
    }
    const std::int64_t m = n_ / radix_;
    for (int j = 0; j < radix_; ++j) {
      if (m == 1) {
        out[j] = in[j * stride];
      } else {
        (*inner_)(in + j * stride, stride * radix_, out + j * m);
      }
    }
    if (radix_ == 2) {
      for (std::int64_t k = 0; k < m; ++k) {
        const Number odd = *out[k + m] * *table_[k], even = *out[k];
        out[k + m] = even - odd;
        out[k] = even + odd;
      }
    } else {
      for (std::int64_t k = 0; k < m; ++k) combine(out, k, m);
    }
  }

 private:
  static int small_factor(std::int64_t n) {
    for (int p = 2; p <= max_direct; ++p) {
      if (n % p == 0) return p;
    }
    return n == 1 ? 1 : 0;
  }

  void combine(Stored* out, std::int64_t k, std::int64_t m) const {
    std::array<Stored, max_direct> column;
    for (int j = 0; j < radix_; ++j) column[j] = out[k + j * m];
    for (std::int64_t bin = k; bin < n_; bin += m) {
      Number sum = *column[0];
      for (std::int64_t j = 1, power = bin; j < radix_; ++j) {
        sum += *column[j] * *table_[power];
        power += power + bin < n_ ? bin : bin - n_;
      }
      out[bin] = sum;
    }
  }

  // jk = (j^2 + k^2 - (k - j)^2) / 2, with table_[k] = exp(-pi i k^2 / n).
  void prepare_convolution() {
    const auto padded = static_cast<std::int64_t>(std::bit_ceil<std::uint64_t>(2 * n_ - 2));
    inner_ = std::make_unique<Dft>(padded);
    const RootTable roots(2 * n_);
    std::vector<Stored> wrapped(padded);
    for (std::int64_t k = 0; k < n_; ++k) {
      table_.emplace_back(Number(roots[k * k % (2 * n_)]));
      wrapped[k] = wrapped[(padded - k) % padded] =
          std::conj(*table_[k]) / static_cast<typename Number::value_type>(padded);
    }
    filter_.resize(padded);
    (*inner_)(wrapped.data(), 1, filter_.data());
  }

  void convolve(const Stored* in, std::int64_t stride, Stored* out) const {
    const std::int64_t padded = std::ssize(filter_);
    std::vector<Stored> signal(padded), spectrum(padded);
    for (std::int64_t k = 0; k < n_; ++k) signal[k] = *in[k * stride] * *table_[k];
    (*inner_)(signal.data(), 1, spectrum.data());
    for (std::int64_t k = 0; k < padded; ++k) spectrum[k] = std::conj(*spectrum[k] * *filter_[k]);
    (*inner_)(spectrum.data(), 1, signal.data());
    for (std::int64_t k = 0; k < n_; ++k) out[k] = std::conj(*signal[k]) * *table_[k];
  }

  std::int64_t n_;
  int radix_;  // 0 for a convolution.
  std::unique_ptr<Dft> inner_;
  std::vector<Stored> table_, filter_;
};

// Tests ask for one length many times in a row.
template <class Number>
const Dft<Number>& dft_of(std::int64_t n) {
  thread_local std::map<std::int64_t, Dft<Number>> recent;
  if (!recent.contains(n) && (recent.size() > max_rank || n > 65536)) recent.clear();
  return recent.try_emplace(n, n).first->second;
}

// Along the middle axis of a [any][n][inner] array. The backward transform is the forward one, reversed.
template <class Number>
void transform_axis(std::vector<Number>& data, std::int64_t n, std::int64_t inner, bool backward) {
  const Dft<Number>& dft = dft_of<Number>(n);
  std::vector<StoredAs<Number>> line(n), result(n);
  for (std::int64_t first = 0; first < std::ssize(data); first += n * inner) {
    for (std::int64_t column = first; column < first + inner; ++column) {
      for (std::int64_t k = 0; k < n; ++k) line[k] = data[column + k * inner];
      dft(line.data(), 1, result.data());
      for (std::int64_t k = 0; k < n; ++k) data[column + k * inner] = *result[backward && k != 0 ? n - k : k];
    }
  }
}

template <class Numbers>
Numbers whole_rows(const Numbers& halves, std::int64_t n) {
  const std::int64_t bins = n / 2 + 1;
  Numbers rows;
  rows.reserve(halves.size() / bins * n);
  for (auto row = halves.begin(); row != halves.end(); row += bins) {
    for (std::int64_t k = 0; k < n; ++k) {
      rows.push_back(k == 0 || 2 * k == n ? row[k].real() : k < bins ? row[k] : std::conj(row[n - k]));
    }
  }
  return rows;
}

template <class Numbers>
Numbers half_rows(const Numbers& rows, std::int64_t n) {
  Numbers halves;
  halves.reserve(rows.size() / n * (n / 2 + 1));
  for (auto row = rows.begin(); row != rows.end(); row += n)
    halves.insert(halves.end(), row, row + n / 2 + 1);
  return halves;
}

template <class Numbers>
Numbers transform(kind kind, const Lengths& lengths, Numbers data) {
  const bool backward = kind == kind::backward || kind == kind::real_backward;
  const bool real = kind == kind::real_forward || kind == kind::real_backward;
  const std::int64_t n = lengths.back();
  if (kind != kind::real_backward) transform_axis(data, n, 1, backward);
  if (kind == kind::real_forward) data = half_rows(data, n);
  std::int64_t inner = real ? n / 2 + 1 : n;
  for (auto length = lengths.rbegin() + 1; length != lengths.rend(); inner *= *length++) {
    transform_axis(data, *length, inner, backward);
  }
  if (kind == kind::real_backward) {
    data = whole_rows(data, n);
    transform_axis(data, n, 1, backward);
    for (auto& value : data) value.imag(0);
  }
  return data;
}

}  // namespace

Value root(std::int64_t k, std::int64_t n) {
  k %= n;
  if (2 * k > n) k -= n;
  return std::polar(1.0L, -2 * std::numbers::pi_v<long double> * k / n);
}

RootTable::RootTable(std::int64_t n) {
  while ((std::int64_t{1} << (2 * bits_)) < n) ++bits_;
  for (std::int64_t k = 0; k < n; k += 1 << bits_) coarse_.push_back(root(k, n));
  for (std::int64_t k = 0; k < 1 << bits_; ++k) fine_.push_back(root(k, n));
}

Values reference(kind kind, const Lengths& lengths, Values input) {
  return transform(kind, lengths, std::move(input));
}

Doubles reference_for_f32(kind kind, const Lengths& lengths, Doubles input) {
  return transform(kind, lengths, std::move(input));
}

double error_bound(precision precision, const Lengths& lengths) {
  double log_size = 0, factor = 1.5;
  for (std::int64_t n : lengths) {
    log_size += std::log2(n);
    for (int p = 2; p <= 31; ++p) {
      while (n % p == 0) n /= p;
    }
    if (n != 1) factor = 3;
  }
  return factor * (precision == precision::f32 ? 0x1p-24 : 0x1p-53) * std::sqrt(std::max(2.0, log_size));
}

}  // namespace anyfft::test
