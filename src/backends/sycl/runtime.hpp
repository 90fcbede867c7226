// How libanyfft, which does not link SYCL, reaches a queue: through what libanyfft_sycl attaches as it loads.
#pragma once

#include <anyfft/anyfft.h>

#include <anyfft/plan.hpp>
#include <cstddef>
#include <functional>
#include <memory>
#include <vector>

#include "backends/sycl/engine.hpp"

namespace anyfft::detail::portable {

// A plan's queue, with the scratch for calls that bring none. It goes with its last plan, whereas the plan
// cache keeps only what depends on the Device. Thread-safe.
class Queue {
 public:
  Queue() = default;
  Queue(const Queue&) = delete;
  Queue& operator=(const Queue&) = delete;
  virtual ~Queue() = default;

  [[nodiscard]] virtual std::shared_ptr<Device> device() const = 0;
  // Makes the scratch at least so large.
  virtual void reserve_scratch(std::size_t bytes) = 0;
  // `execute` makes the launches of one call.
  virtual void submit(const anyfft_submission& submission, const std::function<void(Stream&)>& execute) = 0;
};

struct Runtime {
  std::shared_ptr<Queue> (*open_queue)(const options& options);
  std::vector<Capabilities> (*devices)();
};

// Loads libanyfft_sycl if it must. Throws errc::unavailable if that is missing, or the queue is null.
std::shared_ptr<Queue> open_queue(const options& options);

// Those that the engine can run on. None, unless libanyfft_sycl is in the process already.
std::vector<Capabilities> visible_devices();

}  // namespace anyfft::detail::portable

// Ignores another release's runtime, since the types above and in engine.hpp may change with each.
extern "C" ANYFFT_API void anyfft_detail_attach_sycl(const char* release,
                                                     const anyfft::detail::portable::Runtime* runtime);
