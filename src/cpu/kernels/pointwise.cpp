// Loops that treat each element alike. The last vector of a line is partial, so that a loop may work in place
// and reads nothing beyond its arrays.
#include "cpu/kernels/targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/kernels/pointwise.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include <anyfft/device/constants.hpp>

#include "cpu/kernels/operations.hpp"

HWY_BEFORE_NAMESPACE();
namespace anyfft::detail::cpu::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

template <class T>
inline constexpr std::int64_t lanes = HWY_MAX_BYTES / sizeof(T);
template <class T>
using Tag = hn::FixedTag<T, lanes<T>>;

// Up to `count` numbers from index `i` of a line. The rest are 0.
template <class D>
ANYFFT_INLINE hn::Vec<D> load(D tag, const Byte* line, std::int64_t i, std::int64_t count) {
  const auto* const first = reinterpret_cast<const hn::TFromD<D>*>(line) + i;
  return count >= std::int64_t{HWY_MAX_LANES_D(D)} ? hn::LoadU(tag, first)
                                                   : hn::LoadN(tag, first, HWY_MAX(count, 0));
}

// Sets the first `count` numbers of the target to vector(index, how many are wanted).
template <class D, class Vector>
ANYFFT_INLINE void fill(D tag, Byte* target, std::int64_t count, const Vector& vector) {
  using T = hn::TFromD<D>;
  constexpr std::int64_t width = HWY_MAX_LANES_D(D);
  T* const numbers = reinterpret_cast<T*>(target);
  std::int64_t i = 0;
  for (; i + width <= count; i += width) hn::StoreU(vector(i, width), tag, numbers + i);
  if (i == count) return;
  // A masked store is slow on some processors.
  HWY_ALIGN T last[width];
  hn::Store(vector(i, count - i), tag, last);
  for (std::int64_t j = 0; j < width - 1; ++j) {
    if (i + j < count) numbers[i + j] = last[j];
  }
}

template <class T, Factors Form>
ANYFFT_INLINE hn::Vec<Tag<T>> times(hn::Vec<Tag<T>> x, const Byte* factors, std::int64_t i,
                                    std::int64_t count) {
  const Tag<T> tag;
  if constexpr (Form == Factors::for_each_real) {
    return hn::Mul(x, load(tag, factors, i, count));
  } else if constexpr (Form == Factors::real) {
    const auto half = hn::ResizeBitCast(tag, load(hn::Half<Tag<T>>(), factors, i / 2, count / 2));
    return hn::Mul(x, hn::InterleaveWholeLower(tag, half, half));
  } else {
    const auto factor = load(tag, factors, i, count);
    const auto crossed = hn::Mul(hn::Reverse2(tag, x), hn::DupOdd(factor));
    return Form == Factors::complex ? hn::MulAddSub(x, hn::DupEven(factor), crossed)
                                    : hn::MulSubAdd(x, hn::DupEven(factor), crossed);
  }
}

template <class T, Factors Form>
void multiply(const Bunch& lines, std::int64_t reals, const Byte* factors, Bytes factor_distance) {
  const Bunch bunch = lines;
  for (std::int64_t line = 0; line < bunch.count; ++line, factors += factor_distance) {
    const Byte* const source = bunch.source_line(line);
    fill(Tag<T>(), bunch.target_line(line), reals,
         [&](std::int64_t i, std::int64_t count) ANYFFT_INLINE_LAMBDA {
           return times<T, Form>(load(Tag<T>(), source, i, count), factors, i, count);
         });
  }
}

template <class T, bool Squared>
void magnitudes(const Bunch& lines, std::int64_t points) {
  const Tag<T> tag;
  const Bunch bunch = lines;
  for (std::int64_t line = 0; line < bunch.count; ++line) {
    const Byte* const source = bunch.source_line(line);
    fill(tag, bunch.target_line(line), points, [&](std::int64_t i, std::int64_t count) ANYFFT_INLINE_LAMBDA {
      const auto low = load(tag, source, 2 * i, 2 * count),
                 high = load(tag, source, 2 * i + lanes<T>, 2 * count - lanes<T>);
      const auto re = hn::ConcatEven(tag, high, low), im = hn::ConcatOdd(tag, high, low);
      const auto power = hn::MulAdd(re, re, hn::Mul(im, im));
      return Squared ? power : hn::Sqrt(power);
    });
  }
}

template <class T>
void add_products(const Byte* first, const Byte* second, Byte* sums, std::int64_t reals) {
  const Tag<T> tag;
  fill(tag, sums, reals, [&](std::int64_t i, std::int64_t count) ANYFFT_INLINE_LAMBDA {
    return hn::MulAdd(load(tag, first, i, count), load(tag, second, i, count), load(tag, sums, i, count));
  });
}

template <class T>
void divide(const Byte* divisors, Byte* quotients, std::int64_t reals) {
  const Tag<T> tag;
  fill(tag, quotients, reals, [&](std::int64_t i, std::int64_t count) ANYFFT_INLINE_LAMBDA {
    return hn::Div(load(tag, quotients, i, count),
                   hn::LoadNOr(hn::Set(tag, 1), tag, reinterpret_cast<const T*>(divisors) + i, count));
  });
}

template <class Stored>
void widen(const Byte* source, Byte* target, std::int64_t reals) {
  const Tag<float> tag;
  fill(tag, target, reals, [&](std::int64_t i, std::int64_t count) ANYFFT_INLINE_LAMBDA {
    const auto bits = load(hn::Rebind<hwy::MakeUnsigned<Stored>, Tag<float>>(), source, i, count);
    const auto stored = hn::BitCast(hn::Rebind<Stored, Tag<float>>(), bits);
    if constexpr (hwy::IsSpecialFloat<Stored>()) {
      return hn::PromoteTo(tag, stored);
    } else {
      return hn::ConvertTo(tag, hn::PromoteTo(Tag<std::int32_t>(), stored));
    }
  });
}

template <class Stored>
void narrow(const Byte* source, Byte* target, std::int64_t reals) {
  const hn::Rebind<std::uint16_t, Tag<float>> bits;
  fill(bits, target, reals, [&](std::int64_t i, std::int64_t count) ANYFFT_INLINE_LAMBDA {
    return hn::BitCast(bits,
                       hn::DemoteTo(hn::Rebind<Stored, Tag<float>>(), load(Tag<float>(), source, i, count)));
  });
}

template <class T>
void add_family(OperationKernels& kernels) {
  kernels.multiply = {multiply<T, Factors::for_each_real>, multiply<T, Factors::real>,
                      multiply<T, Factors::complex>, multiply<T, Factors::conjugate>};
  kernels.magnitude = magnitudes<T, false>;
  kernels.power = magnitudes<T, true>;
  kernels.add_products = add_products<T>;
  kernels.divide = divide<T>;
  if constexpr (sizeof(T) == 4) {
    kernels.widen = {nullptr, widen<hwy::float16_t>, widen<hwy::bfloat16_t>, widen<std::int8_t>,
                     widen<std::int16_t>};
    kernels.narrow = {nullptr, narrow<hwy::float16_t>, narrow<hwy::bfloat16_t>};
  }
}

}  // namespace
}  // namespace anyfft::detail::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
void anyfft::detail::cpu::add_pointwise_kernels(std::int64_t target, OperationKernels& kernels) {
  HWY_VISIT_TARGETS(ANYFFT_ADD_KERNELS)
}
#endif
