#include "gpu/run/tables.hpp"

#include <algorithm>
#include <span>

#include "core/factors.hpp"
#include "core/filters.hpp"
#include "core/roots.hpp"

namespace anyfft::detail::gpu {
namespace {

using device::Stage;
using Exact = std::complex<double>;

template <class Real>
void fill_twiddles(const Stage& stage, std::complex<Real>* table) {
  const Roots roots(std::int64_t{stage.radix} * stage.table_pitch);
  const int count = std::min(stage.inputs(), stage.outputs()), split = device::twiddle_split(count);
  for (std::int64_t power = 1; power < count; power += power < split ? 1 : split) {
    for (int j = 0; j < stage.table_pitch; ++j) *table++ = std::complex<Real>(roots[power * j]);
  }
}

std::vector<Exact> filter_of(const Pass& pass) {
  const bool rader = pass.tiling.method == Method::rader;
  std::vector<Exact> filter(rader ? pass.task.axis.length - 1 : pass.task.bluestein.padded);
  const auto keep = [&](std::int64_t index, Exact value) { filter[index] = value; };
  rader ? for_rader_filter(generator_powers(pass.task.axis.length), false, keep)
        : for_bluestein_filter(pass.task.bluestein, false, keep);
  return filter;
}

// In the order that the stage's threads read it. The line with origin o holds the bins that are o modulo
// the number of lines.
template <class Real>
void fill_spectrum(const Pass& pass, Stage stage, HostTransform transform, std::complex<Real>* table) {
  std::vector<Exact> bins = filter_of(pass);
  transform(bins);
  const auto size = static_cast<std::int64_t>(bins.size());
  const std::int64_t origins = size / pass.tiling.length;
  for (device::Loop& loop : std::span(stage.loops, stage.loop_count)) {
    if (loop.stride.line != 0) loop.extent = 1;
  }
  for (int i = 0; i < stage.table_pitch; ++i) {
    const device::Item item = device::locate(stage, i);
    for (int r = 0; r < stage.radix; ++r) {
      const Exact* const from = &bins[(item.point + r * stage.point_stride) * origins];
      std::complex<Real>* const to = &table[item.entry + r * stage.table_pitch];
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
  for (const Stage& stage : std::span(shape.stages, shape.stage_count)) {
    if (stage.twiddles != device::Twiddles::none) fill_twiddles(stage, tables + stage.table);
    if (stage.butterfly == device::Butterfly::convolve)
      fill_spectrum(pass, stage, transform, tables + stage.table);
  }
  for (const auto& [first_entry, table] : pass.operation_tables) table->fill(tables + first_entry);
}

template void fill_tables(const Pass&, HostTransform, std::complex<float>*);
template void fill_tables(const Pass&, HostTransform, std::complex<double>*);

std::vector<int> permutation(const Pass& pass) {
  if (pass.tiling.method != Method::rader) return {};
  const std::vector<std::uint32_t> powers = generator_powers(pass.task.axis.length);
  std::vector<int> slots(pass.task.axis.length);
  slots[0] = pass.shape.stages[pass.shape.stage_count / 2].zero_slot;
  for (int q = 0; q < pass.tiling.length; ++q) {
    for (int digit = pass.tiling.digit_count - 1, rest = q; digit >= 0; --digit) {
      slots[powers[q]] += rest % pass.tiling.digits[digit].radix * pass.slot_strides[digit];
      rest /= pass.tiling.digits[digit].radix;
    }
  }
  return slots;
}

}  // namespace anyfft::detail::gpu
