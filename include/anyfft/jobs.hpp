// Whole jobs: convolutions and short-time transforms. Like a problem, each is plain data to make a plan from.
#pragma once

#include <anyfft/anyfft.h>

#include <anyfft/problem.hpp>
#include <cstddef>
#include <cstdint>
#include <vector>

namespace anyfft {
inline namespace v3 {

// An array's shape, slowest dimension first. Strides count elements, and with none it is dense and row-major.
struct layout {
  std::vector<std::int64_t> shape{};
  std::vector<std::int64_t> strides{};

  bool operator==(const layout&) const = default;
};

enum class signal_domain { real = ANYFFT_REAL, complex = ANYFFT_COMPLEX };

// Which results to keep along an axis with n samples and m taps.
enum class convolution_mode {
  full = ANYFFT_FULL,          // All n + m - 1.
  same = ANYFFT_SAME,          // n of them, from index (m - 1)/2.
  valid = ANYFFT_VALID,        // The n - m + 1 that every tap contributes to.
  causal = ANYFFT_CAUSAL,      // The first n.
  circular = ANYFFT_CIRCULAR,  // The n of a signal that repeats.
};

// A table has a factor for each bin of the signal's forward transform, and needs the circular mode.
enum class filter_form {
  taps = ANYFFT_TAPS,
  real_table = ANYFFT_REAL_TABLE,
  complex_table = ANYFFT_COMPLEX_TABLE,
};

// The last `rank` dimensions of the input and of the filter are convolved. Those before them are a batch, and
// broadcast against each other as in NumPy.
struct convolution {
  anyfft::precision precision = anyfft::precision::f64;
  signal_domain domain = signal_domain::real;  // Of the input, the taps and the output.
  std::size_t rank = 1;                        // From 1 to 3.
  layout in{}, filter{};
  layout out{};  // With no shape it is dense, and plan::out_layout() tells its shape.
  convolution_mode mode = convolution_mode::full;
  anyfft::filter_form filter_form = anyfft::filter_form::taps;
  bool correlate = false;  // The filter is reversed and conjugated.
  double scale = 1;
  transfer load{}, store{};  // The filter always has the plan's precision.

  bool operator==(const convolution&) const = default;
};

// Frame f starts at sample f * hop, or is centred on it, and then what lies beyond the signal is made up.
enum class centring {
  none = ANYFFT_UNCENTRED,
  zeros = ANYFFT_CENTRED_ZEROS,
  reflect = ANYFFT_CENTRED_REFLECT
};

// What a short-time transform writes for a bin z: z, |z| or |z|^2.
enum class spectrum { bins = ANYFFT_BINS, magnitude = ANYFFT_MAGNITUDE, power = ANYFFT_POWER };

// From signals of shape (..., samples) to spectra of shape (..., frames, bins), or back. A real signal has
// length/2 + 1 bins. With a scale of 1, the inverse undoes the forward transform.
struct stft {
  anyfft::precision precision = anyfft::precision::f64;
  signal_domain domain = signal_domain::real;  // Of the signal.
  bool inverse = false;
  layout in{};
  // With no shape it is dense, and has the frames that fit the samples, or the samples that the frames span.
  // Give its shape to choose another number of either.
  layout out{};
  std::vector<double> window{};
  std::int64_t hop = 0;
  std::int64_t length = 0;  // Of each transform, to which zeros fill a frame up. 0 is the window's.
  anyfft::centring centring = anyfft::centring::none;
  anyfft::spectrum spectrum = anyfft::spectrum::bins;
  double scale = 1;  // Multiplies z, or the inverse's samples.
  transfer load{}, store{};

  bool operator==(const stft&) const = default;
};

}  // namespace v3

namespace detail {

// Each result points into the argument.

inline anyfft_layout to_c(const char* strides_name, const layout& layout) {
  const std::size_t rank = layout.shape.size();
  return {rank, layout.shape.data(), one_for_each(strides_name, layout.strides, rank)};
}

inline anyfft_convolution to_c(const convolution& job) {
  return {sizeof(anyfft_convolution),
          static_cast<anyfft_precision>(job.precision),
          static_cast<anyfft_domain>(job.domain),
          job.rank,
          to_c("in.strides", job.in),
          to_c("filter.strides", job.filter),
          to_c("out.strides", job.out),
          static_cast<anyfft_convolution_mode>(job.mode),
          static_cast<anyfft_filter_form>(job.filter_form),
          job.correlate ? 1 : 0,
          job.scale,
          to_c(job.load),
          to_c(job.store)};
}

inline anyfft_stft to_c(const stft& job) {
  return {sizeof(anyfft_stft),
          static_cast<anyfft_precision>(job.precision),
          static_cast<anyfft_domain>(job.domain),
          job.inverse ? 1 : 0,
          to_c("in.strides", job.in),
          to_c("out.strides", job.out),
          job.window.size(),
          job.window.data(),
          job.hop,
          job.length,
          static_cast<anyfft_centring>(job.centring),
          static_cast<anyfft_spectrum>(job.spectrum),
          job.scale,
          to_c(job.load),
          to_c(job.store)};
}

}  // namespace detail
}  // namespace anyfft
