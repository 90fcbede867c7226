// What our DFTI does that Intel's 2025.3 does not, and null pointers.
#include "dfti/descriptor.hpp"

#include <algorithm>
#include <cstring>
#include <limits>

#include "support/environment.hpp"
#include "support/packed_slots.hpp"

namespace anyfft::verify {
namespace {

TEST(Dfti, DomainStridesServeBothDirectionsWithOneCommit) {
  const Descriptor descriptor(DFTI_REAL, {6, 10});
  descriptor.set(DFTI_PLACEMENT, DFTI_NOT_INPLACE);
  descriptor.set(DFTI_FWD_STRIDES, Lengths{0, 10, 1});
  descriptor.set(DFTI_BWD_STRIDES, Lengths{0, 6, 1});
  descriptor.set(DFTI_NUMBER_OF_TRANSFORMS, 3L);
  descriptor.set(DFTI_FWD_DISTANCE, 60L);
  descriptor.set(DFTI_BWD_DISTANCE, 36L);
  descriptor.commit();
  EXPECT_TRUE(descriptor.computes(dense(precision::f64, kind::real_forward, {6, 10}, 3)));
  EXPECT_TRUE(descriptor.computes(dense(precision::f64, kind::real_backward, {6, 10}, 3)));
}

TEST(Dfti, EqualPointersComputeInPlace) {
  for (const DFTI_CONFIG_VALUE domain : {DFTI_COMPLEX, DFTI_REAL}) {
    const Descriptor descriptor(domain, {1000});
    descriptor.set(DFTI_PLACEMENT, DFTI_NOT_INPLACE);
    descriptor.commit();
    const kind kind = domain == DFTI_REAL ? kind::real_forward : kind::forward;
    EXPECT_TRUE(descriptor.computes(dense(precision::f64, kind, {1000}, 1, placement::in_place)));
  }
}

TEST(Dfti, AnInputThatIsOnlyReadMayHaveStepsOfZero) {
  for (const kind kind : {kind::forward, kind::backward, kind::real_forward, kind::real_backward}) {
    for (const std::size_t zeroed : {0, 1, 2}) {
      problem problem = dense(precision::f64, kind, {6, 10}, 3);
      (zeroed < 2 ? problem.axes[zeroed] : problem.batch[0]).in_stride = 0;
      const bool complex = kind == kind::forward || kind == kind::backward;
      const Descriptor descriptor(complex ? DFTI_COMPLEX : DFTI_REAL, {6, 10});
      descriptor.set(DFTI_PLACEMENT, DFTI_NOT_INPLACE);
      descriptor.set(DFTI_INPUT_STRIDES, Lengths{0, problem.axes[0].in_stride, problem.axes[1].in_stride});
      descriptor.set(DFTI_OUTPUT_STRIDES, Lengths{0, problem.axes[0].out_stride, 1});
      descriptor.set(DFTI_NUMBER_OF_TRANSFORMS, 3L);
      descriptor.set(DFTI_INPUT_DISTANCE, problem.batch[0].in_stride);
      descriptor.set(DFTI_OUTPUT_DISTANCE, problem.batch[0].out_stride);
      descriptor.commit();
      EXPECT_TRUE(descriptor.computes(problem));
    }
  }
}

TEST(Dfti, CommitRefusesWhatCannotBeRight) {
  const auto status_with = [](const auto& configure, const Lengths& lengths = {8}) {
    const Descriptor descriptor(DFTI_COMPLEX, lengths);
    configure(descriptor);
    return DftiCommitDescriptor(descriptor.handle);
  };
  const auto overlapping = [](const Descriptor& descriptor) {
    descriptor.set(DFTI_NUMBER_OF_TRANSFORMS, 2L);
    descriptor.set(DFTI_INPUT_DISTANCE, 7L);
  };
  const auto negative_count = [](const Descriptor& descriptor) {
    descriptor.set(DFTI_INPUT_DISTANCE, 8L);
    descriptor.set(DFTI_NUMBER_OF_TRANSFORMS, -1L);
  };
  const auto zero_stride_in_place = [](const Descriptor& descriptor) {
    descriptor.set(DFTI_INPUT_STRIDES, Lengths{0, 0});
  };
  EXPECT_EQ(status_with(zero_stride_in_place), DFTI_INCONSISTENT_CONFIGURATION);
  EXPECT_EQ(status_with(overlapping), DFTI_INCONSISTENT_CONFIGURATION);
  EXPECT_EQ(status_with(negative_count), DFTI_INCONSISTENT_CONFIGURATION);
  const Lengths vast = has_wide_longs ? Lengths{std::int64_t{1} << 50} : Lengths{1 << 28, 1 << 28, 2};
  EXPECT_EQ(status_with([](const Descriptor&) {}, vast), DFTI_MEMORY_ERROR);
}

TEST(Dfti, VerboseNamesWhatAStatusCannot) {
  const Descriptor descriptor(DFTI_COMPLEX, {8});
  descriptor.set(DFTI_NUMBER_OF_TRANSFORMS, 2L);
  const auto printed = [&] {
    testing::internal::CaptureStderr();
    EXPECT_EQ(DftiCommitDescriptor(descriptor.handle), DFTI_INCONSISTENT_CONFIGURATION);
    return testing::internal::GetCapturedStderr();
  };
  set_variable("ANYFFT_VERBOSE", "1");
  EXPECT_EQ(printed(), "anyfft: INPUT_DISTANCE: is not set, but NUMBER_OF_TRANSFORMS is 2\n");
  set_variable("ANYFFT_VERBOSE", nullptr);
  EXPECT_EQ(printed(), "");
}

TEST(Dfti, CreateRefusesLengthsThatAreNegativeOrOverflow) {
  constexpr MKL_LONG large = MKL_LONG{1} << (has_wide_longs ? 32 : 30);
  for (const Longs& lengths : {Longs{4, -1}, Longs(has_wide_longs ? 2 : 3, large)}) {
    DFTI_DESCRIPTOR_HANDLE handle = nullptr;
    EXPECT_EQ(DftiCreateDescriptor(&handle, DFTI_SINGLE, DFTI_REAL, std::ssize(lengths), lengths.data()),
              DFTI_INVALID_CONFIGURATION);
    EXPECT_EQ(handle, nullptr);
  }
}

TEST(Dfti, NullPointersGetAStatus) {
  void* const null = nullptr;
  std::vector<double> data(8, 1);
  Descriptor descriptor(DFTI_COMPLEX, {4});
  descriptor.set(DFTI_PLACEMENT, DFTI_NOT_INPLACE);
  descriptor.commit();
  for (const MKL_LONG status :
       {DftiComputeForward(descriptor.handle, null, data.data()),
        DftiComputeBackward(descriptor.handle, data.data(), null),
        DftiGetValue(descriptor.handle, DFTI_LENGTHS, null),
        DftiSetValue(descriptor.handle, DFTI_INPUT_STRIDES, null),
        DftiCopyDescriptor(descriptor.handle, nullptr), DftiCreateDescriptor_s_1d(nullptr, DFTI_REAL, 4L)}) {
    EXPECT_EQ(status, DFTI_INCONSISTENT_CONFIGURATION);
  }
  EXPECT_EQ(data, std::vector<double>(8, 1));
  EXPECT_EQ(DftiFreeDescriptor(&descriptor.handle), DFTI_NO_ERROR);
  EXPECT_EQ(DftiFreeDescriptor(&descriptor.handle), DFTI_BAD_DESCRIPTOR);
  EXPECT_EQ(DftiComputeForward(descriptor.handle, data.data()), DFTI_BAD_DESCRIPTOR);
}

TEST(Dfti, MessagesFitTheirLimit) {
  for (MKL_LONG status = -1; status <= 12; ++status) {
    EXPECT_LT(std::strlen(DftiErrorMessage(status)), DFTI_MAX_MESSAGE_LENGTH);
    EXPECT_EQ(DftiErrorClass(status, DFTI_BAD_DESCRIPTOR), status == DFTI_BAD_DESCRIPTOR ? 1 : 0);
  }
}

TEST(Packed, EitherParameterAloneIsEnough) {
  const auto spectrum = [](DFTI_CONFIG_PARAM parameter, DFTI_CONFIG_VALUE value) {
    const Descriptor descriptor(DFTI_REAL, {4});
    descriptor.set(parameter, value);
    descriptor.commit();
    std::vector<double> data{2, 3, -1, 4, 9, 9};
    EXPECT_EQ(DftiComputeForward(descriptor.handle, data.data()), DFTI_NO_ERROR);
    return data;
  };
  EXPECT_EQ(spectrum(DFTI_CONJUGATE_EVEN_STORAGE, DFTI_COMPLEX_REAL),
            (std::vector<double>{8, 0, 3, 1, -6, 0}));
  EXPECT_EQ(spectrum(DFTI_PACKED_FORMAT, DFTI_PACK_FORMAT), (std::vector<double>{8, 3, 1, -6, 9, 9}));
  EXPECT_EQ(spectrum(DFTI_PACKED_FORMAT, DFTI_PERM_FORMAT), (std::vector<double>{8, -6, 3, 1, 9, 9}));
}

TEST(Packed, TheInputMayHaveStepsOfZero) {
  const Descriptor descriptor(DFTI_REAL, {4});
  descriptor.set(DFTI_PACKED_FORMAT, DFTI_PACK_FORMAT);
  descriptor.set(DFTI_PLACEMENT, DFTI_NOT_INPLACE);
  descriptor.set(DFTI_INPUT_STRIDES, Lengths{0, 0});
  descriptor.set(DFTI_NUMBER_OF_TRANSFORMS, 2L);
  descriptor.set(DFTI_INPUT_DISTANCE, 0L);
  descriptor.set(DFTI_OUTPUT_DISTANCE, 4L);
  descriptor.commit();
  double one = 1;
  std::vector<double> out(8);
  EXPECT_EQ(DftiComputeForward(descriptor.handle, &one, out.data()), DFTI_NO_ERROR);
  EXPECT_EQ(out, (std::vector<double>{4, 0, 0, 0, 4, 0, 0, 0}));
  EXPECT_EQ(DftiComputeBackward(descriptor.handle, &one, out.data()), DFTI_NO_ERROR);
  EXPECT_EQ(out, (std::vector<double>{4, -2, 0, 2, 4, -2, 0, 2}));
}

// Columns follow the format. Those of bins 0 and n/2 are conjugate-even, and follow it downwards too.
void expect_packed_plane(DFTI_CONFIG_VALUE format, std::int64_t rows, std::int64_t columns, bool in_place) {
  const std::int64_t pitch = columns + 3, bins = columns / 2 + 1;
  const Descriptor descriptor(DFTI_REAL, {rows, columns});
  descriptor.set(DFTI_PACKED_FORMAT, format);
  descriptor.set(DFTI_PLACEMENT, in_place ? DFTI_INPLACE : DFTI_NOT_INPLACE);
  descriptor.set(DFTI_BACKWARD_SCALE, 1 / static_cast<double>(rows * columns));
  for (const auto parameter : {DFTI_INPUT_STRIDES, DFTI_OUTPUT_STRIDES})
    descriptor.set(parameter, Lengths{0, pitch, 1});
  descriptor.commit();

  Random random(rows * columns);
  std::vector<double> reals((rows + 2) * pitch, std::numeric_limits<double>::quiet_NaN()), other = reals;
  Values signal(rows * columns);
  const auto real_at = [&](std::int64_t i) -> double& { return reals[i / columns * pitch + i % columns]; };
  for (std::int64_t i = 0; i < rows * columns; ++i) signal[i] = real_at(i) = random.real();
  const Values spectrum = reference(kind::real_forward, {rows, columns}, signal);
  double* const packed = in_place ? reals.data() : other.data();
  ASSERT_EQ(DftiComputeForward(descriptor.handle, reals.data(), packed), DFTI_NO_ERROR);

  ErrorSum sum;
  const std::vector<Slot> across = slots_of(format, columns), down = slots_of(format, rows);
  for (std::int64_t column = 0; column < std::ssize(across); ++column) {
    const bool is_even = 2 * across[column].bin % columns == 0 && !across[column].imag;
    for (std::int64_t row = 0; row < (is_even ? std::ssize(down) : rows); ++row) {
      const Slot slot = is_even ? down[row] : Slot{row, across[column].imag};
      const Value bin = spectrum[slot.bin * bins + across[column].bin];
      const bool is_zero = !is_even && 2 * across[column].bin % columns == 0;
      sum.add(packed[row * pitch + column], is_zero ? 0 : slot.imag ? bin.imag() : bin.real());
    }
  }
  if (!in_place) std::ranges::fill(reals, 0);
  ASSERT_EQ(DftiComputeBackward(descriptor.handle, packed, reals.data()), DFTI_NO_ERROR);
  for (std::int64_t i = 0; i < rows * columns; ++i) sum.add(real_at(i), signal[i]);
  EXPECT_LE(sum.relative(), 2 * error_bound(precision::f64, {rows, columns}))
      << format << ": " << rows << " x " << columns;
}

TEST(Packed, PlanesFollowTheirFormatBothWays) {
  for (const DFTI_CONFIG_VALUE format : {DFTI_CCS_FORMAT, DFTI_PACK_FORMAT, DFTI_PERM_FORMAT}) {
    for (const std::int64_t rows : {1, 2, 3, 4, 7, 30}) {
      for (const std::int64_t columns : {1, 2, 3, 6, 9, 64}) {
        for (const bool in_place : {false, true}) expect_packed_plane(format, rows, columns, in_place);
      }
    }
  }
}

}  // namespace
}  // namespace anyfft::verify
