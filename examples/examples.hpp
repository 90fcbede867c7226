// Each example is a oneMKL program, or a kernel that uses <anyfft/device.hpp>. It reports what it did, and
// returns whether the result was right.
#pragma once

#include <chrono>
#include <cmath>
#include <complex>
#include <cstdint>
#include <cstdio>
#include <string>

bool some_device_has_doubles();

bool small_complex();
bool long_real();
bool video();
bool in_kernel();
bool fused_filter();
// With no audio file, of a synthesised signal.
bool spectrogram(const std::string& audio_file, const std::string& png_file);

inline constexpr double pi = 3.14159265358979323846;

// exp(2 pi i k / n).
inline std::complex<double> turn(std::int64_t k, std::int64_t n) {
  return std::complex<double>(std::polar(1.0L, 2 * std::acos(-1.0L) * (k % n) / n));
}

class RelativeError {
 public:
  void add(std::complex<double> actual, std::complex<double> expected) {
    error_ += std::norm(actual - expected);
    size_ += std::norm(expected);
  }
  [[nodiscard]] double value() const { return error_ == 0 ? 0 : std::sqrt(error_ / size_); }

 private:
  double error_ = 0, size_ = 0;
};

template <class Action>
double milliseconds(const Action& action) {
  const auto start = std::chrono::steady_clock::now();
  action();
  return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count();
}

// `plan` is from anyfft::describe, the one call in these examples that oneMKL lacks.
inline bool report(const std::string& title, const std::string& plan, const RelativeError& error,
                   double tolerance, double time) {
  const bool right = error.value() <= tolerance;
  std::printf("%s\n  %s\n  error %.2g (at most %.2g), time %.3g ms: %s\n", title.c_str(), plan.c_str(),
              error.value(), tolerance, time, right ? "ok" : "WRONG");
  (void)std::fflush(stdout);
  return right;
}
