// compute_forward and compute_backward. Programs write out the template arguments, so their order is fixed.
// Two containers are (in, out), or (re, im) if COMPLEX_STORAGE is REAL_REAL.
#pragma once

#include <anyfft/onemkl/descriptor.hpp>
#include <complex>
#include <type_traits>
#include <vector>

namespace anyfft::detail::onemkl {

// Programs have the distributed functions of the same names in scope too.
class BasicDistributed;
template <class D>
using IfLocal = std::enable_if_t<!std::is_base_of_v<BasicDistributed, D>, int>;

template <class Real, class T>
inline constexpr bool holds = std::is_same_v<T, Real> || std::is_same_v<T, std::complex<Real>> ||
                              std::is_same_v<T, sycl::vec<Real, 2>> || std::is_same_v<T, sycl::vec<Real, 4>>;

// Bindings for other languages compile every descriptor with every element type, and pick a pair at run time.
// So the wrong precision is refused only if the call runs. This gives the reason, or null.
template <dft::precision Precision, class... T>
constexpr const char* precision_mismatch() {
  static_assert(((holds<float, T> || holds<double, T>) && ...),
                "the elements must be reals or complex numbers, of single or double precision");
  constexpr bool single = Precision == dft::precision::SINGLE;
  if ((holds<std::conditional_t<single, float, double>, T> && ...)) return nullptr;
  return single ? "is SINGLE, but a container's elements have double precision"
                : "is DOUBLE, but a container's elements have single precision";
}

template <class... T, Namespace Space, dft::precision Precision, dft::domain Domain>
const Descriptor& library_for(const BasicDescriptor<Space, Precision, Domain>& descriptor, bool forward) {
  if (const char* const reason = precision_mismatch<Precision, std::remove_const_t<T>...>()) {
    raise<Space>(Fault::invalid_argument, forward ? "compute_forward" : "compute_backward",
                 std::string("PRECISION: ") + reason, nullptr);
  }
  return Access::library(descriptor);
}

template <class D, class... T>
sycl::event compute_usm(bool forward, const D& descriptor, const Events& dependencies, T*... arrays) {
  return library_for<T...>(descriptor, forward)
      .compute(forward, {sizeof...(T), {const_cast<std::remove_const_t<T>*>(arrays)...}}, dependencies);
}

template <class D, class... T>
void compute_buffers(bool forward, const D& descriptor, sycl::buffer<T, 1>&... buffers) {
  [&](auto... bytes) {
    library_for<T...>(descriptor, forward).compute(forward, Containers<Buffer>{sizeof...(T), {&bytes...}});
  }(to_bytes(buffers)...);
}

}  // namespace anyfft::detail::onemkl

namespace oneapi::mkl::dft {
inline namespace anyfft_v1 {

template <class D, class T>
void compute_forward(D& descriptor, sycl::buffer<T, 1>& data) {
  ::anyfft::detail::onemkl::compute_buffers(true, descriptor, data);
}
template <class D, class In, class Out>
void compute_forward(D& descriptor, sycl::buffer<In, 1>& in, sycl::buffer<Out, 1>& out) {
  ::anyfft::detail::onemkl::compute_buffers(true, descriptor, in, out);
}
template <class D, class In, class Out>
void compute_forward(D& descriptor, sycl::buffer<In, 1>& in_re, sycl::buffer<In, 1>& in_im,
                     sycl::buffer<Out, 1>& out_re, sycl::buffer<Out, 1>& out_im) {
  ::anyfft::detail::onemkl::compute_buffers(true, descriptor, in_re, in_im, out_re, out_im);
}
template <class D, class T, ::anyfft::detail::onemkl::IfLocal<D> = 0>
sycl::event compute_forward(D& descriptor, T* data, const std::vector<sycl::event>& dependencies = {}) {
  return ::anyfft::detail::onemkl::compute_usm(true, descriptor, dependencies, data);
}
template <class D, class In, class Out, ::anyfft::detail::onemkl::IfLocal<D> = 0>
sycl::event compute_forward(D& descriptor, In* in, Out* out,
                            const std::vector<sycl::event>& dependencies = {}) {
  return ::anyfft::detail::onemkl::compute_usm(true, descriptor, dependencies, in, out);
}
template <class D, class In, class Out>
sycl::event compute_forward(D& descriptor, In* in_re, In* in_im, Out* out_re, Out* out_im,
                            const std::vector<sycl::event>& dependencies = {}) {
  return ::anyfft::detail::onemkl::compute_usm(true, descriptor, dependencies, in_re, in_im, out_re, out_im);
}

template <class D, class T>
void compute_backward(D& descriptor, sycl::buffer<T, 1>& data) {
  ::anyfft::detail::onemkl::compute_buffers(false, descriptor, data);
}
template <class D, class In, class Out>
void compute_backward(D& descriptor, sycl::buffer<In, 1>& in, sycl::buffer<Out, 1>& out) {
  ::anyfft::detail::onemkl::compute_buffers(false, descriptor, in, out);
}
template <class D, class In, class Out>
void compute_backward(D& descriptor, sycl::buffer<In, 1>& in_re, sycl::buffer<In, 1>& in_im,
                      sycl::buffer<Out, 1>& out_re, sycl::buffer<Out, 1>& out_im) {
  ::anyfft::detail::onemkl::compute_buffers(false, descriptor, in_re, in_im, out_re, out_im);
}
template <class D, class T, ::anyfft::detail::onemkl::IfLocal<D> = 0>
sycl::event compute_backward(D& descriptor, T* data, const std::vector<sycl::event>& dependencies = {}) {
  return ::anyfft::detail::onemkl::compute_usm(false, descriptor, dependencies, data);
}
template <class D, class In, class Out, ::anyfft::detail::onemkl::IfLocal<D> = 0>
sycl::event compute_backward(D& descriptor, In* in, Out* out,
                             const std::vector<sycl::event>& dependencies = {}) {
  return ::anyfft::detail::onemkl::compute_usm(false, descriptor, dependencies, in, out);
}
template <class D, class In, class Out>
sycl::event compute_backward(D& descriptor, In* in_re, In* in_im, Out* out_re, Out* out_im,
                             const std::vector<sycl::event>& dependencies = {}) {
  return ::anyfft::detail::onemkl::compute_usm(false, descriptor, dependencies, in_re, in_im, out_re, out_im);
}

}  // namespace anyfft_v1
}  // namespace oneapi::mkl::dft
