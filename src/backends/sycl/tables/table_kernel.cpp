#include "backends/sycl/tables/table_kernel.hpp"

#include <algorithm>
#include <span>
#include <vector>

#include "backends/sycl/tables/rounds.hpp"
#include "core/factors.hpp"

namespace anyfft::detail::portable {

std::shared_ptr<const gpu::Kernel> table_kernel(Device& device, const gpu::Pass& pass, precision precision) {
  const bool single = precision == precision::f32;
  const auto kernel = std::make_shared<TableKernel>();
  kernel->precision = precision;
  kernel->size = kernel_size(pass.shape);
  kernel->sub_group = table_sub_group(device.capabilities.core, kernel->size);
  kernel->threads = std::min(
      {pass.shape.threads, device.capabilities.max_group_size, device.prepare(precision, kernel->size)});
  kernel->slots = pass.shared_bytes / (single ? 8 : 16);
  const auto chunked = std::ranges::find_if(pass.grid, &gpu::Dimension::chunked);
  if (chunked != pass.grid.end()) kernel->chunked_axis = static_cast<int>(chunked - pass.grid.begin());

  std::vector<std::byte> image;
  const auto add = [&](const auto& values) -> long long {
    constexpr std::int64_t alignment = 128;
    const std::span bytes = std::as_bytes(std::span(values));
    const std::int64_t start = round_up(std::ssize(image), alignment);
    image.resize(start);
    image.insert(image.end(), bytes.begin(), bytes.end());
    return start;
  };
  const Program program =
      spell_out(pass, kernel->threads, single ? copied_items<float> : copied_items<double>);
  kernel->offsets = {add(std::vector{program.outline}), add(program.rounds), add(program.items),
                     add(gpu::grid_axes(pass))};
  kernel->program = device.allocate(image.size(), "tables");
  device.upload(kernel->program.get(), image);
  return kernel;
}

}  // namespace anyfft::detail::portable
