#include "gpu/run/program.hpp"

#include <future>
#include <span>
#include <utility>

namespace anyfft::detail::gpu {

Program::Program(const Problem& problem, const Limits& limits, const Device& device, KernelFor kernel_for,
                 HostTransform host_transform)
    : problem_(problem),
      schedule_(plan(problem, limits)),
      aligns_pairs_(device.aligns_pairs()),
      kernel_for_(std::move(kernel_for)),
      passes_(schedule_.passes.size()) {
  allocate_tables(device);
  const bool side_by_side = limits.specialised && passes_.size() > 1;
  const auto policy = side_by_side ? std::launch::async | std::launch::deferred : std::launch::deferred;
  std::vector<std::future<std::shared_ptr<const Kernel>>> kernels;
  kernels.reserve(passes_.size());
  for (const Pass& pass : schedule_.passes)
    kernels.push_back(std::async(policy, [&] { return kernel_for_(pass); }));
  problem.precision == precision::f32 ? upload_tables<float>(device, host_transform)
                                      : upload_tables<double>(device, host_transform);
  for (std::size_t i = 0; i < passes_.size(); ++i) passes_[i].kernel = kernels[i].get();
}

void Program::allocate_tables(const Device& device) {
  constexpr std::size_t alignment = 128;
  for (std::size_t i = 0; i < passes_.size(); ++i) {
    const Pass& pass = schedule_.passes[i];
    passes_[i].tables = table_bytes_;
    passes_[i].permutation = table_bytes_ += pass.table_entries * 2 * problem_.real_bytes();
    if (pass.tiling.method == Method::rader) table_bytes_ += pass.task.axis.length * sizeof(int);
    table_bytes_ += alignment - table_bytes_ % alignment;
  }
  tables_ = device.allocate(table_bytes_, "tables");
}

template <class Real>
void Program::upload_tables(const Device& device, HostTransform host_transform) const {
  const auto upload = [&](std::size_t offset, const auto& values) {
    if (!values.empty()) device.upload(tables_.get() + offset, std::as_bytes(std::span(values)));
  };
  for (std::size_t i = 0; i < passes_.size(); ++i) {
    const Pass& pass = schedule_.passes[i];
    std::vector<std::complex<Real>> values(pass.table_entries);
    fill_tables(pass, host_transform, values.data());
    upload(passes_[i].tables, values);
    upload(passes_[i].permutation, permutation(pass));
  }
}

const Kernel& Program::prepare(Launch& launch) const {
  const Pass& pass = schedule_.passes[launch.pass];
  const LoadedPass& loaded = passes_[launch.pass];
  launch.arguments.tables = tables_.get() + loaded.tables;
  launch.arguments.permutation = reinterpret_cast<const int*>(tables_.get() + loaded.permutation);
  if (!aligns_pairs_ || !is_misaligned(pass.shape, launch, problem_.real_bytes())) return *loaded.kernel;
  const std::lock_guard lock(mutex_);
  if (loaded.for_misaligned == nullptr) loaded.for_misaligned = kernel_for_(as_split(pass));
  return *loaded.for_misaligned;
}

}  // namespace anyfft::detail::gpu
