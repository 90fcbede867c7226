// Cuts a pass's stages into rounds for a work-group of a given size, and finds every item's slot.
#include "backends/sycl/tables/rounds.hpp"

#include <algorithm>
#include <anyfft/device/tile.hpp>
#include <bit>
#include <span>
#include <utility>

#include "gpu/plan/limits.hpp"
#include "gpu/run/tables.hpp"

namespace anyfft::detail::portable {
namespace {

using device::Butterfly;
using device::Stage;
using device::Twiddles;

unsigned instructions_of(const Stage& stage) {
  unsigned opcodes = 0, shift = 0;
  const auto add = [&](Instruction instruction, int count) {
    opcodes |= opcode_of(instruction, count) << shift;
    shift += opcode_bits;
  };
  if (stage.twiddles == Twiddles::before) add(Instruction::twiddle, stage.inputs());
  const bool to_real = stage.butterfly == Butterfly::to_real;
  if (has_reals(stage.butterfly) && stage.radix % 2 == 0) {
    add(to_real ? Instruction::to_real : Instruction::from_real, stage.radix);
  } else if (stage.radix > 1) {
    if (to_real) add(Instruction::to_real, stage.radix);
    add(Instruction::complex, stage.radix);
  }
  if (stage.butterfly == Butterfly::convolve) {
    add(Instruction::multiply, stage.radix);
    add(Instruction::complex, stage.radix);
  }
  if (stage.twiddles == Twiddles::after) add(Instruction::twiddle, stage.outputs());
  return opcodes;
}

// To these kernels, a stage across the rows of a plane is one along the rows of its transpose.
device::Item as_seen(const Stage& stage, device::Item item) {
  if (stage.row_stride != 0) std::swap(item.point, item.row);
  return item;
}

SideProgram side_program(const gpu::Side& side, const Stage& stage, const gpu::Layout& layout,
                         const std::vector<gpu::AnyOperation>& chain) {
  SideProgram program{};
  program.layout = layout;
  if (stage.row_stride != 0) std::swap(program.layout.stride, program.layout.row_stride);
  for (const gpu::AnyOperation& each : chain) program.operations.at(program.count++) = each;
  const int unscaled = program.count - (side.has<gpu::Scale>() ? 1 : 0);
  program.sort = unscaled == 0 ? ChainSort::plain : ChainSort::other;
  if (unscaled != 1) return program;
  for (const gpu::AnyOperation& each : chain) {
    if (const auto* const twiddle = std::get_if<gpu::Twiddle>(&each)) {
      program.sort = ChainSort::twiddled;
      program.twiddle = *twiddle;
    } else if (const auto* const chirp = std::get_if<gpu::Chirp>(&each)) {
      program.sort = ChainSort::chirped;
      program.chirp = *chirp;
    } else if (const auto* const half = std::get_if<gpu::HalfSpectrum>(&each);
               half != nullptr && half->period == 1) {
      program.sort = ChainSort::half_spectrum;
      program.half_spectrum = *half;
    }
  }
  return program;
}

Outline outline_of(const gpu::Pass& pass, int threads) {
  const gpu::Shape& shape = pass.shape;
  return {.threads = threads,
          .lines = shape.lines,
          .grid_axes = shape.grid_axes,
          .line_origin = shape.line_origin,
          .spectrum_pitch = shape.spectrum_pitch,
          .in = side_program(pass.task.in, shape.stages[0], shape.in, pass.loads),
          .out = side_program(pass.task.out, shape.stages[shape.stage_count - 1], shape.out, pass.stores)};
}

}  // namespace

KernelSize kernel_size(const gpu::Shape& shape) {
  const auto is_large = [](const Stage& stage) { return stage.radix > gpu::max_general_radix; };
  return shape.wide || std::ranges::any_of(std::span(shape.stages, shape.stage_count), is_large)
             ? KernelSize::large
             : KernelSize::small;
}

Program spell_out(const gpu::Pass& pass, int threads, int copied_items) {
  const gpu::Shape& shape = pass.shape;
  const std::vector<int> permutation = gpu::permutation(pass);
  std::vector<device::Pair<float>> slots(shape.tile_slots);  // Only for its addresses.
  const device::Tile<float> tile{slots.data(), nullptr, permutation.data()};
  Program program{outline_of(pass, threads), {}, {}};
  const auto line_bits = static_cast<int>(std::bit_width(shape.lines - 1U));

  for (int index = 0; index < shape.stage_count; ++index) {
    const struct {
      const Stage& stage;
    } code{shape.stages[index]};
    const Stage& stage = code.stage;
    const bool loads = index == 0, stores = index + 1 == shape.stage_count;
    const unsigned instructions = instructions_of(stage);
    const bool copies = instructions == 0 && loads != stores;
    const unsigned flags =
        (loads ? Round::loads : 0U) | (stores ? Round::stores : 0U) | (copies ? Round::copies : 0U);
    const int width = copies ? threads * copied_items : threads;
    for (int done = 0; done < stage.items; done += width) {
      program.rounds.push_back({flags | (done == 0 && !loads ? Round::after_barrier : 0U), instructions,
                                std::min(width, stage.items - done), stage.radix, stage.butterfly,
                                stage.slot_stride, stage.point_stride + stage.row_stride, stage.table,
                                stage.table_pitch, stage.zero_slot, threads, line_bits});
      for (int i = done; i < done + width; ++i) {
        // A work-item that runs out of items repeats its first.
        const int own = i < stage.items ? i : done + i % threads;
        device::Item item = device::locate(stage, std::min(own, stage.items - 1));
        if (!slots.empty()) item.slot = static_cast<int>(device::first_slot(code, tile, item) - tile.slots);
        if (copies) item.entry = device::is_folded(code, item) ? 1 : 0;
        program.items.emplace_back(as_seen(stage, item), line_bits);
      }
    }
  }
  if (is_twiddled(pass)) program.rounds.front().flags |= Round::prepares | Round::after_barrier;
  program.rounds.back().flags |= Round::ends;
  return program;
}

}  // namespace anyfft::detail::portable
