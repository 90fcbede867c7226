// The portable SYCL engine, as far as it needs no SYCL. libanyfft_sycl supplies the Device and the Stream.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>

#include "backends/sycl/program.hpp"
#include "core/engine.hpp"
#include "core/problem.hpp"
#include "gpu/run/launches.hpp"
#include "gpu/run/tables.hpp"

namespace anyfft::detail::portable {

// All that the planner is told of a device.
struct Capabilities {
  int compute_units;
  int max_group_size;
  std::size_t local_bytes;
  bool fp64;
  std::size_t max_allocation_bytes = SIZE_MAX;
};

// A device in a context. Its plans keep it alive.
class Device {
 public:
  explicit Device(const Capabilities& capabilities) : capabilities(capabilities) {}
  Device(const Device&) = delete;
  Device& operator=(const Device&) = delete;
  virtual ~Device() = default;

  // Compiles that one kernel, if it has not been yet. Returns the largest work-group that it can have.
  virtual int prepare(precision precision, KernelSize size) = 0;
  // Returns when the copy is on the device.
  virtual std::shared_ptr<const std::byte> upload(std::span<const std::byte> bytes) = 0;

  const Capabilities capabilities;
};

struct LoadedPass {
  anyfft::precision precision;
  KernelSize size;
  int threads, slots;
  int chunked_axis;  // The one of the grid whose count differs between launches, or -1.
  Offsets offsets;
  std::shared_ptr<const std::byte> tables;
};

// One call, which an Executable of this engine gets as resources::stream. Its launches run in order.
class Stream {
 public:
  // Throws, naming the argument, if the kernels cannot reach that memory.
  virtual void check_reachable(const char* name, const void* pointer) const = 0;
  virtual void* lend_scratch(std::size_t bytes) = 0;
  virtual void launch(const LoadedPass& pass, const gpu::Launch& launch) = 0;

 protected:
  Stream() = default;
  Stream(const Stream&) = default;
  Stream& operator=(const Stream&) = default;
  ~Stream() = default;
};

// On any of visible_devices().
std::size_t max_scratch_bytes(const Problem& problem);

std::unique_ptr<Executable> build(const Problem& problem, std::shared_ptr<Device> device,
                                  gpu::HostTransform host_transform);

}  // namespace anyfft::detail::portable
