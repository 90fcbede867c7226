// One program with Intel's random numbers and our DFT. It needs Intel's SYCL headers and library, which are
// on PyPI but not in the toolchain: see ANYFFT_INTEL_SYCL in docs/migration.md.
#ifndef ANYFFT_INTEL_SYCL

int main() { return 77; }  // Not run.

#else

#include <gtest/gtest.h>
#include <mkl.h>

#include <CL/sycl.hpp>
#include <algorithm>
#include <complex>
#include <numbers>
#include <oneapi/mkl.hpp>
#include <oneapi/mkl/dfti.hpp>
#include <oneapi/mkl/rng.hpp>
#include <string>
#include <vector>

namespace {

namespace mkl = oneapi::mkl;
namespace dft = oneapi::mkl::dft;
using Descriptor = dft::descriptor<dft::precision::SINGLE, dft::domain::REAL>;

static_assert(!std::is_base_of_v<std::runtime_error, mkl::exception>, "these should be Intel's classes");

template <class Action>
std::string complaint(const Action& action) {
  try {
    action();
  } catch (const mkl::invalid_argument& error) {
    return error.what();
  }
  return "none";
}

std::complex<double> bin(const std::vector<float>& signal, std::int64_t k) {
  const std::int64_t n = std::ssize(signal);
  const std::complex<double> step = std::polar(1.0, -2 * std::numbers::pi * k / n);
  std::complex<double> sum = 0;
  for (std::int64_t j = n - 1; j >= 0; --j) sum = sum * step + double{signal[j]};
  return sum;
}

TEST(BesideIntel, RandomNumbersInAndTheirSpectrumOut) {
  sycl::queue queue;
  mkl::rng::philox4x32x10 engine(queue, 7);
  for (const std::int64_t n : {1000, 10000, 25000000}) {
    auto* in = sycl::malloc_shared<float>(n, queue);
    auto* out = sycl::malloc_shared<float>(n + 2, queue);
    mkl::rng::generate(mkl::rng::uniform<float>(-1, 1), engine, n, in).wait();
    const std::vector<float> signal(in, in + n);

    Descriptor descriptor(n);
    descriptor.commit(queue);
    EXPECT_EQ(complaint([&] { dft::compute_forward<Descriptor, float, float>(descriptor, in, out); }),
              "oneapi::mkl::dft::compute_forward: invalid argument: PLACEMENT: is INPLACE, the default, but "
              "the call "
              "has an output apart from its input. Set it to NOT_INPLACE, and give the output room for " +
                  std::to_string(n + 2) + " floats");

    descriptor.set_value(dft::config_param::PLACEMENT, DFTI_NOT_INPLACE);
    descriptor.commit(queue);
    dft::compute_forward<Descriptor, float, float>(descriptor, in, out).wait();
    EXPECT_TRUE(std::equal(signal.begin(), signal.end(), in));
    for (const std::int64_t k : {std::int64_t{0}, n / 7, n / 2}) {
      EXPECT_LT(std::abs(std::complex<double>(out[2 * k], out[2 * k + 1]) - bin(signal, k)),
                1e-6 * std::sqrt(n));
    }
    sycl::free(in, queue);
    sycl::free(out, queue);
  }
}

TEST(BesideIntel, OneHandlerCatchesBothLibraries) {
  sycl::queue queue;
  mkl::rng::philox4x32x10 engine(queue, 7);
  float* nowhere = nullptr;
  EXPECT_TRUE(complaint([&] {
                mkl::rng::generate(mkl::rng::uniform<float>(), engine, -1, nowhere);
              }).starts_with("oneapi::mkl::rng"));
  EXPECT_TRUE(complaint([] { Descriptor(0); }).starts_with("oneapi::mkl::dft"));
  std::int64_t bytes = 0;
  EXPECT_THROW(Descriptor(8).get_value(dft::config_param::WORKSPACE_BYTES, &bytes), mkl::uninitialized);
}

TEST(BesideIntel, ItsThreadCountIsOurs) {
  sycl::queue queue(sycl::cpu_selector_v);
  for (const int threads : {1, 2}) {
    mkl_set_num_threads(threads);
    Descriptor descriptor(1 << 22);
    descriptor.commit(queue);
    const std::string plan = anyfft::describe(descriptor);
    EXPECT_EQ(plan.find("on 2 threads") != std::string::npos, mkl_get_max_threads() == 2) << plan;
  }
}

}  // namespace

#endif
