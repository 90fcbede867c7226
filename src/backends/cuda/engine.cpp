#include "backends/cuda/engine.hpp"

#include <algorithm>
#include <anyfft/error.hpp>
#include <future>
#include <mutex>
#include <span>
#include <vector>

#include "backends/cuda/device.hpp"
#include "backends/cuda/kernel.hpp"
#include "backends/cuda/replays.hpp"
#include "backends/cuda/scratch.hpp"
#include "gpu/plan/schedule.hpp"
#include "gpu/run/launches.hpp"
#include "gpu/run/tables.hpp"

namespace anyfft::detail::cuda {
namespace {

// Lane 0 is the caller's stream. The others branch off it, and rejoin it at the end of the call.
class Lanes {
 public:
  Lanes(Device& device, Stream stream) : device_(device), stream_(stream) {}
  Lanes(const Lanes&) = delete;
  Lanes& operator=(const Lanes&) = delete;
  ~Lanes() {
    for (const SideStream& side : std::span(sides_.data(), count_)) {
      driver().record_event(side.event, side.stream);
      driver().wait_for_event(stream_, side.event, 0);
      device_.give_back(side);
    }
  }

  void add() {
    const SideStream side = sides_.at(count_) = device_.borrow_stream();
    ++count_;
    check(driver().record_event(side.event, stream_), "use the stream");
    check(driver().wait_for_event(side.stream, side.event, 0), "use the stream");
  }

  Stream operator[](int lane) const { return lane == 0 ? stream_ : sides_.at(lane - 1).stream; }

 private:
  Device& device_;
  Stream stream_;
  std::size_t count_ = 0;
  std::array<SideStream, gpu::max_lanes - 1> sides_{};
};

class CudaExecutable final : public Executable {
 public:
  CudaExecutable(const Problem& problem, const options& options, Device& device, const Abilities& abilities,
                 gpu::HostTransform host_transform)
      : problem_(problem),
        device_(device),
        limits_(abilities.limits),
        schedule_(gpu::plan(problem, limits_)),
        own_scratch_(options.external_scratch ? 0 : schedule_.scratch_bytes),
        passes_(schedule_.passes.size()),
        tables_(nullptr, {device.context}) {
    const Scope scope(device.context);
    allocate_tables();
    std::vector<std::future<std::shared_ptr<const Kernel>>> kernels;
    kernels.reserve(passes_.size());
    const bool alone = passes_.size() == 1;
    for (const gpu::Pass& pass : schedule_.passes) {
      kernels.push_back(std::async(alone ? std::launch::deferred : std::launch::async | std::launch::deferred,
                                   [&] { return kernel_for(pass); }));
    }
    problem.precision == precision::f32 ? upload_tables<float>(host_transform)
                                        : upload_tables<double>(host_transform);
    for (std::size_t i = 0; i < passes_.size(); ++i) passes_[i].kernel = kernels[i].get();
    check(driver().synchronize_stream(device.upload_stream), "upload the tables");
    if (own_scratch_ == 0) return;
    scratch_ = abilities.has_memory_pools ? pooled_scratch(device, own_scratch_)
                                          : reserved_scratch(device, own_scratch_);
  }

  CudaExecutable(const CudaExecutable&) = delete;
  CudaExecutable& operator=(const CudaExecutable&) = delete;
  ~CudaExecutable() override {
    tables_.reset();
    const Scope scope(device_.context);
    replays_.clear();
    scratch_.reset();
  }

  void run(const Operands& operands, const resources& resources) const override {
    const Scope scope(device_.context);
    auto* const stream = static_cast<Stream>(resources.stream);
    check_reachable("in", operands.in, stream);
    check_reachable("out", operands.out, stream);
    if (problem_.split && !holds_reals(problem_.kind, false)) check_reachable("in", operands.in_imag, stream);
    if (problem_.split && !holds_reals(problem_.kind, true))
      check_reachable("out", operands.out_imag, stream);
    const bool given = resources.scratch != nullptr && schedule_.scratch_bytes != 0;
    if (given) check_reachable("scratch", resources.scratch, stream);
    const auto use = [&](void* scratch) { enqueue(operands, scratch, stream); };
    given || scratch_ == nullptr ? use(given ? resources.scratch : nullptr)
                                 : scratch_->lend(stream, std::cref(use));
  }

  [[nodiscard]] bool fits() const {
    const Scope scope(device_.context);
    return std::ranges::all_of(passes_, [](const LoadedPass& pass) { return pass.kernel->fits(); });
  }

  [[nodiscard]] std::string recipe() const override { return gpu::describe(schedule_); }
  [[nodiscard]] std::size_t scratch_bytes() const override { return schedule_.scratch_bytes; }
  [[nodiscard]] std::size_t held_bytes() const override { return table_bytes_ + own_scratch_; }

 private:
  struct LoadedPass {
    std::shared_ptr<const Kernel> kernel;
    std::size_t tables = 0, permutation = 0;               // Offsets in tables_.
    mutable std::shared_ptr<const Kernel> for_misaligned;  // Made when it is first needed.
  };

  struct Call final : gpu::Launcher {
    Call(const CudaExecutable& plan, Stream stream) : plan(plan), lanes(plan.device_, stream) {}

    void launch(gpu::Launch& launch) override {
      plan.prepare(launch).launch(launch.groups, launch.arguments, lanes[launch.lane],
                                  plan.device_.overlaps_launches);
    }

    const CudaExecutable& plan;
    Lanes lanes;
  };

  struct Recording final : gpu::Launcher {
    Recording(const CudaExecutable& plan, Graph graph) : plan(plan), graph(graph) {}

    void launch(gpu::Launch& launch) override {
      Node& last = lanes.at(launch.lane);
      last = plan.prepare(launch).add_to(graph, launch.groups, launch.arguments, last);
    }

    const CudaExecutable& plan;
    Graph graph;
    std::array<Node, gpu::max_lanes> lanes{};
  };

  void enqueue(const Operands& operands, void* scratch, Stream stream) const {
    const auto add_nodes = [&](Graph graph) {
      Recording recording(*this, graph);
      gpu::launch_all(problem_, schedule_, limits_.max_groups, operands, scratch, recording);
    };
    const Replays::Pointers pointers{operands.in, operands.in_imag, operands.out, operands.out_imag, scratch};
    if (schedule_.lanes > 1 && replays_.launch(pointers, stream, std::cref(add_nodes))) return;
    Call call(*this, stream);
    for (int lane = 1; lane < schedule_.lanes; ++lane) call.lanes.add();
    gpu::launch_all(problem_, schedule_, limits_.max_groups, operands, scratch, call);
  }

  [[nodiscard]] std::shared_ptr<const Kernel> kernel_for(const gpu::Pass& pass) const {
    return Kernel::get(device_, pass, static_cast<int>(problem_.real_bytes()));
  }

  // Fills in the tables, and picks the kernel.
  [[nodiscard]] const Kernel& prepare(gpu::Launch& launch) const {
    const gpu::Pass& pass = schedule_.passes[launch.pass];
    const LoadedPass& loaded = passes_[launch.pass];
    launch.arguments.tables = tables_.get() + loaded.tables;
    launch.arguments.permutation = reinterpret_cast<const int*>(tables_.get() + loaded.permutation);
    if (!gpu::is_misaligned(pass.shape, launch, problem_.real_bytes())) return *loaded.kernel;
    const std::lock_guard lock(mutex_);
    if (loaded.for_misaligned == nullptr) loaded.for_misaligned = kernel_for(gpu::as_split(pass));
    return *loaded.for_misaligned;
  }

  void allocate_tables() {
    constexpr std::size_t alignment = 128;
    for (std::size_t i = 0; i < passes_.size(); ++i) {
      const gpu::Pass& pass = schedule_.passes[i];
      passes_[i].tables = table_bytes_;
      passes_[i].permutation = table_bytes_ += pass.table_entries * 2 * problem_.real_bytes();
      if (pass.tiling.method == gpu::Method::rader) table_bytes_ += pass.task.axis.length * sizeof(int);
      table_bytes_ += alignment - table_bytes_ % alignment;
    }
    tables_ = device_.allocate(table_bytes_, "tables");
  }

  // The driver has taken its copy of pageable memory by the time that upload() returns.
  template <class Real>
  void upload_tables(gpu::HostTransform host_transform) const {
    const auto upload = [&](std::size_t offset, const auto& values) {
      if (values.empty()) return;
      check(driver().upload(tables_.get() + offset, values.data(), values.size() * sizeof values[0],
                            device_.upload_stream),
            "upload the tables");
    };
    for (std::size_t i = 0; i < passes_.size(); ++i) {
      const gpu::Pass& pass = schedule_.passes[i];
      std::vector<std::complex<Real>> values(pass.table_entries);
      gpu::fill_tables(pass, host_transform, values.data());
      upload(passes_[i].tables, values);
      upload(passes_[i].permutation, gpu::permutation(pass));
    }
  }

  // A kernel that met a host pointer would take the whole context down. Memory that a graph will allocate
  // is unknown to the driver while the graph is being captured.
  void check_reachable(const char* name, const void* pointer, Stream stream) const {
    void* on_device = nullptr;
    int capturing = 0;
    if (device_.reads_pageable_memory ||
        driver().pointer_attribute(static_cast<void*>(&on_device), PointerAttribute::device_pointer,
                                   pointer) == 0) {
      return;
    }
    check(driver().is_capturing(stream, &capturing), "use the stream");
    if (capturing == 0)
      throw error(errc::invalid_argument, name, "does not point to memory that the GPU can reach");
  }

  Problem problem_;
  Device& device_;
  gpu::Limits limits_;
  gpu::Schedule schedule_;
  std::size_t own_scratch_, table_bytes_ = 0;
  std::vector<LoadedPass> passes_;
  Memory tables_;
  std::unique_ptr<Scratch> scratch_;  // Null if the plan has none of its own.
  mutable std::mutex mutex_;
  mutable Replays replays_;
};

}  // namespace

int resolve_device(int device) {
  const int count = driver().devices;
  if (device < 0 && driver().current_device(&device) != 0) device = 0;
  if (device >= count) {
    throw error(
        errc::unavailable, "device",
        "is " + std::to_string(device) + ", but the number of CUDA devices is " + std::to_string(count));
  }
  return device;
}

std::size_t max_scratch_bytes(const Problem& problem) {
  std::vector<gpu::Limits> devices = visible_limits();
  if (devices.empty()) devices.emplace_back();
  std::size_t bytes = 0;
  for (gpu::Limits& each : devices) {
    // Those that build() may try.
    for (; each.max_cluster >= 1; each.max_cluster /= 2)
      bytes = std::max(bytes, gpu::plan(problem, each).scratch_bytes);
  }
  return bytes;
}

std::unique_ptr<Executable> build(const Problem& problem, const options& options,
                                  gpu::HostTransform host_transform, Abilities abilities) {
  if (!compiler().has_clusters()) abilities.limits.max_cluster = 1;
  for (;; abilities.limits.max_cluster /= 2) {
    auto executable = std::make_unique<CudaExecutable>(problem, options, Device::get(options.device),
                                                       abilities, host_transform);
    if (executable->fits()) return executable;
  }
}

std::unique_ptr<Executable> build(const Problem& problem, const options& options,
                                  gpu::HostTransform host_transform) {
  const Device& device = Device::get(options.device);
  return build(problem, options, host_transform, {device.limits, device.has_memory_pools});
}

}  // namespace anyfft::detail::cuda
