// Puts the calls of the portable engine's plans in a queue.
#pragma once

#include <anyfft/detail/sycl_queue.hpp>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <sycl/sycl.hpp>
#include <vector>

#include "backends/sycl/devices.hpp"
#include "backends/sycl/runtime.hpp"

namespace anyfft::detail::portable {

// Nothing here waits for the queue. A call's tables and scratch outlive its plan and its Runner until it has
// run, but those of a call in a graph last only as long as the Runner. Thread-safe.
class Runner final : public Queue {
 public:
  // The one of the options' queue and scratch group, or without a group a new one.
  static std::shared_ptr<Queue> open(const options& options);

  Runner(const sycl::queue& queue, std::shared_ptr<SyclDevice> device);
  ~Runner() override;

  [[nodiscard]] std::shared_ptr<Device> device() const override { return device_; }
  // Calls that use this scratch run one after another.
  void reserve_scratch(std::size_t bytes) override;
  void submit(const anyfft_submission& submission, const std::function<void(Stream&)>& execute) override;

 private:
  class Call;

  struct InFlight {
    sycl::event done;
    std::vector<std::shared_ptr<const void>> held;
    std::shared_ptr<const void> scratch;
  };
  struct Scratch {
    std::shared_ptr<std::byte> memory;
    std::size_t bytes = 0;
    std::optional<sycl::event> last_use;
  };

  void grow(Scratch& scratch, std::size_t bytes) const;
  void keep(InFlight call, bool recorded);
  static void orphan(std::vector<InFlight> calls);

  sycl::queue queue_;
  std::shared_ptr<SyclDevice> device_;
  PointerCheck check_pointer_;
  std::mutex mutex_;
  Scratch scratch_;
  std::vector<InFlight> in_flight_, recorded_;
  std::size_t next_pruning_ = 0;
  // A graph may run while other calls do, and its events order nothing outside it.
  std::optional<sycl::ext::oneapi::experimental::command_graph<>> graph_;
  Scratch graph_scratch_;
};

}  // namespace anyfft::detail::portable
