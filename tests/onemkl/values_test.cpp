// Parameters in the spellings of every generation, a descriptor's states, and the exception classes.
#include <limits>
#include <mkl/dfti.hpp>
#include <type_traits>

#include "onemkl/common.hpp"

namespace anyfft::verify {
namespace {

namespace math = oneapi::math;
using MathF32 = math::dft::descriptor<math::dft::precision::SINGLE, math::dft::domain::COMPLEX>;

static_assert(INTEL_MKL_VERSION >= 20250000 && __INTEL_MKL__ == 2025);
static_assert(dft::spec_version == mkl::SpecVersion::not_compliant);
static_assert(!std::is_same_v<MKL_LONG, std::int64_t>, "MKL_ILP64 gives these tests a second 64-bit type");
static_assert(std::is_same_v<math::invalid_argument, mkl::invalid_argument>);
static_assert(std::is_base_of_v<std::runtime_error, mkl::exception>);
static_assert(std::is_nothrow_move_constructible_v<RealF32> && !std::is_default_constructible_v<RealF32>);

template <class Descriptor>
bool committed(const Descriptor& descriptor) {
  return get<Choice>(descriptor, Param::COMMIT_STATUS) == Choice::COMMITTED;
}

TEST(Construction, TakesEverySpellingOfTheLengths) {
  const Integers lengths{4, 6};
  const ComplexF32 round(8), braced{8}, listed({4, 6}), from_vector{lengths}, assigned = {lengths};
  for (const ComplexF32* each : {&round, &braced}) EXPECT_EQ(get<std::int64_t>(*each, Param::LENGTHS), 8);
  for (const ComplexF32* each : {&listed, &from_vector, &assigned})
    EXPECT_EQ(get(*each, Param::LENGTHS, Integers(2)), lengths);
}

TEST(Construction, RefusesBadLengths) {
  EXPECT_INVALID("LENGTHS", ComplexF32(0));
  EXPECT_INVALID("LENGTHS", RealF64({4, -1}));
  EXPECT_INVALID("rank", ComplexF32(Integers{}));
  EXPECT_INVALID("overflows", ComplexF32(Integers(3, std::int64_t{1} << 22)));
  EXPECT_RAISES(unimplemented, "rank is 8", ComplexF32(Integers(8, 2)));
}

TEST(Defaults, OfARealDescriptor) {
  const RealF64 descriptor({3, 4, 7});
  EXPECT_EQ(get<dft::domain>(descriptor, Param::FORWARD_DOMAIN), dft::domain::REAL);
  EXPECT_EQ(get<dft::precision>(descriptor, Param::PRECISION), dft::precision::DOUBLE);
  EXPECT_EQ(get(descriptor, Param::FWD_STRIDES, Integers(4)), (Integers{0, 32, 8, 1}));
  EXPECT_EQ(get(descriptor, Param::BWD_STRIDES, Integers(4)), (Integers{0, 16, 4, 1}));
  EXPECT_EQ(get(descriptor, Param::INPUT_STRIDES, Integers(4, 9)), Integers(4));
  EXPECT_EQ(get<double>(descriptor, Param::BACKWARD_SCALE), 1);
  for (const auto& [param, value] : {std::pair{Param::DIMENSION, 3},
                                     {Param::NUMBER_OF_TRANSFORMS, 1},
                                     {Param::FWD_DISTANCE, 0},
                                     {Param::THREAD_LIMIT, 0},
                                     {Param::NUMBER_OF_USER_THREADS, 1}}) {
    EXPECT_EQ(get<std::int64_t>(descriptor, param, -1), value);
  }
  for (const auto& [param, value] : {std::pair{Param::PLACEMENT, Choice::INPLACE},
                                     {Param::COMMIT_STATUS, Choice::UNCOMMITTED},
                                     {Param::COMPLEX_STORAGE, Choice::COMPLEX_COMPLEX},
                                     {Param::CONJUGATE_EVEN_STORAGE, Choice::COMPLEX_COMPLEX},
                                     {Param::PACKED_FORMAT, Choice::CCE_FORMAT},
                                     {Param::REAL_STORAGE, Choice::REAL_REAL},
                                     {Param::ORDERING, Choice::ORDERED},
                                     {Param::DESTROY_INPUT, Choice::AVOID},
                                     {Param::WORKSPACE, Choice::WORKSPACE_INTERNAL},
                                     {Param::WORKSPACE_PLACEMENT, Choice::WORKSPACE_AUTOMATIC}}) {
    EXPECT_EQ(get<Choice>(descriptor, param), value);
  }
}

TEST(Values, InTheFormsOf2021To2024) {
  ComplexF32 descriptor({4, 6});
  descriptor.set_value(Param::PLACEMENT, DFTI_NOT_INPLACE);
  EXPECT_EQ(get<DFTI_CONFIG_VALUE>(descriptor, Param::PLACEMENT), DFTI_NOT_INPLACE);
  descriptor.set_value(Param::PLACEMENT, int{DFTI_INPLACE});
  EXPECT_EQ(get<Choice>(descriptor, Param::PLACEMENT), Choice::INPLACE);
  EXPECT_EQ(get<DFTI_CONFIG_VALUE>(descriptor, Param::PRECISION), DFTI_SINGLE);
  EXPECT_EQ(get<DFTI_CONFIG_VALUE>(descriptor, Param::FORWARD_DOMAIN), DFTI_COMPLEX);
  descriptor.set_value(Param::FWD_DISTANCE, -3);
  EXPECT_EQ(get<MKL_LONG>(descriptor, Param::FWD_DISTANCE), -3);

  MKL_LONG strides[] = {2, 7, 1}, back[3] = {};
  descriptor.set_value(Param::INPUT_STRIDES, strides);
  strides[0] = 99;
  descriptor.get_value(Param::INPUT_STRIDES, back);
  EXPECT_EQ(Integers(back, back + 3), (Integers{2, 7, 1}));
  EXPECT_EQ(get(descriptor, Param::FWD_STRIDES, Integers(3, 9)), Integers(3));

  descriptor.set_value(Param::OUTPUT_STRIDES, &strides);
  descriptor.get_value(Param::OUTPUT_STRIDES, &back);
  EXPECT_EQ(back[0], 99);

  char version[DFTI_VERSION_LENGTH];
  descriptor.get_value(Param::VERSION, version);
  EXPECT_TRUE(std::string_view(version).starts_with("AnyFFT"));
}

TEST(Values, InTheFormsOf2025) {
  ComplexF32 descriptor(8);
  descriptor.set_value(Param::BWD_STRIDES, {0, 3});
  EXPECT_EQ(get(descriptor, Param::BWD_STRIDES, Integers(2)), (Integers{0, 3}));
  descriptor.set_value(Param::NUMBER_OF_TRANSFORMS, Integers{5});
  EXPECT_EQ(get(descriptor, Param::NUMBER_OF_TRANSFORMS, Integers(1)), Integers{5});
  descriptor.set_value(Param::NUMBER_OF_TRANSFORMS, std::size_t{6});
  EXPECT_EQ(get<std::int64_t>(descriptor, Param::NUMBER_OF_TRANSFORMS), 6);
  descriptor.set_value(Param::FORWARD_SCALE, 4);
  EXPECT_EQ(get<std::int64_t>(descriptor, Param::FORWARD_SCALE), 4);
  descriptor.set_value(Param::FORWARD_SCALE, 0.1);
  EXPECT_EQ(get<float>(descriptor, Param::FORWARD_SCALE), 0.1F);
  descriptor.set_value(Param::WORKSPACE, Choice::WORKSPACE_EXTERNAL);
  EXPECT_EQ(get<Choice>(descriptor, Param::WORKSPACE_PLACEMENT), Choice::WORKSPACE_EXTERNAL);
}

TEST(Values, ThatAreWrongAreRefusedByName) {
  ComplexF32 descriptor(8);
  descriptor.set_value(Param::FORWARD_SCALE, 0.5);
  descriptor.commit(queue());
  EXPECT_INVALID("PRECISION: is read-only", descriptor.set_value(Param::PRECISION, dft::precision::DOUBLE));
  EXPECT_INVALID("LENGTHS: is read-only", descriptor.set_value(Param::LENGTHS, 4));
  EXPECT_INVALID("not a parameter", descriptor.set_value(Param{DFTI_INPUT_DISTANCE}, 4));
  EXPECT_INVALID("not a parameter", get<std::int64_t>(descriptor, Param{-1}));
  EXPECT_INVALID("PLACEMENT: cannot be ALLOW", descriptor.set_value(Param::PLACEMENT, Choice::ALLOW));
  EXPECT_INVALID("PLACEMENT: cannot be 0", descriptor.set_value(Param::PLACEMENT, 0));
  EXPECT_INVALID("NUMBER_OF_TRANSFORMS", descriptor.set_value(Param::NUMBER_OF_TRANSFORMS, 0));
  EXPECT_INVALID("NUMBER_OF_TRANSFORMS", descriptor.set_value(Param::NUMBER_OF_TRANSFORMS, 2.0));
  EXPECT_INVALID("NUMBER_OF_TRANSFORMS", descriptor.set_value(Param::NUMBER_OF_TRANSFORMS, Choice::ALLOW));
  EXPECT_INVALID("THREAD_LIMIT", descriptor.set_value(Param::THREAD_LIMIT, -1));
  EXPECT_INVALID("FWD_STRIDES", descriptor.set_value(Param::FWD_STRIDES, nullptr));
  EXPECT_INVALID("size 2, not 3", descriptor.set_value(Param::FWD_STRIDES, {0, 1, 2}));
  EXPECT_INVALID("FORWARD_SCALE", descriptor.set_value(Param::FORWARD_SCALE, 1e300));
  EXPECT_INVALID("not exact",
                 descriptor.set_value(Param::FORWARD_SCALE, std::numeric_limits<std::int64_t>::max()));
  EXPECT_INVALID("FORWARD_SCALE", get<std::int64_t>(descriptor, Param::FORWARD_SCALE));
  EXPECT_INVALID("size 2, not 0", get<Integers>(descriptor, Param::FWD_STRIDES));
  EXPECT_INVALID("PLACEMENT", get<double>(descriptor, Param::PLACEMENT));
  EXPECT_INVALID("null", descriptor.get_value(Param::DIMENSION, nullptr));
  EXPECT_TRUE(committed(descriptor));
}

TEST(Values, WhereOneMathDiffers) {
  MathF32 descriptor(8);
  EXPECT_EQ(get<std::int64_t>(descriptor, Param::BWD_DISTANCE), 1);
  EXPECT_EQ(get<Choice>(descriptor, Param::WORKSPACE), Choice::ALLOW);
  descriptor.set_value(Param::WORKSPACE, Choice::AVOID);
  EXPECT_EQ(get<Choice>(descriptor, Param::WORKSPACE), Choice::AVOID);
  descriptor.set_value(Param::TRANSPOSE, true);
  EXPECT_TRUE(get<bool>(descriptor, Param::TRANSPOSE));
  EXPECT_RAISES(unimplemented, "TRANSPOSE", descriptor.commit(queue()));
  descriptor.set_value(Param::TRANSPOSE, false);

  descriptor.set_value(Param::LENGTHS, 5);
  descriptor.commit(math::backend_selector<math::backend::portfft>{queue()});
  auto data = shared<sycl::float2>(6, {1, 0});
  compute_forward(descriptor, data.data()).wait();
  EXPECT_EQ(data[0].x(), 5);
  EXPECT_EQ(data[5].x(), 1);
}

TEST(State, OnlyARealChangeUndoesACommit) {
  ComplexF64 descriptor(8);
  auto data = shared<double>(16);
  EXPECT_INVALID("UNCOMMITTED", dft::compute_forward(descriptor, data.data()));
  descriptor.commit(queue());
  descriptor.set_value(Param::PLACEMENT, Choice::INPLACE);
  descriptor.set_value(Param::FWD_STRIDES, {0, 1});
  descriptor.set_value(Param::FWD_DISTANCE, 0);
  descriptor.set_value(Param::FORWARD_SCALE, 1);
  descriptor.set_value(Param::WORKSPACE, Choice::WORKSPACE_INTERNAL);
  EXPECT_TRUE(committed(descriptor));
  descriptor.set_value(Param::FORWARD_SCALE, 2);
  EXPECT_FALSE(committed(descriptor));
  EXPECT_INVALID("UNCOMMITTED", dft::compute_backward(descriptor, data.data()));
}

TEST(State, CopiesAreIndependentAndMovesLeaveNothing) {
  ComplexF64 original(4);
  original.set_value(Param::FORWARD_SCALE, 3);
  original.commit(queue());
  ComplexF64 copy = original;
  original.set_value(Param::FORWARD_SCALE, 5);
  ComplexF64 moved = std::move(copy);
  auto data = shared<double>(8, 1);
  dft::compute_forward(moved, data.data()).wait();
  EXPECT_EQ(data[0], 12);

  // NOLINTBEGIN(bugprone-use-after-move)
  EXPECT_RAISES(uninitialized, "moved from", copy.commit(queue()));
  EXPECT_RAISES(uninitialized, "moved from", copy.set_value(Param::FORWARD_SCALE, 1));
  EXPECT_RAISES(uninitialized, "moved from", dft::compute_forward(copy, data.data()));
  // NOLINTEND(bugprone-use-after-move)
  copy = original;
  EXPECT_EQ(get<double>(copy, Param::FORWARD_SCALE), 5);
}

TEST(Commit, NamesTheParameterAtFault) {
  const auto commit = [](auto descriptor, const auto& configure) {
    configure(descriptor);
    descriptor.commit(queue());
  };
  EXPECT_INVALID("FWD_DISTANCE: is not set",
                 commit(ComplexF32(8), [](auto& d) { d.set_value(Param::NUMBER_OF_TRANSFORMS, 2); }));
  EXPECT_INVALID("BWD_DISTANCE: is not set", commit(RealF32(8), [](auto& d) {
                   d.set_value(Param::NUMBER_OF_TRANSFORMS, 2);
                   d.set_value(Param::FWD_DISTANCE, 10);
                 }));
  EXPECT_INVALID("FWD_DISTANCE: is 4", commit(ComplexF32(8), [](auto& d) { set_batch(d, 2, 4, 4); }));
  EXPECT_INVALID("BWD_DISTANCE: differs", commit(ComplexF32(8), [](auto& d) { set_batch(d, 2, 8, 9); }));
  EXPECT_INVALID("needs room for 10", commit(RealF32(8), [](auto& d) { set_batch(d, 2, 8, 5); }));
  EXPECT_INVALID("NUMBER_OF_TRANSFORMS",
                 commit(ComplexF32(8), [](auto& d) { set_batch(d, std::int64_t{1} << 62, 8, 8); }));
  EXPECT_INVALID("FWD_STRIDES[2]",
                 commit(ComplexF32({4, 4}), [](auto& d) { d.set_value(Param::FWD_STRIDES, {0, 2, 1}); }));
  EXPECT_INVALID("FWD_STRIDES: counts reals",
                 commit(RealF32({4, 6}), [](auto& d) { d.set_value(Param::FWD_STRIDES, {0, 6, 1}); }));
  EXPECT_INVALID("INPUT_STRIDES: is not set", commit(RealF32(8), [](auto& d) {
                   d.set_value(Param::FWD_STRIDES, {0, 2});
                   d.set_value(Param::OUTPUT_STRIDES, {0, 2});
                 }));
}

TEST(Commit, WithTooLittleMemory) {
  ComplexF64 descriptor((std::int64_t{1} << 50) + 1);
  if (queue().get_device().is_cpu()) {
    EXPECT_RAISES(host_bad_alloc, "LENGTHS", descriptor.commit(queue()));
  } else {
    EXPECT_THROW(descriptor.commit(queue()), mkl::exception);
  }
  EXPECT_FALSE(committed(descriptor));
}

TEST(Exceptions, SayWhereAndWhat) {
  EXPECT_STREQ(mkl::exception("dft", "f", "why").what(), "oneapi::mkl::dft::f: why");
  EXPECT_STREQ(mkl::invalid_argument("dft", "f", "why").what(), "oneapi::mkl::dft::f: invalid argument: why");
  EXPECT_STREQ(math::uninitialized("why").what(), "why");
  const std::string device = queue().get_device().get_info<sycl::info::device::name>();
  EXPECT_RAISES(exception, device, throw mkl::unsupported_device("dft", "f", queue().get_device()));
}

}  // namespace
}  // namespace anyfft::verify
