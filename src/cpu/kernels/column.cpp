// Butterflies down the columns of a strip: the lanes are neighbouring columns, and share their twiddles.
#include "cpu/kernels/targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/kernels/column.cpp"
#include <hwy/foreach_target.h>

#include "cpu/kernels/vector-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace anyfft::detail::cpu::HWY_NAMESPACE {
namespace {

// It is out of line, so that it takes no registers from the butterflies. If rows are not aligned, the line
// that starts a strip came with the strip before.
[[gnu::noinline]] void fetch_next(const ColumnPass& pass, const NextStrip& next, std::int64_t job,
                                  Bytes column) {
  if (column % cache_line != 0) return;
  const std::int64_t first = pass.first_fetched + job * pass.fetched_by_job;
  const std::int64_t end = HWY_MIN(first + pass.fetched_by_job, pass.end_fetched);
  const auto fetch_rows = [&](const Byte* strip, Bytes pitch) ANYFFT_INLINE_LAMBDA {
    if (strip == nullptr) return;
    for (std::int64_t row = first; row < end; ++row) fetch(strip + row * pitch + column + (cache_line - 1));
  };
  fetch_rows(next.source, next.source_pitch);
  fetch_rows(next.target, next.target_pitch);
}

// Intel's cores do integer work on the ports of their widest vectors, so the loops have as little as can be.
// What they need only once for a butterfly is read from `pass`, which leaves the registers to the addresses.
template <class C, int Radix, bool Twiddled>
void column_pass(const ColumnPass& pass, const Byte* source, Byte* target, Bytes width,
                 std::int64_t first_job, std::int64_t end_job, const NextStrip* next) {
  const auto scale = static_cast<typename C::Real>(pass.scale);
  const Byte* twiddles = pass.twiddles;

  for (std::int64_t job = first_job; job < end_job; ++job) {
    const bool tabled = HWY_LIKELY(pass.source_rows != nullptr);
    const Byte* first = source + (tabled ? pass.source_rows[job] : job * pass.source_distance);
    Byte* bins = target + (tabled ? pass.target_rows[job] : job * pass.target_distance);
    for (Bytes left = width;;) {
      if (HWY_UNLIKELY(next != nullptr)) fetch_next(pass, *next, job, width - left);
      if (HWY_UNLIKELY(pass.claims_target) && (C::bytes == cache_line || (width - left) % cache_line == 0))
        claim_rows<Radix>(bins, pass.target_stride);
      const Strided<Radix, const Byte*> in(first + pass.source.wrap, pass.source.stride);
      Strided<Radix, Byte*> out;
      butterfly<Radix, C>(
          [&](int r) ANYFFT_INLINE_LAMBDA {
            if (r == 0) return Twiddled ? C::load(first) * scale : C::load(first);
            return Twiddled ? times_one(C::load_once(in[r]), twiddles + (r - 1) * C::complex_bytes)
                            : C::load_once(in[r]);
          },
          [&](int k, C bin) ANYFFT_INLINE_LAMBDA {
            // Bin 0 comes first, and by then the registers of `in` are free.
            if (k == 0) out.start(bins, reread(pass.target_stride));
            bin.store(out[k]);
          });
      left -= C::bytes;
      if (left <= 0) break;
      first += C::bytes;
      bins += C::bytes;
      if (HWY_UNLIKELY(left < C::bytes)) {
        if (!pass.source_is_work) first -= C::bytes - left;
        if (!pass.target_is_work) bins -= C::bytes - left;
      }
    }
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
