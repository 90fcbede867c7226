#include "backends/cuda/scratch.hpp"

#include <map>
#include <mutex>
#include <string>

namespace anyfft::detail::cuda {
namespace {

template <class Action>
class AtScopeEnd {
 public:
  explicit AtScopeEnd(const Action& action) : action_(action) {}
  AtScopeEnd(const AtScopeEnd&) = delete;
  AtScopeEnd& operator=(const AtScopeEnd&) = delete;
  ~AtScopeEnd() { action_(); }

 private:
  Action action_;
};

// The stream orders the memory's reuse, and a captured graph gets its own.
class PooledScratch final : public Scratch {
 public:
  PooledScratch(Device& device, std::size_t bytes) : device_(device), bytes_(bytes) {
    // Now is the time to learn that it does not fit. The pool then keeps it for the first call.
    lend(device.upload_stream, [](void* /*memory*/) {});
    check(driver().synchronize_stream(device.upload_stream), "allocate scratch");
    device.keep_scratch(bytes);
  }
  PooledScratch(const PooledScratch&) = delete;
  PooledScratch& operator=(const PooledScratch&) = delete;
  ~PooledScratch() override { device_.release_scratch(bytes_); }

  void lend(Stream stream, const std::function<void(void*)>& use) override {
    void* memory = nullptr;
    const Result result = driver().allocate_in_stream(&memory, bytes_, device_.scratch_pool(), stream);
    if (result != 0) fail(result, "allocate " + std::to_string(bytes_) + " bytes of scratch");
    const AtScopeEnd giving_back([&] { driver().free_in_stream(memory, stream); });
    use(memory);
  }

 private:
  Device& device_;
  std::size_t bytes_;
};

// A graph may run at any time, and its events order nothing outside it. So each capture has a block to
// itself.
class ReservedScratch final : public Scratch {
 public:
  ReservedScratch(const Device& device, std::size_t bytes) : device_(device), bytes_(bytes) {
    block_for(no_capture);
  }

  void lend(Stream stream, const std::function<void(void*)>& use) override {
    int capturing = 0;
    unsigned long long capture = 0;
    check(driver().capture_info(stream, &capturing, &capture, nullptr, nullptr, nullptr), "use the stream");
    const std::lock_guard lock(mutex_);
    Block& block = block_for(capturing != 0 ? capture : no_capture);
    if (block.used) check(driver().wait_for_event(stream, block.vacated.get(), 0), "use the stream");
    block.used = true;
    const AtScopeEnd giving_back([&] { driver().record_event(block.vacated.get(), stream); });
    use(block.memory.get());
  }

 private:
  static constexpr unsigned long long no_capture = -1;

  struct Block {
    Memory memory;
    std::unique_ptr<EventObject, Result (*)(Event)> vacated;
    bool used = false;
  };

  Block& block_for(unsigned long long capture) {
    if (const auto found = blocks_.find(capture); found != blocks_.end()) return found->second;
    Memory memory = device_.allocate(bytes_, "scratch");
    Event event = nullptr;
    check(driver().create_event(&event, event_without_timing), "create an event");
    return blocks_.emplace(capture, Block{std::move(memory), {event, driver().destroy_event}}).first->second;
  }

  const Device& device_;
  std::size_t bytes_;
  std::mutex mutex_;
  std::map<unsigned long long, Block> blocks_;
};

}  // namespace

std::unique_ptr<Scratch> pooled_scratch(Device& device, std::size_t bytes) {
  return std::make_unique<PooledScratch>(device, bytes);
}

std::unique_ptr<Scratch> reserved_scratch(const Device& device, std::size_t bytes) {
  return std::make_unique<ReservedScratch>(device, bytes);
}

}  // namespace anyfft::detail::cuda
