// The native API. Needs ISO C++20 and nothing else.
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
void transform_dense(kind kind, const In* in, Out* out, const std::vector<std::int64_t>& lengths,
                     double scale) {
  const bool same = static_cast<const void*>(in) == out;
  problem whole = dense((element_of<In> & element_f32) != 0 ? precision::f32 : precision::f64, kind, lengths,
                        1, same ? placement::in_place : placement::out_of_place);
  whole.scale = scale;
  plan(whole).execute(in, out);
}

}  // namespace detail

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

}  // namespace anyfft
