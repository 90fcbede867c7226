#include "gpu/run/launches.hpp"

#include <algorithm>

#include "core/factors.hpp"

namespace anyfft::detail::gpu {
namespace {

struct Pointers {
  char *real, *imag;
  std::int64_t start;  // How many reals they are into their buffer.
};

// Returns the number of groups.
std::int64_t fill_grid(const Pass& pass, std::int64_t chunk, std::int64_t this_chunk,
                       Arguments<>& arguments) {
  std::int64_t groups = 1;
  for (std::size_t i = 0; i < pass.grid.size(); ++i) {
    const Dimension& axis = pass.grid[i];
    const std::int64_t length = axis.chunked ? axis.length / chunk * this_chunk : axis.length;
    const std::int64_t lines = i == 0 ? pass.shape.lines : 1;
    if (i == 0) arguments.lines = length;
    arguments.axes[i] = {ceil_div(length, lines), axis.in_stride * lines,     axis.out_stride * lines,
                         axis.origin * lines,     axis.filter_stride * lines, axis.block * lines};
    groups *= arguments.axes[i].count;
  }
  return groups;
}

}  // namespace

void launch_all(const Problem& problem, const Schedule& schedule, std::int64_t max_groups,
                const Operands& operands, void* scratch, Launcher& launcher) {
  const auto real_bytes = static_cast<std::int64_t>(problem.real_bytes());
  const auto within = [&](const Side& side, const void* real, const void* imag, std::int64_t chunk_start) {
    const std::int64_t bytes = stored_bytes(side.type, static_cast<int>(real_bytes));
    const std::int64_t start = chunk_start + side.offset;
    char* const first = static_cast<char*>(const_cast<void*>(real)) + start * bytes;
    return Pointers{first,
                    problem.split && imag != nullptr
                        ? static_cast<char*>(const_cast<void*>(imag)) + start * bytes
                        : first + bytes,
                    start};
  };
  char* const aligned =
      static_cast<char*>(scratch) + -reinterpret_cast<std::uintptr_t>(scratch) % scratch_alignment_bytes;
  const std::int64_t pieces = ceil_div(schedule.chunked.length, schedule.chunk);
  const std::int64_t chunks = pieces * element_count(schedule.outer);

  Launch launch;  // NOLINT(cppcoreguidelines-pro-type-member-init): most of its 2 KB is never read.
  launch.arguments.user_data = operands.user_data;
  for (std::int64_t index = 0; index < chunks; ++index) {
    const std::int64_t start = index % pieces * schedule.chunk;
    std::int64_t in_offset = start * schedule.chunked.in_stride,
                 out_offset = start * schedule.chunked.out_stride;
    // The outer axes are the batch's first, and the chunked one comes next.
    std::int64_t filter_offset = start == 0 ? 0 : start * problem.filter_stride(schedule.outer.size());
    std::int64_t rest = index / pieces;
    for (std::size_t i = schedule.outer.size(); i-- > 0; rest /= schedule.outer[i].length) {
      const Axis& axis = schedule.outer[i];
      in_offset += rest % axis.length * axis.in_stride;
      out_offset += rest % axis.length * axis.out_stride;
      filter_offset += rest % axis.length * problem.filter_stride(i);
    }
    launch.arguments.filter = static_cast<const char*>(operands.filter) + filter_offset * real_bytes;
    launch.lane = static_cast<int>(index % schedule.lanes);
    const auto pointers = [&](const Side& side) {
      if (side.buffer == Buffer::in) return within(side, operands.in, operands.in_imag, in_offset);
      if (side.buffer == Buffer::out) return within(side, operands.out, operands.out_imag, out_offset);
      return within(side, aligned, nullptr, launch.lane * schedule.lane_scratch);
    };

    for (launch.pass = 0; launch.pass < schedule.passes.size(); ++launch.pass) {
      const Pass& pass = schedule.passes[launch.pass];
      Arguments<>& arguments = launch.arguments;
      const Pointers from = pointers(pass.task.in), to = pointers(pass.task.out);
      arguments.in = from.real;
      arguments.in_imag = from.imag;
      arguments.out = to.real;
      arguments.out_imag = to.imag;
      arguments.in_start = from.start;
      arguments.out_start = to.start;
      arguments.in_imag_factor = scalar(pass.task.in.imag_factor);
      arguments.out_real_factor = scalar(pass.task.out.real_factor);
      arguments.out_imag_factor = scalar(pass.task.out.imag_factor);

      const std::int64_t groups = fill_grid(
          pass, schedule.chunk, std::min(schedule.chunk, schedule.chunked.length - start), arguments);
      const std::int64_t most = std::max<std::int64_t>(1, max_groups / pass.shape.cluster);
      for (arguments.first_group = 0; arguments.first_group < groups; arguments.first_group += most) {
        launch.groups = static_cast<unsigned>(std::min<std::int64_t>(most, groups - arguments.first_group));
        launcher.launch(launch);
      }
    }
  }
}

std::vector<GridAxis> grid_axes(const Pass& pass) {
  Arguments<> arguments{};
  fill_grid(pass, 1, 1, arguments);
  return {arguments.axes, arguments.axes + pass.grid.size()};
}

bool is_misaligned(const Shape& shape, const Launch& launch, std::size_t real_bytes) {
  const auto off = [&](const Layout& layout, const void* pointer) {
    return layout.format == Format::interleaved &&
           (reinterpret_cast<std::uintptr_t>(pointer) &
            stored_bytes(layout.type, static_cast<int>(real_bytes))) != 0;
  };
  return off(shape.in, launch.arguments.in) || off(shape.out, launch.arguments.out);
}

Pass as_split(Pass pass) {
  for (Layout* layout : {&pass.shape.in, &pass.shape.out}) {
    if (layout->format == Format::interleaved) layout->format = Format::split;
  }
  return pass;
}

}  // namespace anyfft::detail::gpu
