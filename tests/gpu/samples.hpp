// Problems whose schedules on an H100, taken together, have every family of kernel.
#pragma once

#include <vector>

#include "verify/jobs.hpp"
#include "verify/problems.hpp"

namespace anyfft::verify {

// How many of so many cases to try. Under sanitizers each takes several times as long.
constexpr int cases(int count) {
#if defined(__SANITIZE_ADDRESS__)
  count /= 5;
#endif
  return count;
}

inline problem dense_r2r(precision precision, r2r_kind kind, const Lengths& lengths, std::int64_t count = 1,
                         placement placement = placement::out_of_place) {
  problem result = dense(precision, kind::real_to_real, lengths, count, placement);
  result.r2r_kinds = {kind};
  return result;
}

inline std::vector<problem> kernel_samples() {
  using enum precision;
  using enum kind;
  problem split = dense(f64, forward, {60}, 9);
  split.storage = storage::split;
  return {dense(f32, forward, {17}, 3001),
          dense(f64, backward, {360}, 7),
          dense(f32, real_forward, {400}, 7),
          dense(f32, real_forward, {75}, 20001),
          {f32, real_forward, {{45, 1, 2}}, {{20001, 45, 46}}},
          dense(f64, real_backward, {225}, 7),
          interleaved(f32, forward, 75, 101),
          interleaved(f64, forward, 64, 70001),
          dense(f32, forward, {24, 20}, 5),
          dense(f32, real_forward, {12, 70}, 301),
          dense(f64, real_backward, {6, 5, 75}, 141),
          dense(f32, forward, {1009}, 700),
          dense(f64, real_backward, {107}, 7),
          dense(f32, real_forward, {1000}, 9001),
          dense(f32, forward, {160, 160}, 41),
          dense(f64, forward, {10000}, 141),
          dense(f64, real_backward, {36000}, 41),
          dense(f32, real_forward, {1 << 17}),
          dense(f64, real_backward, {1 << 16}),
          dense(f32, forward, {32771}),
          dense_r2r(f32, r2r_kind::dct2, {120}, 301),
          dense_r2r(f64, r2r_kind::dst3, {107}, 7, placement::in_place),
          dense_r2r(f64, r2r_kind::dct4, {1 << 17}),
          dense_r2r(f32, r2r_kind::dct2, {8, 6}, 301),
          split,
          {f32, real_forward, {{6}}, {{4, 6, 4}}, 0, 0, placement::in_place}};
}

// Likewise for what jobs add to those.
inline std::vector<AnyJob> job_samples() {
  using enum precision;
  using enum data_type;
  const std::vector<double> window(120, 0.75);
  return {
      convolution{
          .precision = f32, .in = {{900001}}, .filter = {{33}}, .mode = convolution_mode::same, .load = {i8}},
      convolution{.in = {{3, 60000}},
                  .filter = {{30001}},
                  .mode = convolution_mode::circular,
                  .filter_form = filter_form::complex_table},
      convolution{.domain = signal_domain::complex,
                  .in = {{5, 107}},
                  .filter = {{5, 9}},
                  .mode = convolution_mode::circular,
                  .correlate = true},
      stft{.precision = f32,
           .in = {{3, 200000}},
           .window = window,
           .hop = 50,
           .centring = centring::reflect,
           .spectrum = spectrum::magnitude,
           .load = {i16},
           .store = {bf16}},
      stft{.inverse = true, .in = {{2, 40, 61}}, .window = window, .hop = 50},
      dense({.precision = f32, .centred = true, .load = {f16}, .store = {f16}}, {60}, 9),
      dense({.precision = f32, .kind = kind::backward, .centred = true, .load = {bf16}}, {21}, 9)};
}

}  // namespace anyfft::verify
