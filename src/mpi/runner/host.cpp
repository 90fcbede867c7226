// The host as a device, with the CPU engine.
#include <algorithm>
#include <anyfft/error.hpp>
#include <cstring>
#include <new>
#include <string>

#include "mpi/runner/device.hpp"
#include "os/cgroups.hpp"
#include "os/memory.hpp"
#include "os/thread_count.hpp"

namespace anyfft::detail::distributed {
namespace {

// Short spans that are far apart in the source are taken this many at a time, so that the next turn of the
// outer loops finds their neighbours in the cache.
constexpr std::int64_t tile_spans = 32, cache_line_bytes = 64;

// A span of a known size is one load and one store.
template <std::size_t Size>
void copy_spans(const CopyShape& shape, const std::byte* source, std::byte* target) {
  const axis loop = shape.loops[0];
  const std::size_t size = Size != 0 ? Size : shape.span_bytes;
  const bool transposes = shape.span_bytes < cache_line_bytes && loop.in_stride > cache_line_bytes;
  const std::int64_t tile = transposes ? tile_spans : loop.length;
  for (std::int64_t first = 0; first < loop.length; first += tile) {
    const std::int64_t end = std::min(first + tile, loop.length);
    shape.for_outer_loops(source, target, [&](const std::byte* from, std::byte* to) {
      for (std::int64_t i = first; i < end; ++i)
        std::memcpy(to + i * loop.out_stride, from + i * loop.in_stride, size);
    });
  }
}

class HostDevice final : public Device {
 public:
  HostDevice(int threads, int own_cpus) : threads_(threads), own_cpus_(own_cpus) {}

  // It is sent, or copied, from the cache. Its size changes the rounding, so it must not follow the threads.
  [[nodiscard]] std::int64_t chunk_bytes() const override { return own_cpus_ * (std::int64_t{256} << 10); }
  [[nodiscard]] Reach reach_of_mpi() const override { return Reach::certain; }
  [[nodiscard]] bool is_host() const override { return true; }

  LocalPlan make_plan(const problem& problem) override {
    const plan plan(problem, {.threads = threads_, .external_scratch = true});
    return {plan.scratch_bytes(), [plan](const void* in, void* out, void* scratch) {
              plan.execute(in, out, {.scratch = scratch});
            }};
  }

  Memory allocate_scratch(std::size_t bytes) override {
    // Asking for more than the machine has can succeed, and end the process on first use.
    void* const block = bytes < os::memory_bytes() ? ::operator new(bytes, std::nothrow) : nullptr;
    if (block == nullptr) {
      throw error(errc::out_of_memory, "lengths",
                  "there is too little host memory for " + std::to_string(bytes) + " bytes of scratch");
    }
    os::prefer_huge_pages(block, bytes);
    return {static_cast<std::byte*>(block), [bytes](std::byte* each) {
              os::discard_pages(each, bytes);
              ::operator delete(each);
            }};
  }

  Memory allocate_host_buffers(std::size_t bytes) override { return allocate_scratch(bytes); }

  void copy(const CopyShape& shape, const std::byte* from, std::byte* to) override {
    const std::int64_t size = shape.span_bytes;
    (size == 4    ? copy_spans<4>
     : size == 8  ? copy_spans<8>
     : size == 16 ? copy_spans<16>
                  : copy_spans<0>)(shape, from, to);
  }

  bool is_idle() override { return true; }

 private:
  int threads_, own_cpus_;
};

}  // namespace

std::shared_ptr<Device> make_host_device(int wanted_threads, int cpu_sharers) {
  const int allowed = os::allowed_threads(wanted_threads);
  const int own_cpus = std::max(std::min(os::usable_cpus(), os::cgroups::cpu_quota()) / cpu_sharers, 1);
  return std::make_shared<HostDevice>(wanted_threads != 0 ? allowed : std::min(allowed, own_cpus), own_cpus);
}

}  // namespace anyfft::detail::distributed
