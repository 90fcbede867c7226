#include "gpu/run/tables.hpp"

#include <algorithm>
#include <span>

#include "core/factors.hpp"
#include "core/filters.hpp"
#include "core/roots.hpp"

namespace anyfft::detail::gpu {
namespace {

using device::Step;
using Exact = std::complex<double>;

template <class Real>
void fill_twiddles(const Step& step, std::complex<Real>* table) {
  const Roots roots(std::int64_t{step.radix} * step.table_pitch);
  const int count = std::min(step.inputs(), step.outputs()), split = device::twiddle_split(count);
  for (std::int64_t power = 1; power < count; power += power < split ? 1 : split) {
    for (int j = 0; j < step.table_pitch; ++j) *table++ = std::complex<Real>(roots[power * j]);
  }
}

template <class Real>
void fill_roots(const Pass& pass, std::complex<Real>* tables) {
  const Shape& shape = pass.shape;
  const Roots roots(pass.task.root_order);
  for (std::int64_t i = 0; i << shape.fine_bits < pass.task.root_order; ++i) {
    tables[shape.coarse_table + i] = std::complex<Real>(roots[i << shape.fine_bits]);
  }
}

std::vector<Exact> filter_of(const Pass& pass) {
  const bool rader = pass.tiling.method == Method::rader;
  std::vector<Exact> filter(rader ? pass.task.axis.length - 1 : pass.task.chirp.padded);
  const auto keep = [&](std::int64_t index, Exact value) { filter[index] = value; };
  rader ? for_rader_filter(generator_powers(pass.task.axis.length), false, keep)
        : for_bluestein_filter(pass.task.chirp, false, keep);
  return filter;
}

// In the order that the step's threads read it. The line with origin o holds the bins that are o modulo
// the number of lines.
template <class Real>
void fill_spectrum(const Pass& pass, Step step, HostTransform transform, std::complex<Real>* table) {
  std::vector<Exact> bins = filter_of(pass);
  transform(bins);
  const auto size = static_cast<std::int64_t>(bins.size());
  const std::int64_t origins = size / pass.tiling.length;
  for (device::Loop& loop : std::span(step.loops, step.loop_count)) {
    if (loop.stride.line != 0) loop.extent = 1;
  }
  for (int i = 0; i < step.table_pitch; ++i) {
    const device::Item item = device::locate(step, i);
    for (int r = 0; r < step.radix; ++r) {
      const Exact* const from = &bins[(item.point + r * step.point_stride) * origins];
      std::complex<Real>* const to = &table[item.entry + r * step.table_pitch];
      for (std::int64_t origin = 0; origin < origins; ++origin) {
        to[origin * pass.tiling.length] = std::complex<Real>(from[origin] / static_cast<double>(size));
      }
    }
  }
}

}  // namespace

template <class Real>
void fill_tables(const Pass& pass, HostTransform transform, std::complex<Real>* tables) {
  const Shape& shape = pass.shape;
  for (const Step& step : std::span(shape.steps, shape.step_count)) {
    if (step.twiddles != device::Twiddles::none) fill_twiddles(step, tables + step.table);
    if (step.butterfly == device::Butterfly::convolve)
      fill_spectrum(pass, step, transform, tables + step.table);
  }
  if (shape.in.twiddled || shape.out.twiddled) fill_roots(pass, tables);
  if (const std::int64_t count = std::max(shape.in.chirped, shape.out.chirped); count != 0) {
    for_each_chirp(pass.task.chirp.length, false, [&](std::int64_t k, Exact value) {
      if (k < count) tables[shape.chirp_table + k] = std::complex<Real>(value);
    });
  }
}

template void fill_tables(const Pass&, HostTransform, std::complex<float>*);
template void fill_tables(const Pass&, HostTransform, std::complex<double>*);

std::vector<int> permutation(const Pass& pass) {
  if (pass.tiling.method != Method::rader) return {};
  const std::vector<std::uint32_t> powers = generator_powers(pass.task.axis.length);
  std::vector<int> slots(pass.task.axis.length);
  slots[0] = pass.shape.steps[pass.shape.step_count / 2].zero_slot;
  for (int q = 0; q < pass.tiling.length; ++q) {
    for (int digit = pass.tiling.digit_count - 1, rest = q; digit >= 0; --digit) {
      slots[powers[q]] += rest % pass.tiling.digits[digit].radix * pass.slot_strides[digit];
      rest /= pass.tiling.digits[digit].radix;
    }
  }
  return slots;
}

}  // namespace anyfft::detail::gpu
