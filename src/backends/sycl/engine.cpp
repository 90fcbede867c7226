#include "backends/sycl/engine.hpp"

#include <algorithm>
#include <anyfft/error.hpp>
#include <climits>
#include <string>
#include <vector>

#include "backends/sycl/rounds.hpp"
#include "backends/sycl/runtime.hpp"
#include "core/factors.hpp"
#include "gpu/plan/schedule.hpp"

namespace anyfft::detail::portable {
namespace {

gpu::Limits limits_of(const Capabilities& device, precision precision) {
  constexpr std::size_t most_local_bytes = 224 << 10;  // So that a PackedItem's fields fit 16 bits.
  const auto local_bytes = static_cast<int>(std::min(device.local_bytes, most_local_bytes));
  const int threads = precision == precision::f32 ? resident_threads<float> : resident_threads<double>;
  return {.multiprocessors = device.compute_units,
          .max_threads = std::clamp(device.max_group_size, gpu::warp_threads, threads),
          .shared_bytes = local_bytes,
          .resident_threads = threads,
          .resident_shared_bytes = local_bytes + gpu::reserved_shared_bytes,
          .l2_bytes = 0,  // A chunk that stays in the cache takes less time than a submission.
          .scratch_bytes = static_cast<std::int64_t>(
              std::min<std::size_t>(gpu::Limits{}.scratch_bytes, device.max_allocation_bytes)),
          .specialised = false};
}

// All of a plan's tables, to be uploaded as one.
class Image {
 public:
  std::size_t reserve(std::size_t bytes) {
    constexpr std::int64_t alignment = 128;
    const std::size_t at = round_up(std::ssize(bytes_), alignment);
    bytes_.resize(at + bytes);
    return at;
  }

  template <class T>
  std::size_t add(const std::vector<T>& values) {
    const std::size_t at = reserve(values.size() * sizeof(T));
    std::ranges::copy(std::as_bytes(std::span(values)), bytes_.data() + at);
    return at;
  }

  template <class Real>
  std::size_t add_tables(const gpu::Pass& pass, gpu::HostTransform host_transform) {
    const std::size_t at = reserve(pass.table_entries * sizeof(std::complex<Real>));
    gpu::fill_tables(pass, host_transform, reinterpret_cast<std::complex<Real>*>(bytes_.data() + at));
    return at;
  }

  [[nodiscard]] std::span<const std::byte> bytes() const { return bytes_; }

 private:
  std::vector<std::byte> bytes_;
};

template <class Action>
struct LauncherOf final : gpu::Launcher {
  explicit LauncherOf(const Action& action) : action(action) {}
  void launch(gpu::Launch& launch) override { action(launch); }
  Action action;
};

class SyclExecutable final : public Executable {
 public:
  SyclExecutable(const Problem& problem, std::shared_ptr<Device> device, gpu::HostTransform host_transform)
      : problem_(problem),
        device_(std::move(device)),
        schedule_(gpu::plan(problem, limits_of(device_->capabilities, problem.precision))) {
    const bool single = problem.precision == precision::f32;
    Image image;
    std::vector<std::size_t> starts;
    for (const gpu::Pass& pass : schedule_.passes) {
      const KernelSize size = kernel_size(pass.shape);
      const int threads = std::min({pass.shape.threads, device_->capabilities.max_group_size,
                                    device_->prepare(problem.precision, size)});
      const Program program = spell_out(pass, threads, single ? copied_items<float> : copied_items<double>);
      const std::size_t start = starts.emplace_back(single ? image.add_tables<float>(pass, host_transform)
                                                           : image.add_tables<double>(pass, host_transform));
      const auto add = [&](const auto& values) { return static_cast<long long>(image.add(values) - start); };
      const Offsets offsets{add(std::vector{program.outline}), add(program.rounds), add(program.items),
                            add(gpu::grid_axes(pass))};
      const auto chunked = std::ranges::find_if(pass.grid, &gpu::Dimension::chunked);
      const int chunked_axis =
          chunked == pass.grid.end() ? -1 : static_cast<int>(chunked - pass.grid.begin());
      const int slots = pass.shared_bytes / (2 * static_cast<int>(problem.real_bytes()));
      passes_.push_back({problem.precision, size, threads, slots, chunked_axis, offsets, nullptr});
      max_groups_ = std::min(max_groups_, INT_MAX / threads);  // DPC++ keeps a global id in an int.
    }
    table_bytes_ = image.bytes().size();
    const std::shared_ptr<const std::byte> tables = device_->upload(image.bytes());
    for (std::size_t i = 0; i < passes_.size(); ++i) passes_[i].tables = {tables, tables.get() + starts[i]};
  }

  void run(const Operands& operands, const resources& resources) const override {
    auto* const stream = static_cast<Stream*>(resources.stream);
    check_reachable(*stream, operands, resources.scratch);
    void* const scratch = resources.scratch != nullptr || schedule_.scratch_bytes == 0
                              ? resources.scratch
                              : stream->lend_scratch(schedule_.scratch_bytes);
    LauncherOf launcher([&](const gpu::Launch& launch) { stream->launch(passes_[launch.pass], launch); });
    gpu::launch_all(problem_, schedule_, max_groups_, operands, scratch, launcher);
  }

  [[nodiscard]] std::string recipe() const override { return gpu::describe(schedule_); }
  [[nodiscard]] std::size_t scratch_bytes() const override { return schedule_.scratch_bytes; }
  [[nodiscard]] std::size_t held_bytes() const override { return table_bytes_; }

 private:
  void check_reachable(const Stream& stream, const Operands& operands, const void* scratch) const {
    if (!problem_.in_place) stream.check_reachable("in", operands.in);
    stream.check_reachable("out", operands.out);
    if (problem_.split && !holds_reals(problem_.kind, false)) stream.check_reachable("in", operands.in_imag);
    if (problem_.split && !holds_reals(problem_.kind, true)) stream.check_reachable("out", operands.out_imag);
    if (schedule_.scratch_bytes != 0) stream.check_reachable("scratch", scratch);
  }

  Problem problem_;
  std::shared_ptr<Device> device_;
  gpu::Schedule schedule_;
  std::vector<LoadedPass> passes_;
  std::size_t table_bytes_ = 0;
  int max_groups_ = INT_MAX;
};

}  // namespace

std::size_t max_scratch_bytes(const Problem& problem) {
  std::size_t bytes = 0;
  for (const Capabilities& each : visible_devices())
    bytes = std::max(bytes, gpu::plan(problem, limits_of(each, problem.precision)).scratch_bytes);
  return bytes;
}

std::unique_ptr<Executable> build(const Problem& problem, std::shared_ptr<Device> device,
                                  gpu::HostTransform host_transform) {
  if (problem.precision == precision::f64 && !device->capabilities.fp64) {
    throw error(
        errc::unsupported, "precision",
        "is f64, but the device has no double-precision arithmetic. Use f32 (precision::SINGLE), or a "
        "CPU queue");
  }
  return std::make_unique<SyclExecutable>(problem, std::move(device), host_transform);
}

}  // namespace anyfft::detail::portable
