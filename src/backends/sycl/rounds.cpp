// Cuts a pass's steps into rounds for a work-group of a given size, and finds every item's place.
#include "backends/sycl/rounds.hpp"

#include <algorithm>
#include <anyfft/device/tile.hpp>
#include <bit>
#include <span>

#include "gpu/plan/limits.hpp"
#include "gpu/run/tables.hpp"

namespace anyfft::detail::portable {
namespace {

using device::Butterfly;
using device::Step;
using device::Twiddles;

unsigned operations_of(const Step& step) {
  unsigned codes = 0, shift = 0;
  const auto add = [&](Operation operation, int count) {
    codes |= operation_code(operation, count) << shift;
    shift += operation_bits;
  };
  if (step.twiddles == Twiddles::before) add(Operation::twiddle, step.inputs());
  const bool to_real = step.butterfly == Butterfly::to_real;
  if (has_reals(step.butterfly) && step.radix % 2 == 0) {
    add(to_real ? Operation::to_real : Operation::from_real, step.radix);
  } else if (step.radix > 1) {
    if (to_real) add(Operation::to_real, step.radix);
    add(Operation::complex, step.radix);
  }
  if (step.butterfly == Butterfly::convolve) {
    add(Operation::multiply, step.radix);
    add(Operation::complex, step.radix);
  }
  if (step.twiddles == Twiddles::after) add(Operation::twiddle, step.outputs());
  return codes;
}

Outline outline_of(const gpu::Shape& shape, int threads) {
  const Step& twiddled = shape.steps[shape.in.twiddled ? 0 : shape.step_count - 1];
  return {.in = shape.in,
          .out = shape.out,
          .threads = threads,
          .lines = shape.lines,
          .grid_axes = shape.grid_axes,
          .line_origin = shape.line_origin,
          .root_order = shape.root_order,
          .fine_bits = shape.fine_bits,
          .coarse_table = shape.coarse_table,
          .twiddle_slot = shape.twiddle_slot,
          .chirp_table = shape.chirp_table,
          .spectrum_pitch = shape.spectrum_pitch,
          .twiddled_radix = twiddled.radix,
          .twiddled_point_stride = twiddled.point_stride};
}

}  // namespace

KernelSize kernel_size(const gpu::Shape& shape) {
  const auto is_large = [](const Step& step) { return step.radix > gpu::max_general_radix; };
  return shape.wide || std::ranges::any_of(std::span(shape.steps, shape.step_count), is_large)
             ? KernelSize::large
             : KernelSize::small;
}

Program spell_out(const gpu::Pass& pass, int threads, int copied_items) {
  const gpu::Shape& shape = pass.shape;
  const std::vector<int> permutation = gpu::permutation(pass);
  std::vector<device::Pair<float>> slots(shape.twiddle_slot);  // Only for its addresses.
  const device::Tile<float> tile{slots.data(), nullptr, permutation.data()};
  Program program{outline_of(shape, threads), {}, {}};
  const auto line_bits = static_cast<int>(std::bit_width(shape.lines - 1U));

  for (int index = 0; index < shape.step_count; ++index) {
    const struct {
      const Step& step;
    } which{shape.steps[index]};
    const Step& step = which.step;
    const bool loads = index == 0, stores = index + 1 == shape.step_count;
    const unsigned operations = operations_of(step);
    const bool copies = operations == 0 && loads != stores;
    const unsigned flags =
        (loads ? Round::loads : 0U) | (stores ? Round::stores : 0U) | (copies ? Round::copies : 0U);
    const int width = copies ? threads * copied_items : threads;
    for (int done = 0; done < step.items; done += width) {
      program.rounds.push_back({flags | (done == 0 && !loads ? Round::after_barrier : 0U), operations,
                                std::min(width, step.items - done), step.radix, step.butterfly,
                                step.slot_stride, step.point_stride, step.table, step.table_pitch,
                                step.zero_slot, threads, line_bits});
      for (int i = done; i < done + width; ++i) {
        // A work-item that runs out of items repeats its first.
        const int own = i < step.items ? i : done + i % threads;
        device::Item item = device::locate(step, std::min(own, step.items - 1));
        if (!slots.empty()) item.slot = static_cast<int>(device::first_slot(which, tile, item) - tile.slots);
        if (copies) item.entry = device::is_folded(which, item) ? 1 : 0;
        program.places.emplace_back(item, line_bits);
      }
    }
  }
  if (shape.in.twiddled || shape.out.twiddled)
    program.rounds.front().flags |= Round::prepares | Round::after_barrier;
  program.rounds.back().flags |= Round::ends;
  return program;
}

}  // namespace anyfft::detail::portable
