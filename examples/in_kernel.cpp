// A 48-point complex transform inside a parallel_for, one for each work-item.
#include <anyfft/device.hpp>
#include <sycl/sycl.hpp>

#include "device.hpp"
#include "examples.hpp"

namespace {

constexpr int n = 48;
constexpr std::int64_t count = 10000;

template <class Real>
void transform_rows(sycl::queue& queue, std::complex<Real>* rows) {
  queue.parallel_for(sycl::range<1>(count), [=](sycl::id<1> row) {
    std::complex<Real> x[n];
    for (int j = 0; j < n; ++j) x[j] = rows[row * n + j];
    anyfft::device::forward(x);
    for (int k = 0; k < n; ++k) rows[row * n + k] = x[k];
  });
  queue.wait_and_throw();
}

// Row r is a tone of frequency r.
template <class Real>
bool find_tones(sycl::queue& queue, const char* title, double tolerance) {
  auto* rows = sycl::malloc_shared<std::complex<Real>>(count * n, queue);
  std::fill_n(rows, count * n, 0);
  transform_rows(queue, rows);  // The first call compiles the kernel.
  for (std::int64_t i = 0; i < count * n; ++i)
    rows[i] = i < n * n ? std::complex<Real>(turn(i / n * i, n)) : rows[i - n * n];
  const double time = milliseconds([&] { transform_rows(queue, rows); });

  RelativeError error;
  for (std::int64_t i = 0; i < count * n; ++i) error.add(rows[i], i % n == i / n % n ? n : 0);
  sycl::free(rows, queue);
  return report(title, "anyfft::device::forward", error, tolerance, time);
}

}  // namespace

bool in_kernel() {
  sycl::queue queue(with_kernels);
  return queue.get_device().has(sycl::aspect::fp64)
             ? find_tones<double>(queue, "10,000 times 48 complex doubles, inside a kernel", 1e-15)
             : find_tones<float>(queue, "10,000 times 48 complex floats, inside a kernel", 5e-7);
}
