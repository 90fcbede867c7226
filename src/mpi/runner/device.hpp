// What a distributed transform needs of the place where a rank's data lives: the host, a CUDA GPU or a SYCL
// device. libanyfft_sycl implements it too, so it knows no MPI.
#pragma once

#include <anyfft/plan.hpp>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>

#include "mpi/copy_shape.hpp"

namespace anyfft::detail::distributed {

// Work is done in the order given, and may still be running when a call returns.
class Device {
 public:
  using Memory = std::shared_ptr<std::byte>;

  struct LocalPlan {
    std::size_t scratch_bytes;
    std::function<void(const void* in, void* out, void* scratch)> run;
  };

  // Whether MPI can be given the device's memory. For a GPU that is a guess.
  enum class Reach : std::uint8_t { certain, likely, unlikely };

  Device() = default;
  Device(const Device&) = delete;
  Device& operator=(const Device&) = delete;
  virtual ~Device() = default;

  // How much it should transform at a time.
  [[nodiscard]] virtual std::int64_t chunk_bytes() const = 0;
  [[nodiscard]] virtual Reach reach_of_mpi() const = 0;
  // Whether its memory is the host's, so that ranks can share it and the runner can compute on it.
  [[nodiscard]] virtual bool is_host() const { return false; }

  virtual LocalPlan make_plan(const problem& problem) = 0;
  // The memory may outlive the device.
  virtual Memory allocate_scratch(std::size_t bytes) = 0;
  virtual Memory allocate_host_buffers(std::size_t bytes) = 0;

  // Around each execution.
  virtual void begin(void* /*stream*/) {}
  virtual void end() noexcept {}

  // Either side may be a host buffer.
  virtual void copy(const CopyShape& shape, const std::byte* from, std::byte* to) = 0;
  virtual bool is_idle() = 0;
};

// A chunk that takes a GPU several times as long as launching it and waiting for it.
inline constexpr std::int64_t gpu_chunk_bytes = std::int64_t{16} << 20;

// `cpu_sharers` ranks, this one included, have this process's CPUs.
std::shared_ptr<Device> make_device(const options& options, int cpu_sharers);
std::shared_ptr<Device> make_host_device(int wanted_threads, int cpu_sharers);
std::shared_ptr<Device> make_cuda_device(int ordinal);

// Nothing if the variable is unset or empty. Throws unless it is otherwise 0 or 1.
std::optional<bool> switch_in_environment(const char* variable);

// Whether messages must go through the host. ANYFFT_MPI_GPU_AWARE overrides the device's guess.
bool needs_host_buffers(const Device& device);

}  // namespace anyfft::detail::distributed
