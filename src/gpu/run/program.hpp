// A problem made ready on a device: its schedule, with the kernels loaded and the tables uploaded.
#pragma once

#include <functional>
#include <memory>
#include <mutex>
#include <vector>

#include "gpu/plan/schedule.hpp"
#include "gpu/run/device.hpp"
#include "gpu/run/launches.hpp"
#include "gpu/run/tables.hpp"

namespace anyfft::detail::gpu {

// Its const members are thread-safe.
class Program {
 public:
  using KernelFor = std::function<std::shared_ptr<const Kernel>(const Pass&)>;

  // Calls `kernel_for` on several threads at once, and later too if the device aligns pairs.
  Program(const Problem& problem, const Limits& limits, const Device& device, KernelFor kernel_for,
          HostTransform host_transform);

  // Calls start(kernel, launch) for each launch of one call, in the order of launch_all().
  template <class Start>
  void for_each_launch(const Operands& operands, void* scratch, std::int64_t max_groups,
                       const Start& start) const {
    struct Starter final : Launcher {
      Starter(const Program& program, const Start& start) : program(program), start(start) {}
      void launch(Launch& launch) override { start(program.prepare(launch), launch); }

      const Program& program;
      const Start& start;
    } starter(*this, start);
    launch_all(problem_, schedule_, max_groups, operands, scratch, starter);
  }

  // Calls check(name, pointer) for each pointer that the kernels would be given, but for null scratch.
  template <class Check>
  void for_each_pointer(const Operands& operands, const void* scratch, const Check& check) const {
    check("in", operands.in);
    if (!problem_.in_place) check("out", operands.out);
    if (problem_.split && !holds_reals(problem_.kind, false)) check("in", operands.in_imag);
    if (problem_.split && !holds_reals(problem_.kind, true)) check("out", operands.out_imag);
    if (operands.filter != nullptr) check("memory", operands.filter);
    if (scratch != nullptr && schedule_.scratch_bytes != 0) check("scratch", scratch);
  }

  [[nodiscard]] const Schedule& schedule() const { return schedule_; }
  [[nodiscard]] const Kernel& kernel(std::size_t pass) const { return *passes_[pass].kernel; }
  [[nodiscard]] std::size_t table_bytes() const { return table_bytes_; }
  // Nothing may be launched afterwards.
  void free_tables() { tables_.reset(); }

 private:
  struct LoadedPass {
    std::shared_ptr<const Kernel> kernel;
    std::size_t tables = 0, permutation = 0;               // Offsets in tables_.
    mutable std::shared_ptr<const Kernel> for_misaligned;  // Made when it is first needed.
  };

  void allocate_tables(const Device& device);
  template <class Real>
  void upload_tables(const Device& device, HostTransform host_transform) const;
  // Fills in the tables, and picks the kernel.
  [[nodiscard]] const Kernel& prepare(Launch& launch) const;

  Problem problem_;
  Schedule schedule_;
  bool aligns_pairs_;
  KernelFor kernel_for_;
  std::vector<LoadedPass> passes_;
  std::size_t table_bytes_ = 0;
  std::shared_ptr<std::byte> tables_;
  mutable std::mutex mutex_;
};

}  // namespace anyfft::detail::gpu
