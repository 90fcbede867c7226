// The CPUs that workers run on.
#pragma once

#include <atomic>
#include <mutex>
#include <optional>

#include "os/cpus.hpp"
#include "os/fork.hpp"

namespace anyfft::detail::cpu {

class Placement {
 public:
  void set(const os::CpuSet& cpus) {
    const std::lock_guard lock(os::fork_safe_mutex());
    if (cpus == cpus_ && generation_ == os::fork_generation()) return;
    cpus_ = cpus;
    generation_ = os::fork_generation();
    ++version_;
  }

  // Changes when they do.
  [[nodiscard]] unsigned version() const { return version_.load(std::memory_order_relaxed); }

  // A forked child may have been given other CPUs, so what its parent set does not count.
  [[nodiscard]] std::optional<os::CpuSet> cpus() const {
    const std::lock_guard lock(os::fork_safe_mutex());
    if (version() == 0 || generation_ != os::fork_generation()) return std::nullopt;
    return cpus_;
  }

 private:
  os::CpuSet cpus_;
  unsigned generation_ = 0;
  std::atomic<unsigned> version_{0};
};

}  // namespace anyfft::detail::cpu
