#include "backends/cuda/device.hpp"

#include <anyfft/error.hpp>
#include <cstdint>
#include <string>

#include "backends/cuda/kernel.hpp"

namespace anyfft::detail::cuda {
namespace {

int attribute(int ordinal, DeviceAttribute which) {
  int value = 0;
  check(driver().device_attribute(&value, which, ordinal), "read the device's properties");
  return value;
}

bool is_current(Context context) {
  Context current = nullptr;
  return driver().current_context(&current) == 0 && current == context;
}

constexpr int least_architecture = 75;

int architecture_of(int ordinal) {
  return 10 * attribute(ordinal, DeviceAttribute::major) + attribute(ordinal, DeviceAttribute::minor);
}

gpu::Limits limits_of(int ordinal, int architecture) {
  using enum DeviceAttribute;
  return {.multiprocessors = attribute(ordinal, multiprocessors),
          .max_threads = attribute(ordinal, max_threads),
          .shared_bytes = attribute(ordinal, shared_bytes),
          .resident_threads = attribute(ordinal, resident_threads),
          .resident_shared_bytes = attribute(ordinal, resident_shared_bytes),
          .resident_registers = attribute(ordinal, resident_registers),
          .memory_bytes_per_clock = attribute(ordinal, memory_bus_bits) / 4.0 *
                                    attribute(ordinal, memory_kilohertz) / attribute(ordinal, kilohertz) /
                                    attribute(ordinal, multiprocessors),
          .f64_slowdown = attribute(ordinal, f64_slowdown),
          .l2_bytes = attribute(ordinal, l2_bytes),
          .max_groups = attribute(ordinal, max_grid_x),
          .prefetches_ranges = architecture >= 90,
          .max_cluster = attribute(ordinal, launches_clusters) == 0 ? 1
                         : architecture == 90                       ? 2 * portable_cluster
                                                                    : portable_cluster};
}

}  // namespace

std::vector<gpu::Limits> visible_limits() try {
  std::vector<gpu::Limits> all;
  for (int ordinal = 0; ordinal < driver().devices; ++ordinal) {
    const int architecture = architecture_of(ordinal);
    if (architecture >= least_architecture) all.push_back(limits_of(ordinal, architecture));
  }
  return all;
} catch (const error&) {
  return {};
}

Device& Device::get(int ordinal) {
  struct Slot {
    std::mutex mutex;
    std::unique_ptr<Device> device;
  };
  static auto* const slots = new std::vector<Slot>(driver().devices);
  Slot& slot = slots->at(ordinal);
  const std::lock_guard lock(slot.mutex);
  if (slot.device == nullptr) slot.device = std::make_unique<Device>(ordinal);
  return *slot.device;
}

Device::Device(int ordinal)
    : architecture(architecture_of(ordinal)),
      limits(limits_of(ordinal, architecture)),
      reads_pageable_memory(attribute(ordinal, DeviceAttribute::reads_pageable_memory) != 0),
      has_memory_pools(attribute(ordinal, DeviceAttribute::has_memory_pools) != 0),
      // Older drivers cannot capture such a launch in a graph.
      overlaps_launches(architecture >= 90 && driver().version >= 12030),
      ordinal_(ordinal) {
  if (architecture < least_architecture) {
    throw error(errc::unsupported, "device",
                "has compute capability " + std::to_string(architecture / 10) + "." +
                    std::to_string(architecture % 10) + ", but must have at least 7.5");
  }
  check(driver().retain_primary_context(&context, ordinal), "open the device");
  const Scope scope(context);
  check(driver().create_stream(&upload_stream, stream_non_blocking), "create a stream");
}

Memory Device::allocate(std::size_t bytes, const char* purpose) const {
  const Scope scope(context);
  void* memory = nullptr;
  check(driver().allocate(&memory, bytes), "allocate " + std::to_string(bytes) + " bytes of " + purpose);
  return {static_cast<std::byte*>(memory), [this](std::byte* each) {
            const Scope freeing(context);
            driver().free(each);
          }};
}

void Device::upload(std::byte* to, std::span<const std::byte> bytes) const {
  const Scope scope(context);
  check(driver().upload(to, bytes.data(), bytes.size(), upload_stream), "upload the tables");
  check(driver().synchronize_stream(upload_stream), "upload the tables");
}

std::string Device::compiler_identity() const {
  return compiler().identity() + " sm_" + std::to_string(architecture);
}

std::string Device::compile(const std::string& source, const gpu::Headers& headers) const {
  return compiler().compile(source, architecture, headers);
}

std::shared_ptr<const gpu::Kernel> Device::load(const std::string& binary, const gpu::Pass& pass) const {
  const Scope scope(context);
  const auto kernel = std::make_shared<Kernel>(*this, binary);
  kernel->configure(pass.shape, pass.shared_bytes);
  return kernel;
}

Pool Device::scratch_pool() {
  const std::lock_guard lock(mutex_);
  if (pool_ == nullptr) {
    const PoolProperties properties{.device = ordinal_};
    check(driver().create_pool(&pool_, &properties), "create a memory pool for scratch");
    std::uint64_t never = UINT64_MAX;
    check(driver().set_pool_attribute(pool_, PoolAttribute::release_threshold, &never), "set up the pool");
  }
  return pool_;
}

void Device::keep_scratch(std::size_t bytes) {
  const std::lock_guard lock(mutex_);
  kept_.insert(bytes);
}

void Device::release_scratch(std::size_t bytes) {
  const std::lock_guard lock(mutex_);
  kept_.erase(kept_.find(bytes));
  driver().trim_pool(pool_, *kept_.rbegin());
}

SideStream Device::borrow_stream() {
  SideStream side;
  const std::lock_guard lock(mutex_);
  for (auto each = idle_.begin(); each != idle_.end(); ++each) {
    // A stream that joined a capture is part of it until the capture ends.
    int capturing = 0;
    if (driver().is_capturing(each->stream, &capturing) != 0 || capturing != 0) continue;
    side = *each;
    idle_.erase(each);
    return side;
  }
  check(driver().create_stream(&side.stream, stream_non_blocking), "create a stream");
  check(driver().create_event(&side.event, event_without_timing), "create an event");
  return side;
}

void Device::give_back(SideStream side) {
  const std::lock_guard lock(mutex_);
  idle_.push_back(side);
}

Scope::Scope(Context context) : pushed_(!is_current(context) && driver().push_context(context) == 0) {
  driver().exchange_capture_mode(&mode_);
}

Scope::~Scope() {
  driver().exchange_capture_mode(&mode_);
  Context ours = nullptr;
  if (pushed_) driver().pop_context(&ours);
}

}  // namespace anyfft::detail::cuda
