// Recursive Cooley-Tukey on the small prime factors, and Bluestein's convolution on what they leave.
#include "verify/reference.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <limits>
#include <map>
#include <memory>
#include <numbers>
#include <type_traits>

#include "verify/fixed.hpp"
#include "verify/real_to_real.hpp"

namespace anyfft::verify {
namespace {

static_assert(std::numeric_limits<long double>::digits >= 64);

// std::complex is for floating point only.
template <class Real>
struct Complex {
  Real real, imag;

  friend Complex operator+(const Complex& a, const Complex& b) { return {a.real + b.real, a.imag + b.imag}; }
  friend Complex operator-(const Complex& a, const Complex& b) { return {a.real - b.real, a.imag - b.imag}; }
  friend Complex operator*(const Complex& a, Real b) { return {a.real * b, a.imag * b}; }
  [[gnu::always_inline]] friend Complex operator*(const Complex& a, const Complex& b) {
    return {a.real * b.real - a.imag * b.imag, a.real * b.imag + a.imag * b.real};
  }
  friend Complex times_i(const Complex& a) { return {Real{} - a.imag, a.real}; }
  friend Complex conj(const Complex& a) { return {a.real, Real{} - a.imag}; }
};

Complex<Fixed> fixed(const Halves& value, int exponent = 0) {
  return {Fixed(value.high.real(), exponent) + Fixed(value.low.real(), exponent),
          Fixed(value.high.imag(), exponent) + Fixed(value.low.imag(), exponent)};
}

template <class Real>
Complex<Real> rounded(const Complex<Fixed>& value) {
  if constexpr (std::is_same_v<Real, Fixed>) {
    return value;
  } else {
    return {value.real.halves()[0], value.imag.halves()[0]};
  }
}

RootTable<Complex<Fixed>> fixed_roots(std::int64_t n) {
  return RootTable<Complex<Fixed>>(n, [](Value root) { return fixed(Halves(root)); });
}

// Up to here the direct sum is quicker than a convolution.
constexpr int max_direct = 127;

// The forward transform of one length. No value on the way is above n times the largest of the input.
template <class Real>
class Dft {
 public:
  using Number = Complex<Real>;

  explicit Dft(std::int64_t n) : n_(n), radix_(small_factor(n)) {
    if (radix_ == 0) {
      prepare_convolution();
      return;
    }
    if (n > radix_) inner_ = std::make_unique<Dft>(n / radix_);
    const auto roots = fixed_roots(n);
    table_.resize(n - n / radix_ + 1);
    for (std::int64_t k = 0; k < std::ssize(table_); ++k) table_[k] = rounded<Real>(roots[k]);
  }

  void operator()(const Number* in, std::int64_t stride, Number* out) const {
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
    for (std::int64_t k = 0; k < m; ++k) {
      radix_ == 4 ? combine_four(out, k, m) : radix_ == 2 ? combine_two(out, k, m) : combine_odd(out, k, m);
    }
  }

 private:
  static int small_factor(std::int64_t n) {
    if (n % 4 == 0) return 4;
    for (int p = 2; p <= max_direct; ++p) {
      if (n % p == 0) return p;
    }
    return n == 1 ? 1 : 0;
  }

  // Bin k of the j-th transform of length m, times its twiddle.
  [[gnu::always_inline]] Number point(const Number* out, int j, std::int64_t k, std::int64_t m) const {
    return k == 0 ? out[j * m] : out[k + j * m] * table_[j * k];
  }

  void combine_two(Number* out, std::int64_t k, std::int64_t m) const {
    const Number a = out[k], b = point(out, 1, k, m);
    out[k] = a + b;
    out[k + m] = a - b;
  }

  void combine_four(Number* out, std::int64_t k, std::int64_t m) const {
    const Number a = out[k], b = point(out, 1, k, m), c = point(out, 2, k, m), d = point(out, 3, k, m);
    out[k] = (a + c) + (b + d);
    out[k + m] = (a - c) + times_i(d - b);
    out[k + 2 * m] = (a + c) - (b + d);
    out[k + 3 * m] = (a - c) - times_i(d - b);
  }

  // Points j and radix - j meet conjugate roots, and so do the bins.
  void combine_odd(Number* out, std::int64_t k, std::int64_t m) const {
    const int half = radix_ / 2;
    const Number first = out[k];
    std::array<Number, max_direct / 2 + 1> sums, differences;
    for (int j = 1; j <= half; ++j) {
      const Number a = point(out, j, k, m), b = point(out, radix_ - j, k, m);
      sums[j] = a + b;
      differences[j] = a - b;
      out[k] = out[k] + sums[j];
    }
    for (std::int64_t bin = m; bin <= half * m; bin += m) {
      Number even = first, odd{};
      for (std::int64_t j = 1, power = bin; j <= half; ++j, power += power + bin < n_ ? bin : bin - n_) {
        even = even + sums[j] * table_[power].real;
        odd = odd + differences[j] * table_[power].imag;
      }
      out[k + bin] = even + times_i(odd);
      out[k + n_ - bin] = even - times_i(odd);
    }
  }

  // jk = (j^2 + k^2 - (k - j)^2) / 2, with table_[k] = exp(-pi i k^2 / n). The padded length is 5, 6, 7 or 8
  // times a power of two.
  void prepare_convolution() {
    const auto eighth = static_cast<std::int64_t>(std::bit_ceil<std::uint64_t>(2 * n_ - 2) / 8);
    const std::int64_t padded = (2 * n_ - 2 + eighth - 1) / eighth * eighth;
    inner_ = std::make_unique<Dft>(padded);
    const auto roots = fixed_roots(2 * n_);
    const Real share = rounded<Real>(fixed(Halves(Value(1.0L / padded)))).real;
    std::vector<Number> wrapped(padded);
    for (std::int64_t k = 0; k < n_; ++k) {
      table_.push_back(rounded<Real>(roots[k * k % (2 * n_)]));
      wrapped[k] = wrapped[(padded - k) % padded] = conj(table_[k]) * share;
    }
    filter_.resize(padded);
    (*inner_)(wrapped.data(), 1, filter_.data());
  }

  void convolve(const Number* in, std::int64_t stride, Number* out) const {
    const std::int64_t padded = std::ssize(filter_);
    std::vector<Number> signal(padded), spectrum(padded);
    for (std::int64_t k = 0; k < n_; ++k) signal[k] = in[k * stride] * table_[k];
    (*inner_)(signal.data(), 1, spectrum.data());
    for (std::int64_t k = 0; k < padded; ++k) spectrum[k] = conj(spectrum[k] * filter_[k]);
    (*inner_)(spectrum.data(), 1, signal.data());
    for (std::int64_t k = 0; k < n_; ++k) out[k] = conj(signal[k]) * table_[k];
  }

  std::int64_t n_;
  int radix_;  // 0 for a convolution.
  std::unique_ptr<Dft> inner_;
  std::vector<Number> table_, filter_;
};

// Tests ask for one length many times in a row.
template <class Real>
const Dft<Real>& dft_of(std::int64_t n) {
  thread_local std::map<std::int64_t, Dft<Real>> recent;
  if (!recent.contains(n) && (recent.size() > max_rank || n > 65536)) recent.clear();
  return recent.try_emplace(n, n).first->second;
}

// Transforms lines of one length where they are. The backward transform is the forward one, reversed.
template <class Real>
class Lines {
 public:
  Lines(std::int64_t n, bool backward) : n_(n), backward_(backward), line_(n), bins_(n) {}

  void transform(Double* data, std::int64_t stride) {
    for (std::int64_t k = 0; k < n_; ++k) line_[k] = {data[k * stride].real(), data[k * stride].imag()};
    dft_(line_.data(), 1, bins_.data());
    if (!std::isfinite(bins_[0].real + bins_[0].imag)) std::ranges::fill(bins_, Complex<double>{nan, nan});
    for (std::int64_t k = 0; k < n_; ++k) data[k * stride] = {bin(k).real, bin(k).imag};
  }

  // Each line is scaled so that its largest possible bin just fits.
  void transform(Halves* data, std::int64_t stride) {
    int exponent = std::numeric_limits<int>::min();
    for (std::int64_t k = 0; k < n_; ++k) {
      const Double point = data[k * stride].high;
      exponent =
          std::max({exponent, Fixed::exponent_above(point.real()), Fixed::exponent_above(point.imag())});
    }
    exponent += static_cast<int>(std::bit_width<std::uint64_t>(n_)) + 1;
    const bool finite = exponent < std::numeric_limits<double>::max_exponent;
    const double power = finite ? std::ldexp(1.0, exponent) : nan;
    for (std::int64_t k = 0; k < n_; ++k) line_[k] = fixed(data[k * stride], exponent);
    dft_(line_.data(), 1, bins_.data());
    for (std::int64_t k = 0; k < n_; ++k) {
      const auto real = bin(k).real.halves(), imag = bin(k).imag.halves();
      data[k * stride] = Halves(Double(real[0], imag[0]) * power, Double(real[1], imag[1]) * power);
    }
  }

 private:
  static constexpr double nan = std::numeric_limits<double>::quiet_NaN();

  [[nodiscard]] const Complex<Real>& bin(std::int64_t k) const {
    return bins_[backward_ && k != 0 ? n_ - k : k];
  }

  std::int64_t n_;
  bool backward_;
  const Dft<Real>& dft_ = dft_of<Real>(n_);
  std::vector<Complex<Real>> line_, bins_;
};

// Along the middle axis of a [any][n][inner] array.
template <class Element>
void transform_axis(std::vector<Element>& data, std::int64_t n, std::int64_t inner, bool backward) {
  Lines<std::conditional_t<std::is_same_v<Element, Halves>, Fixed, double>> lines(n, backward);
  for (std::int64_t first = 0; first < std::ssize(data); first += n * inner) {
    for (std::int64_t column = first; column < first + inner; ++column) lines.transform(&data[column], inner);
  }
}

Double real_part(Double value) { return value.real(); }
Halves real_part(const Halves& value) { return Halves(value.high.real(), value.low.real()); }
Halves conj(const Halves& value) { return Halves(conj(value.high), conj(value.low)); }

template <class Numbers>
Numbers whole_rows(const Numbers& halves, std::int64_t n) {
  const std::int64_t bins = n / 2 + 1;
  Numbers rows;
  rows.reserve(halves.size() / bins * n);
  for (auto row = halves.begin(); row != halves.end(); row += bins) {
    for (std::int64_t k = 0; k < n; ++k) {
      rows.push_back(k == 0 || 2 * k == n ? real_part(row[k]) : k < bins ? row[k] : conj(row[n - k]));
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
    for (auto& value : data) value = real_part(value);
  }
  return data;
}

Double times(Double value, Value factor) { return value * Double(factor); }
Halves times(const Halves& value, Value factor) { return Halves(Value(value) * factor); }

// Along the middle axis of a [any][n][inner] array.
template <class Element>
void transform_r2r_axis(std::vector<Element>& data, const Embedding& embedding, std::int64_t inner) {
  const std::int64_t n = std::ssize(embedding.inputs);
  for (std::int64_t first = 0; first < std::ssize(data); first += n * inner) {
    for (std::int64_t column = first; column < first + inner; ++column) {
      std::vector<Element> signal(embedding.length, Element(Double()));
      for (std::int64_t j = 0; j < n; ++j) {
        signal[embedding.inputs[j].index] =
            times(real_part(data[column + j * inner]), embedding.inputs[j].weight);
      }
      transform_axis(signal, embedding.length, 1, false);
      for (std::int64_t k = 0; k < n; ++k) {
        data[column + k * inner] =
            real_part(times(signal[embedding.outputs[k].index], embedding.outputs[k].weight));
      }
    }
  }
}

r2r_kind r2r_kind_of(const problem& problem, std::size_t axis) {
  return problem.r2r_kinds[problem.r2r_kinds.size() == 1 ? 0 : axis];
}

template <class Numbers>
Numbers transform(const problem& problem, Numbers data) {
  const Lengths lengths = lengths_of(problem);
  std::int64_t inner = 1;
  for (std::size_t i = lengths.size(); i-- > 0; inner *= lengths[i]) {
    if (problem.kind != kind::real_to_real) continue;
    transform_r2r_axis(data, embedding_of(r2r_kind_of(problem, i), lengths[i], problem.orthonormal), inner);
  }
  if (problem.kind == kind::real_to_real) return data;
  data = transform(problem.kind, lengths, std::move(data));
  if (!problem.orthonormal) return data;
  for (auto& value : data) value = times(value, 1 / std::sqrt(static_cast<long double>(inner)));
  return data;
}

double error_bound(precision precision, const Lengths& lengths, double extra_factor) {
  double log_size = 0, factor = 1.5;
  for (std::int64_t n : lengths) {
    log_size += std::log2(n);
    for (int p = 2; p <= 31; ++p) {
      while (n % p == 0) n /= p;
    }
    if (n != 1) factor = 3;
  }
  return (factor + extra_factor) * (precision == precision::f32 ? 0x1p-24 : 0x1p-53) *
         std::sqrt(std::max(2.0, log_size));
}

}  // namespace

Value root(std::int64_t k, std::int64_t n) {
  k %= n;
  if (2 * k > n) k -= n;
  return std::polar(1.0L, -2 * std::numbers::pi_v<long double> * k / n);
}

Values reference(kind kind, const Lengths& lengths, const Values& input) {
  const auto output = transform(kind, lengths, std::vector<Halves>(input.begin(), input.end()));
  return {output.begin(), output.end()};
}

std::vector<Halves> reference_for_f64(const problem& problem, const Doubles& input) {
  return transform(problem, std::vector<Halves>(input.begin(), input.end()));
}

Doubles reference_for_f32(const problem& problem, Doubles input) {
  return transform(problem, std::move(input));
}

Lengths lengths_of(const problem& problem) {
  Lengths lengths;
  for (const axis& each : problem.axes) lengths.push_back(each.length);
  return lengths;
}

Lengths logical_lengths(const problem& problem) {
  Lengths lengths = lengths_of(problem);
  if (problem.kind != kind::real_to_real) return lengths;
  for (std::size_t i = 0; i < lengths.size(); ++i)
    lengths[i] = logical_length(r2r_kind_of(problem, i), lengths[i]);
  return lengths;
}

double error_bound(precision precision, const Lengths& lengths) { return error_bound(precision, lengths, 0); }

double error_bound(const problem& problem) {
  const bool symmetric = std::ranges::any_of(problem.r2r_kinds, is_cosine_or_sine);
  return error_bound(problem.precision, logical_lengths(problem), symmetric ? 1 : 0);
}

}  // namespace anyfft::verify
