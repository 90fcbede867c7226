#include "guest/transforms.hpp"

#include <gtest/gtest.h>
#include <mkl_dfti.h>

#include <algorithm>
#include <anyfft/anyfft.hpp>
#include <memory>
#include <stdexcept>
#include <vector>

#include "guest/host.hpp"

namespace anyfft::guest {
namespace {

void check(MKL_LONG status) {
  if (status != DFTI_NO_ERROR) throw std::runtime_error(DftiErrorMessage(status));
}

}  // namespace

bool Transform::is_right(Complex* out) const {
  std::vector<Complex> in(rows.points()), own(out == nullptr ? rows.points() : 0);
  if (out == nullptr) out = own.data();
  for (std::int64_t row = 0; row < rows.count; ++row) in[row * rows.length] = 1;
  run(in.data(), out);
  return std::all_of(out, out + rows.points(), [](Complex bin) { return std::abs(bin - 1.0) < 1e-12; });
}

int Transform::threads() const {
  return 1 + threads_started_by([&] { EXPECT_TRUE(is_right()); });
}

Transform native(Rows rows, int threads) {
  const plan made(dense(precision::f64, kind::forward, {rows.length}, rows.count), {.threads = threads});
  return {rows, [made](Complex* in, Complex* out) { made.execute(in, out); }};
}

Transform dfti(Rows rows, int threads) {
  DFTI_DESCRIPTOR_HANDLE handle = nullptr;
  check(DftiCreateDescriptor(&handle, DFTI_DOUBLE, DFTI_COMPLEX, 1, MKL_LONG{rows.length}));
  const std::shared_ptr<DFTI_DESCRIPTOR> owner(
      handle, [](DFTI_DESCRIPTOR_HANDLE each) { DftiFreeDescriptor(&each); });
  check(DftiSetValue(handle, DFTI_PLACEMENT, DFTI_NOT_INPLACE));
  check(DftiSetValue(handle, DFTI_NUMBER_OF_TRANSFORMS, MKL_LONG{rows.count}));
  check(DftiSetValue(handle, DFTI_INPUT_DISTANCE, MKL_LONG{rows.length}));
  check(DftiSetValue(handle, DFTI_OUTPUT_DISTANCE, MKL_LONG{rows.length}));
  check(DftiSetValue(handle, DFTI_THREAD_LIMIT, MKL_LONG{threads}));
  check(DftiCommitDescriptor(handle));
  return {rows, [owner](Complex* in, Complex* out) { check(DftiComputeForward(owner.get(), in, out)); }};
}

}  // namespace anyfft::guest
