#include "timer.hpp"

#include <memory>
#include <oneapi/mkl/dft.hpp>

namespace anyfft::bench {
namespace {

namespace dft = oneapi::mkl::dft;

template <class Real, dft::domain Domain>
Timer timer(sycl::queue& queue, const problem& problem, void* in, void* out) {
  using enum dft::config_param;
  constexpr auto precision = sizeof(Real) == 4 ? dft::precision::SINGLE : dft::precision::DOUBLE;
  const bool forward = problem.kind != kind::real_backward;
  std::vector<std::int64_t> lengths, in_strides{0}, out_strides{0};
  for (const axis& each : problem.axes) {
    lengths.push_back(each.length);
    in_strides.push_back(each.in_stride);
    out_strides.push_back(each.out_stride);
  }
  const auto descriptor = std::make_shared<dft::descriptor<precision, Domain>>(lengths);
  descriptor->set_value(PLACEMENT, dft::config_value::NOT_INPLACE);
  descriptor->set_value(forward ? FWD_STRIDES : BWD_STRIDES, in_strides);
  descriptor->set_value(forward ? BWD_STRIDES : FWD_STRIDES, out_strides);
  for (const axis& each : problem.batch) {
    descriptor->set_value(NUMBER_OF_TRANSFORMS, each.length);
    descriptor->set_value(forward ? FWD_DISTANCE : BWD_DISTANCE, each.in_stride);
    descriptor->set_value(forward ? BWD_DISTANCE : FWD_DISTANCE, each.out_stride);
  }
  descriptor->commit(queue);
  return host_timer([descriptor, forward, in = static_cast<Real*>(in), out = static_cast<Real*>(out)] {
    (forward ? dft::compute_forward(*descriptor, in, out) : dft::compute_backward(*descriptor, in, out))
        .wait();
  });
}

}  // namespace

Timer TIMER(sycl::queue& queue, const problem& problem, void* in, void* out) {
  using enum dft::domain;
  const bool real = problem.kind != kind::forward;
  const auto make = problem.precision == precision::f32
                        ? (real ? timer<float, REAL> : timer<float, COMPLEX>)
                        : (real ? timer<double, REAL> : timer<double, COMPLEX>);
  return make(queue, problem, in, out);
}

}  // namespace anyfft::bench
