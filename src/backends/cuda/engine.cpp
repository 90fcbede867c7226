#include "backends/cuda/engine.hpp"

#include <algorithm>
#include <anyfft/error.hpp>
#include <span>
#include <vector>

#include "backends/cuda/device.hpp"
#include "backends/cuda/kernel.hpp"
#include "backends/cuda/replays.hpp"
#include "backends/cuda/scratch.hpp"
#include "gpu/run/program.hpp"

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
      : device_(device),
        abilities_(abilities),
        program_(
            problem, abilities.limits, device,
            [&device, real_bytes = static_cast<int>(problem.real_bytes())](const gpu::Pass& pass) {
              return gpu::cached_kernel(device, kernel_source(pass, real_bytes), pass);
            },
            host_transform),
        own_scratch_(options.external_scratch ? 0 : program_.schedule().scratch_bytes) {
    if (own_scratch_ == 0) return;
    const Scope scope(device.context);
    scratch_ = abilities.has_memory_pools ? pooled_scratch(device, own_scratch_)
                                          : reserved_scratch(device, own_scratch_);
  }

  CudaExecutable(const CudaExecutable&) = delete;
  CudaExecutable& operator=(const CudaExecutable&) = delete;
  ~CudaExecutable() override {
    program_.free_tables();  // Which waits for the calls in flight.
    const Scope scope(device_.context);
    replays_.clear();
    scratch_.reset();
  }

  void run(const Operands& operands, const resources& resources) const override {
    const Scope scope(device_.context);
    auto* const stream = static_cast<Stream>(resources.stream);
    program_.for_each_pointer(operands, resources.scratch, [&](const char* name, const void* each) {
      check_reachable(name, each, stream);
    });
    const bool given = resources.scratch != nullptr && scratch_bytes() != 0;
    const auto use = [&](void* scratch) { enqueue(operands, scratch, stream); };
    given || scratch_ == nullptr ? use(given ? resources.scratch : nullptr)
                                 : scratch_->lend(stream, std::cref(use));
  }

  [[nodiscard]] bool fits() const {
    const Scope scope(device_.context);
    for (std::size_t pass = 0; pass < program_.schedule().passes.size(); ++pass) {
      if (!own(program_.kernel(pass)).fits()) return false;
    }
    return true;
  }

  [[nodiscard]] std::string recipe() const override { return gpu::describe(program_.schedule()); }
  [[nodiscard]] std::size_t scratch_bytes() const override { return program_.schedule().scratch_bytes; }
  [[nodiscard]] std::size_t held_bytes() const override { return program_.table_bytes() + own_scratch_; }
  [[nodiscard]] std::shared_ptr<void> allocate(std::size_t bytes) const override {
    return device_.allocate(bytes, "a prepared filter");
  }

 private:
  static const Kernel& own(const gpu::Kernel& kernel) { return static_cast<const Kernel&>(kernel); }

  void enqueue(const Operands& operands, void* scratch, Stream stream) const {
    const std::int64_t max_groups = abilities_.limits.max_groups;
    const auto add_nodes = [&](Graph graph) {
      std::array<Node, gpu::max_lanes> lanes{};
      program_.for_each_launch(operands, scratch, max_groups,
                               [&](const gpu::Kernel& kernel, gpu::Launch& launch) {
                                 Node& last = lanes.at(launch.lane);
                                 last = own(kernel).add_to(graph, launch.groups, launch.arguments, last);
                               });
    };
    const int lane_count = program_.schedule().lanes;
    const Replays::Pointers pointers{operands.in,     operands.in_imag,   operands.out, operands.out_imag,
                                     operands.filter, operands.user_data, scratch};
    if (lane_count > 1 && replays_.launch(pointers, stream, std::cref(add_nodes))) return;
    Lanes lanes(device_, stream);
    for (int lane = 1; lane < lane_count; ++lane) lanes.add();
    program_.for_each_launch(operands, scratch, max_groups,
                             [&](const gpu::Kernel& kernel, gpu::Launch& launch) {
                               own(kernel).launch(launch.groups, launch.arguments, lanes[launch.lane],
                                                  abilities_.overlaps_launches);
                             });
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

  Device& device_;
  Abilities abilities_;
  gpu::Program program_;
  std::size_t own_scratch_;
  std::unique_ptr<Scratch> scratch_;  // Null if the plan has none of its own.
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
  return build(problem, options, host_transform,
               {device.limits, device.has_memory_pools, device.overlaps_launches});
}

}  // namespace anyfft::detail::cuda
