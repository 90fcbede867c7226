// Puts the calls of the portable engine's plans in a queue.
#pragma once

#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <span>
#include <sycl/sycl.hpp>
#include <vector>

#include "backends/sycl/devices.hpp"
#include "backends/sycl/kernels.hpp"

namespace anyfft::detail::portable {

// Nothing here waits for the queue. A call's tables and scratch outlive its plan and its Runner until it has
// run, but those of a call in a graph last only as long as the Runner. Thread-safe.
class Runner {
 public:
  Runner(const sycl::queue& queue, std::shared_ptr<SyclDevice> device);
  explicit Runner(const sycl::queue& queue) : Runner(queue, SyclDevice::of(queue)) {}
  Runner(const Runner&) = delete;
  Runner& operator=(const Runner&) = delete;
  ~Runner();

  // For the plans that it can run.
  [[nodiscard]] anyfft::options options() const {
    return {.engine = engine::sycl, .device = device_->number()};
  }

  // The scratch for calls that bring none, which then run one after another. It grows if a call needs more.
  void hold_scratch(std::size_t bytes);

  // `execute` executes one plan, with the argument as resources::stream. Its pointers are all USM, or if
  // there are buffers all address_of_buffer(). The last buffer that is not null is one that it writes.
  sycl::event submit(const std::vector<sycl::event>& dependencies,
                     const std::function<void(void* stream)>& execute, std::span<Buffer* const> buffers = {});

  // Stands for the start of buffers[index]. It cannot be dereferenced.
  static void* address_of_buffer(std::size_t index);

 private:
  class Call;

  struct InFlight {
    sycl::event done;
    std::shared_ptr<const void> tables, scratch;
  };
  struct Scratch {
    std::shared_ptr<std::byte> memory;
    std::size_t bytes = 0;
    std::optional<sycl::event> last_use;
  };

  void keep(InFlight call, bool recorded);
  static void orphan(std::vector<InFlight> calls);

  sycl::queue queue_;
  std::shared_ptr<SyclDevice> device_;
  std::mutex mutex_;
  Scratch scratch_;
  std::vector<InFlight> in_flight_, recorded_;
  std::size_t next_pruning_ = 0;
  // A graph may run while other calls do, and its events order nothing outside it.
  std::optional<sycl::ext::oneapi::experimental::command_graph<>> graph_;
  Scratch graph_scratch_;
};

}  // namespace anyfft::detail::portable
