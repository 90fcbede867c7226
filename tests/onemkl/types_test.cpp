// The types that programs give for numbers and for elements.
#include <atomic>
#include <cmath>
#include <limits>

#include "onemkl/common.hpp"

namespace anyfft::verify {
namespace {

template <class Number>
struct Wrapped {
  operator Number() const { return number; }  // NOLINT(google-explicit-constructor)
  Number number;
};

struct OnlyOnRequest {
  explicit operator float() const { return 0.375F; }
};

// As the values of a JSON library are.
struct AnyNumber {
  template <class Number, std::enable_if_t<std::is_arithmetic_v<Number>, int> = 0>
  operator Number() const {  // NOLINT(google-explicit-constructor)
    return static_cast<Number>(number);
  }
  double number;
};

template <class Read, class Given>
Read set_and_read(Param param, const Given& given) {
  ComplexF64 descriptor(8);
  descriptor.set_value(param, given);
  return get<Read>(descriptor, param);
}

TEST(Numbers, AScaleKeepsItsFractionWhateverItsType) {
  const auto scale = [](const auto& given) { return set_and_read<double>(Param::FORWARD_SCALE, given); };
  const double tenth = 0.1;
  EXPECT_EQ(scale(Wrapped<double>{tenth}), tenth);
  EXPECT_EQ(scale(Wrapped<float>{-2.5F}), -2.5);
  EXPECT_EQ(scale(Wrapped<double>{1e300}), 1e300);
  EXPECT_EQ(scale(Wrapped<int>{3}), 3);
  EXPECT_EQ(scale(AnyNumber{tenth}), tenth);
  EXPECT_EQ(scale(OnlyOnRequest{}), 0.375);
  EXPECT_EQ(scale(std::cref(tenth)), tenth);
  EXPECT_EQ(scale(std::atomic<double>(tenth)), tenth);
  EXPECT_EQ(scale(sycl::half(0.375F)), 0.375);
  EXPECT_EQ(scale(sycl::ext::oneapi::bfloat16(0.375F)), 0.375);
  EXPECT_EQ(scale(static_cast<_Float16>(0.375F)), 0.375);
  EXPECT_INVALID("FORWARD_SCALE", scale(Wrapped<double>{std::numeric_limits<double>::quiet_NaN()}));
}

TEST(Numbers, AnIntegerKeepsEveryDigitAndHasNoFraction) {
  const auto distance = [](const auto& given) {
    return set_and_read<std::int64_t>(Param::FWD_DISTANCE, given);
  };
  constexpr std::int64_t beyond_doubles = (std::int64_t{1} << 53) + 1;
  EXPECT_EQ(distance(Wrapped<std::int64_t>{beyond_doubles}), beyond_doubles);
  EXPECT_EQ(distance(Wrapped<double>{12}), 12);
  EXPECT_EQ(distance(std::integral_constant<int, -12>()), -12);
  EXPECT_EQ(distance(std::atomic<int>(12)), 12);
  EXPECT_INVALID("FWD_DISTANCE: takes an integer", distance(Wrapped<double>{12.5}));
  EXPECT_EQ(set_and_read<Choice>(Param::PLACEMENT, Wrapped<int>{DFTI_NOT_INPLACE}), Choice::NOT_INPLACE);
}

// With the data as USM and in a buffer.
template <class Descriptor, class Element>
void expect_only_own_precision() {
  constexpr std::size_t count = 16;
  Descriptor descriptor(4);
  descriptor.commit(queue());
  auto usm = shared<Element>(count, 1);
  sycl::buffer<Element> buffer(usm.begin(), usm.end());
  const bool single = get<dft::precision>(descriptor, Param::PRECISION) == dft::precision::SINGLE;
  if (single == (sizeof(std::real(Element())) == sizeof(float))) {
    dft::compute_forward(descriptor, usm.data()).wait();
    dft::compute_forward(descriptor, buffer);
    EXPECT_EQ(std::real(usm[0]), std::real(sycl::host_accessor(buffer)[0]));
    EXPECT_GE(std::real(usm[0]), 2);
    return;
  }
  const char* const words = single ? "PRECISION: is SINGLE" : "PRECISION: is DOUBLE";
  EXPECT_INVALID(words, dft::compute_forward(descriptor, usm.data()));
  EXPECT_INVALID(words, dft::compute_backward(descriptor, usm.data(), usm.data()));
  EXPECT_INVALID(words, dft::compute_backward(descriptor, buffer));
  EXPECT_INVALID(words, dft::compute_forward(descriptor, buffer, buffer, buffer, buffer));
  queue().wait();
  EXPECT_EQ(usm[0], Element(1));
}

template <class... Descriptors>
void expect_with_every_element() {
  (expect_only_own_precision<Descriptors, float>(), ...);
  (expect_only_own_precision<Descriptors, double>(), ...);
  (expect_only_own_precision<Descriptors, std::complex<float>>(), ...);
  (expect_only_own_precision<Descriptors, std::complex<double>>(), ...);
}

TEST(Elements, OfTheOtherPrecisionCompileAndAreRefusedWhenTheyRun) {
  expect_with_every_element<RealF32, RealF64, ComplexF32, ComplexF64>();

  RealF32 descriptor(4);
  descriptor.set_value(Param::PLACEMENT, Choice::NOT_INPLACE);
  descriptor.commit(queue());
  auto reals = shared<float>(4);
  auto bins = shared<std::complex<double>>(3);
  EXPECT_INVALID("PRECISION", dft::compute_forward(descriptor, reals.data(), bins.data()));
}

}  // namespace
}  // namespace anyfft::verify
