// What bench/jobs.py asks to be timed. It has the same struct.
#pragma once

#include <anyfft/problem.hpp>
#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "verify/timing.hpp"

namespace anyfft::bench {

enum class Sort : std::int64_t { causal, same, table, spectrogram, cosine };

// All arrays are dense. The input is `signals` x `channels` x `lengths`, and each channel has its own filter.
struct Job {
  using Lengths = std::array<std::int64_t, 3>;

  Sort sort;
  std::int64_t real_bytes, signals, channels, rank;
  Lengths lengths;
  Lengths taps;    // Of the filter, the table or the window.
  Lengths padded;  // The lengths of a peer's transforms. One below the signal's is that of overlap-save.
  std::int64_t hop;
  void *in, *filter, *out;
  void* bins;  // For a peer: the filter's, over the product of `padded`.

  [[nodiscard]] std::vector<std::int64_t> used(const Lengths& all) const {
    return {all.begin(), all.begin() + rank};
  }
  [[nodiscard]] anyfft::precision precision() const {
    return real_bytes == 4 ? precision::f32 : precision::f64;
  }
  [[nodiscard]] problem cosine_transform() const {
    return dense({.precision = precision(), .kind = kind::real_to_real, .r2r_kinds = {r2r_kind::dct2}},
                 used(lengths), signals);
  }
};

// `library` is "fftw" or "mkl". Throws verify::NoPeer if it has no way to do the job.
verify::Timer by_hand(const Job& job, const std::string& library);

}  // namespace anyfft::bench
