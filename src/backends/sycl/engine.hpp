// The portable SYCL engine, as far as it needs no SYCL. libanyfft_sycl supplies the Device and the Stream.
#pragma once

#include <anyfft/export.hpp>
#include <cstddef>
#include <memory>
#include <span>

#include "backends/sycl/program.hpp"
#include "core/engine.hpp"
#include "core/problem.hpp"
#include "gpu/run/launches.hpp"

namespace anyfft::detail::portable {

// The least that SYCL allows a device with local memory.
inline constexpr std::size_t least_local_bytes = 32 << 10;

// All that the planner is told of a device.
struct Capabilities {
  int compute_units;
  int max_group_size;
  std::size_t local_bytes;
  bool fp64;

  bool operator==(const Capabilities&) const = default;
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

// What resources::stream points to, for the length of one call. Its launches run in order.
class Stream {
 public:
  virtual void* lend_scratch(std::size_t bytes) = 0;
  virtual void launch(const LoadedPass& pass, const gpu::Launch& launch) = 0;

 protected:
  Stream() = default;
  Stream(const Stream&) = default;
  Stream& operator=(const Stream&) = default;
  ~Stream() = default;
};

// Returns the options::device that stands for it for as long as it lives.
ANYFFT_API int attach(const std::shared_ptr<Device>& device);

// Makes max_scratch_bytes() allow for such a device.
ANYFFT_API void announce(const Capabilities& capabilities);

std::size_t max_scratch_bytes(const Problem& problem);

std::unique_ptr<Executable> build(const Problem& problem, const options& options);

}  // namespace anyfft::detail::portable
