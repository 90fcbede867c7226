// The C++ API, which is headers over the C API. Needs ISO C++20 and nothing else.
#pragma once

#include <anyfft/error.hpp>
#include <anyfft/plan.hpp>
#include <anyfft/problem.hpp>
#include <complex>
#include <cstdint>
#include <type_traits>
#include <vector>

namespace anyfft {
namespace detail {

template <class In, class Out>
problem dense_for(kind kind, const In* in, const Out* out, const std::vector<std::int64_t>& lengths) {
  const bool same = static_cast<const void*>(in) == out;
  return dense((holds<In> & ANYFFT_HOLDS_F32) != 0 ? precision::f32 : precision::f64, kind, lengths, 1,
               same ? placement::in_place : placement::out_of_place);
}

// The caller has no plan to hold on to, so the cache does that.
template <class In, class Out>
void transform_once(const problem& whole, const In* in, Out* out) {
  const plan made(whole);
  anyfft_plan_keep(made.handle());
  made.execute(in, out);
}

template <class In, class Out>
void transform_dense(kind kind, const In* in, Out* out, const std::vector<std::int64_t>& lengths,
                     double scale) {
  problem whole = dense_for(kind, in, out, lengths);
  whole.scale = scale;
  transform_once(whole, in, out);
}

}  // namespace detail

inline namespace v3 {

// One dense row-major array on the CPU, laid out as by dense(): forward(in, out, {480, 640}).
// The pointers' types choose the precision, and real or complex. Equal pointers transform in place.
template <class Real>
void forward(const std::complex<Real>* in, std::complex<Real>* out, const std::vector<std::int64_t>& lengths,
             double scale = 1) {
  detail::transform_dense(kind::forward, in, out, lengths, scale);
}

template <class Real>
void backward(const std::complex<Real>* in, std::complex<Real>* out, const std::vector<std::int64_t>& lengths,
              double scale = 1) {
  detail::transform_dense(kind::backward, in, out, lengths, scale);
}

// `lengths` are those of the real array, in both directions.
template <class Real>
void forward(const Real* in, std::complex<Real>* out, const std::vector<std::int64_t>& lengths,
             double scale = 1) {
  detail::transform_dense(kind::real_forward, in, out, lengths, scale);
}

template <class Real>
void backward(const std::complex<Real>* in, Real* out, const std::vector<std::int64_t>& lengths,
              double scale = 1) {
  detail::transform_dense(kind::real_backward, in, out, lengths, scale);
}

// The same kind along every axis: real_to_real(r2r_kind::dct2, in, out, {8, 8}).
template <class Real>
void real_to_real(r2r_kind kind, const Real* in, Real* out, const std::vector<std::int64_t>& lengths,
                  double scale = 1) {
  problem whole = detail::dense_for(kind::real_to_real, in, out, lengths);
  whole.r2r_kinds = {kind};
  whole.scale = scale;
  detail::transform_once(whole, in, out);
}

}  // namespace v3
}  // namespace anyfft
