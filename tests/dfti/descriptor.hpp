// A DFTI descriptor for tests. What Intel's library does too is in tests/differential.
#pragma once

#include <mkl.h>

#include "support/expect.hpp"
#include "verify/problems.hpp"

namespace anyfft::verify {

using Longs = std::vector<MKL_LONG>;
inline constexpr bool has_wide_longs = sizeof(MKL_LONG) == 8;  // Not on Windows.

struct Descriptor {
  Descriptor(DFTI_CONFIG_VALUE domain, const Lengths& lengths) {
    const Longs longs(lengths.begin(), lengths.end());
    EXPECT_EQ(DftiCreateDescriptor_d_md(&handle, domain, std::ssize(longs), longs.data()), DFTI_NO_ERROR);
  }
  Descriptor(const Descriptor&) = delete;
  Descriptor& operator=(const Descriptor&) = delete;
  ~Descriptor() { DftiFreeDescriptor(&handle); }

  template <class T>
  void set(DFTI_CONFIG_PARAM parameter, T value) const {
    EXPECT_EQ(DftiSetValue(handle, parameter, value), DFTI_NO_ERROR) << parameter;
  }
  void set(DFTI_CONFIG_PARAM parameter, const Lengths& values) const {
    set(parameter, Longs(values.begin(), values.end()).data());
  }
  void commit() const { EXPECT_EQ(DftiCommitDescriptor(handle), DFTI_NO_ERROR); }

  // Whether it computes the problem, which has interleaved storage.
  [[nodiscard]] testing::AssertionResult computes(const problem& problem) const {
    const bool forward = problem.kind == kind::forward || problem.kind == kind::real_forward;
    const auto run = [&](const Call& call) {
      std::byte* const block = call.block.data();
      EXPECT_EQ(
          (forward ? DftiComputeForward : DftiComputeBackward)(handle, block + call.in, block + call.out),
          DFTI_NO_ERROR);
    };
    return passes(check(run, problem));
  }

  DFTI_DESCRIPTOR_HANDLE handle = nullptr;
};

}  // namespace anyfft::verify
