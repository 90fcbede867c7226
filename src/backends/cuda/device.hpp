// What all the plans on one GPU share.
#pragma once

#include <cstddef>
#include <memory>
#include <mutex>
#include <set>
#include <vector>

#include "backends/cuda/driver.hpp"
#include "gpu/plan/limits.hpp"
#include "gpu/run/device.hpp"

namespace anyfft::detail::cuda {

// A stream of the engine's own, and an event to pass work to and from it.
struct SideStream {
  Stream stream = nullptr;
  Event event = nullptr;
};

using Memory = std::shared_ptr<std::byte>;

class Device final : public gpu::Device {
 public:
  // Made on first use and never destroyed. The ordinal must exist.
  static Device& get(int ordinal);

  explicit Device(int ordinal);

  // Freeing the memory waits for the work that may be using it, which is what lets a plan go at any time.
  [[nodiscard]] Memory allocate(std::size_t bytes, const char* purpose) const override;
  void upload(std::byte* to, std::span<const std::byte> bytes) const override;
  [[nodiscard]] bool aligns_pairs() const override { return true; }
  [[nodiscard]] std::string compiler_identity() const override;
  [[nodiscard]] std::string compile(const std::string& source, const gpu::Headers& headers) const override;
  [[nodiscard]] std::shared_ptr<const gpu::Kernel> load(const std::string& binary,
                                                        const gpu::Pass& pass) const override;

  // Stream-ordered memory that stays with the engine after it is freed. A release gives back all but the most
  // that some plan still keeps.
  [[nodiscard]] Pool scratch_pool();
  void keep_scratch(std::size_t bytes);
  void release_scratch(std::size_t bytes);

  // Nobody else uses the stream until it is given back, which may be while it still has work.
  [[nodiscard]] SideStream borrow_stream();
  void give_back(SideStream side);

  const int architecture;  // 90 for compute capability 9.0.
  const gpu::Limits limits;
  const bool reads_pageable_memory;
  const bool has_memory_pools;
  const bool overlaps_launches;  // A kernel can start before the one ahead of it has ended.
  Context context = nullptr;     // The primary one, which the CUDA runtime and SYCL use too.
  Stream upload_stream = nullptr;

 private:
  int ordinal_;
  std::mutex mutex_;
  Pool pool_ = nullptr;
  std::multiset<std::size_t> kept_{0};
  std::vector<SideStream> idle_;
};

// Of each GPU that the engine supports; none if the driver is missing or broken.
std::vector<gpu::Limits> visible_limits();

// Makes a device's context current, and lets this thread allocate and load code even while some stream is
// being captured.
class Scope {
 public:
  explicit Scope(Context context);
  Scope(const Scope&) = delete;
  Scope& operator=(const Scope&) = delete;
  ~Scope();

 private:
  // Pushing fails only when the driver has shut down, and then so does every call in the scope.
  bool pushed_;
  CaptureMode mode_ = CaptureMode::relaxed;
};

}  // namespace anyfft::detail::cuda
