// What the GPU engine asks of a back end: memory, a compiler and a loader. Launching is the back end's own.
#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <string>

#include "core/lru_cache.hpp"
#include "gpu/run/source.hpp"

namespace anyfft::detail::gpu {

// A pass's code, loaded on a device. Each back end derives its own.
class Kernel {
 public:
  Kernel() = default;
  Kernel(const Kernel&) = delete;
  Kernel& operator=(const Kernel&) = delete;
  virtual ~Kernel() = default;
};

// Thread-safe.
class Device {
 public:
  Device() = default;
  Device(const Device&) = delete;
  Device& operator=(const Device&) = delete;
  virtual ~Device() = default;

  // `purpose` is for the error's message.
  [[nodiscard]] virtual std::shared_ptr<std::byte> allocate(std::size_t bytes, const char* purpose) const = 0;
  // Returns when the copy is on the device.
  virtual void upload(std::byte* to, std::span<const std::byte> bytes) const = 0;

  // Whether a pass needs another kernel for complex data that is aligned only to a real.
  [[nodiscard]] virtual bool aligns_pairs() const = 0;

  // Differs whenever the same source could give another binary, but for our headers.
  [[nodiscard]] virtual std::string compiler_identity() const = 0;
  [[nodiscard]] virtual std::string compile(const std::string& source, const Headers& headers) const = 0;
  [[nodiscard]] virtual std::shared_ptr<const Kernel> load(const std::string& binary,
                                                           const Pass& pass) const = 0;

 private:
  friend std::shared_ptr<const Kernel> cached_kernel(const Device&, std::string, const Pass&);

  struct Loaded {
    std::string source;
    std::shared_ptr<const Kernel> kernel;
  };
  // A kernel serves every scale and direction, and many batch counts, so it often outlasts its plan.
  mutable LruCache<const Loaded> loaded_{256, std::size_t{32} << 20};
};

// From the device's cache, or else the disk's, or else from the compiler.
std::shared_ptr<const Kernel> cached_kernel(const Device& device, std::string source, const Pass& pass);

}  // namespace anyfft::detail::gpu
