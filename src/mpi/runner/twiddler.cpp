#include "mpi/runner/twiddler.hpp"

namespace anyfft::detail::distributed {
namespace {

// Along a row, a twiddle is the product of the root that starts its run and the root of its place in the run.
// Finding a root takes several times as long as that.
constexpr std::int64_t longest_run = 32;

// Without std::complex's care for infinities, which costs a test in each product.
std::complex<double> product(std::complex<double> a, std::complex<double> b) {
  return {a.real() * b.real() - a.imag() * b.imag(), a.real() * b.imag() + a.imag() * b.real()};
}

}  // namespace

Twiddler::Twiddler(const Transform& folded)
    : roots_(folded.lengths[column_axis] * folded.lengths[row_axis], folded.is_backward()),
      precision_(folded.precision) {}

void Twiddler::multiply(const Twiddles& twiddles, std::byte* data) const {
  precision_ == precision::f32 ? multiply_as(twiddles, reinterpret_cast<float*>(data))
                               : multiply_as(twiddles, reinterpret_cast<double*>(data));
}

template <class Real>
void Twiddler::multiply_as(const Twiddles& twiddles, Real* data) const {
  const auto& [box, strides] = twiddles;
  const std::int64_t width = box.extent(row_axis);
  std::int64_t run = 1;
  while (run < longest_run && run * run < width) run *= 2;
  std::array<std::complex<double>, longest_run> within_run;
  for (std::int64_t row = 0; row < box.extent(column_axis); ++row) {
    const std::int64_t k1 = box.lower[column_axis] + row;
    for (std::int64_t i = 0; i < run; ++i) within_run[i] = roots_[k1 * i];
    for (std::int64_t first = 0; first < width; first += run) {
      const std::complex<double> start = roots_[k1 * (box.lower[row_axis] + first)];
      for (std::int64_t entry = 0; entry < box.extent(batch_axis); ++entry) {
        Real* parts =
            data + 2 * (entry * strides[batch_axis] + row * strides[column_axis] + first * strides[row_axis]);
        for (std::int64_t i = 0; i < std::min(run, width - first); ++i, parts += 2 * strides[row_axis]) {
          const std::complex<double> result = product({parts[0], parts[1]}, product(start, within_run[i]));
          parts[0] = static_cast<Real>(result.real());
          parts[1] = static_cast<Real>(result.imag());
        }
      }
    }
  }
}

}  // namespace anyfft::detail::distributed
