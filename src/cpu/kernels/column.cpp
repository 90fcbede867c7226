// Butterflies down the columns of a strip: the lanes are neighbouring columns, and share their twiddles.
#include "cpu/kernels/targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/kernels/column.cpp"
#include <hwy/foreach_target.h>

#include "cpu/kernels/vector-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace anyfft::detail::cpu::HWY_NAMESPACE {
namespace {

// What comes before a butterfly whose data is not near. It is out of line, so that it takes no registers from
// those whose data is. If rows are not aligned, the line that starts a strip came with the strip before.
[[gnu::noinline]] void ask_for_lines(const ColumnPass& pass, const NextStrip* next, std::int64_t job,
                                     Bytes column, const Byte* bins, int radix) {
  if (column % cache_line != 0) return;
  if (pass.claims_target) {
#pragma GCC unroll 4
    for (int k = 0; k < radix; ++k, bins += pass.target_stride) claim(bins);
  }
  if (next == nullptr) return;
  const std::int64_t first = pass.first_fetched + job * pass.fetched_by_job;
  const std::int64_t end = HWY_MIN(first + pass.fetched_by_job, pass.end_fetched);
  const auto fetch_rows = [&](const Byte* strip, Bytes pitch) ANYFFT_INLINE_LAMBDA {
    if (strip == nullptr) return;
    for (std::int64_t row = first; row < end; ++row) fetch(strip + row * pitch + column + (cache_line - 1));
  };
  fetch_rows(next->source, next->source_pitch);
  fetch_rows(next->target, next->target_pitch);
}

template <class C, int Radix, bool Twiddled>
void column_pass(const ColumnPass& pass, const Byte* source, Byte* target, Bytes width,
                 std::int64_t first_job, std::int64_t end_job, const NextStrip* next) {
  const Bytes wrap = pass.source.wrap, in_stride = pass.source.stride, out_stride = pass.target_stride;
  const Bytes in_triple = opaque(3 * in_stride), out_triple = opaque(3 * out_stride);
  const Bytes last_in = pass.source_is_work ? width : width - C::bytes;
  const Bytes last_out = pass.target_is_work ? width : width - C::bytes;
  const auto scale = static_cast<typename C::Real>(pass.scale);
  const bool asks = pass.claims_target || next != nullptr;
  const Byte* twiddles = pass.twiddles;

  for (std::int64_t job = first_job; job < end_job; ++job) {
    const bool tabled = HWY_LIKELY(pass.source_rows != nullptr);
    const Byte* const in_row = source + (tabled ? pass.source_rows[job] : job * pass.source_distance);
    Byte* const out_row = target + (tabled ? pass.target_rows[job] : job * pass.target_distance);
    Bytes column = 0;
    do {
      if (HWY_UNLIKELY(asks))
        ask_for_lines(pass, next, job, column, out_row + HWY_MIN(column, last_out), Radix);
      const Byte* const first = in_row + HWY_MIN(column, last_in);
      const Strided<Radix, const Byte*> in(first + wrap, in_stride, in_triple);
      const Strided<Radix, Byte*> out(out_row + HWY_MIN(column, last_out), out_stride, out_triple);
      butterfly<Radix, C>(
          [&](int r) ANYFFT_INLINE_LAMBDA {
            if (r == 0) return Twiddled ? C::load(first) * scale : C::load(first);
            return Twiddled ? times_one(C::load(in[r]), twiddles + (r - 1) * C::complex_bytes)
                            : C::load(in[r]);
          },
          [&](int k, C bin) ANYFFT_INLINE_LAMBDA { bin.store(out[k]); });
      column += C::bytes;
    } while (column < width);
    if constexpr (Twiddled) {
      twiddles += (Radix - 1) * C::complex_bytes;
      if (twiddles == pass.twiddles_end) twiddles = pass.twiddles;
    }
  }
}

template <class T>
void add_family(Kernels& kernels) {
  unroll<max_radix>([&](auto index) {
    constexpr int radix = decltype(index)::value + 1;
    kernels.column[radix] = column_pass<Pack<T>, radix, false>;
    kernels.twiddled_column[radix] = column_pass<Pack<T>, radix, true>;
  });
}

}  // namespace
}  // namespace anyfft::detail::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
void anyfft::detail::cpu::add_column_kernels(std::int64_t target, Kernels& kernels) {
  HWY_VISIT_TARGETS(ANYFFT_ADD_KERNELS)
}
#endif
