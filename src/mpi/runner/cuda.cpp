// A CUDA GPU as a device. Its copy engines do the packing.
#include <algorithm>
#include <anyfft/error.hpp>
#include <climits>
#include <string>
#include <utility>

#include "mpi/runner/device.hpp"
#include "os/cuda_driver.hpp"
#include "os/libraries.hpp"

namespace anyfft::detail::distributed {
namespace {

using cuda::check, cuda::Result;

// CUDA_MEMCPY2D, between addresses of any kind.
struct PitchedCopy {
  struct End {
    std::size_t x = 0, y = 0;
    int memory_type = 4;  // Unified.
    const void* host = nullptr;
    const void* address;
    void* array = nullptr;
    std::size_t pitch;
  } from, to;
  std::size_t width, height;
};

// The driver's functions that only this file needs.
struct Driver {
  Driver() {
    const cuda::Symbols find = cuda::open_driver();
    find(current_device, "cuCtxGetDevice");
    find(retain_context, "cuDevicePrimaryCtxRetain");
    find(push_context, "cuCtxPushCurrent_v2");
    find(pop_context, "cuCtxPopCurrent_v2");
    find(allocate, "cuMemAlloc_v2");
    find(free, "cuMemFree_v2");
    find(allocate_pinned, "cuMemAllocHost_v2");
    find(free_pinned, "cuMemFreeHost");
    find(copy, "cuMemcpyAsync");
    find(copy_pitched, "cuMemcpy2DAsync_v2");
    find(query_stream, "cuStreamQuery");
  }

  Result (*current_device)(int*);
  Result (*retain_context)(void**, int device);
  Result (*push_context)(void*);
  Result (*pop_context)(void**);
  Result (*allocate)(void**, std::size_t);
  Result (*free)(void*);
  Result (*allocate_pinned)(void**, std::size_t);
  Result (*free_pinned)(void*);
  Result (*copy)(void* to, const void* from, std::size_t, void* stream);
  Result (*copy_pitched)(const PitchedCopy*, void* stream);
  Result (*query_stream)(void*);
};

const Driver& driver() {
  static const Driver api;
  return api;
}

template <class Action>
Result in_context(void* context, const Action& action) {
  if (const Result result = driver().push_context(context); result != 0) return result;
  const Result result = action();
  driver().pop_context(&context);
  return result;
}

// Open MPI, MPICH and their descendants have the query. That of Open MPI 4 tells only how it was built, and
// the variable whether the support is switched on.
bool mpi_seems_cuda_aware() {
  void* const everywhere = nullptr;
  const auto query = reinterpret_cast<int (*)()>(os::find_symbol(everywhere, "MPIX_Query_cuda_support"));
  const auto* const switched_on = static_cast<const bool*>(os::find_symbol(everywhere, "opal_cuda_support"));
  return query != nullptr && query() == 1 && (switched_on == nullptr || *switched_on);
}

class CudaDevice final : public Device {
 public:
  explicit CudaDevice(int ordinal) : ordinal_(ordinal) {
    if (ordinal_ == -1 && api_.current_device(&ordinal_) != 0) ordinal_ = 0;
    constexpr Result invalid_device = 101;
    const Result result = api_.retain_context(&context_, ordinal_);
    if (result == invalid_device)
      throw error(errc::unavailable, "device", "there is no GPU number " + std::to_string(ordinal_));
    check(result, "open the device");
  }

  [[nodiscard]] std::int64_t chunk_bytes() const override { return gpu_chunk_bytes; }
  [[nodiscard]] Reach reach_of_mpi() const override {
    return mpi_seems_cuda_aware() ? Reach::likely : Reach::unlikely;
  }

  LocalPlan make_plan(const problem& problem) override {
    const plan plan(problem, {.engine = engine::cuda, .device = ordinal_, .external_scratch = true});
    return {plan.scratch_bytes(), [this, plan](const void* in, void* out, void* scratch) {
              plan.execute(in, out,
                           {.stream = stream_, .scratch = plan.scratch_bytes() != 0 ? scratch : nullptr});
            }};
  }

  Memory allocate_scratch(std::size_t bytes) override {
    return allocate(bytes, api_.allocate, api_.free, "allocate scratch");
  }

  Memory allocate_host_buffers(std::size_t bytes) override {
    return allocate(bytes, api_.allocate_pinned, api_.free_pinned, "allocate pinned host memory");
  }

  // A GPU-aware MPI needs the context too.
  void begin(void* stream) override {
    stream_ = stream;
    check(api_.push_context(context_), "use the device");
    entered_ = true;
  }

  void end() noexcept override {
    void* context = nullptr;
    if (std::exchange(entered_, false)) api_.pop_context(&context);
  }

  // One call takes the longest loop that the driver accepts as rows.
  void copy(const CopyShape& given, const std::byte* source, std::byte* target) override {
    CopyShape shape = given;
    const auto rows = [&](const axis& loop) {
      const auto [least, most] = std::minmax(loop.in_stride, loop.out_stride);
      return least >= shape.span_bytes && most <= INT_MAX ? loop.length : 0;
    };
    std::swap(shape.loops[0], *std::ranges::max_element(shape.loops, {}, rows));
    const axis loop = shape.loops[0];
    const auto width = static_cast<std::size_t>(shape.span_bytes);
    shape.for_outer_loops(source, target, [&](const std::byte* from, std::byte* to) {
      if (rows(loop) > 1) {
        const PitchedCopy pitched{{.address = from, .pitch = static_cast<std::size_t>(loop.in_stride)},
                                  {.address = to, .pitch = static_cast<std::size_t>(loop.out_stride)},
                                  width,
                                  static_cast<std::size_t>(loop.length)};
        return check(api_.copy_pitched(&pitched, stream_), "copy rows");
      }
      for (std::int64_t i = 0; i < loop.length; ++i)
        check(api_.copy(to + i * loop.out_stride, from + i * loop.in_stride, width, stream_), "copy");
    });
  }

  bool is_idle() override {
    constexpr Result not_ready = 600;
    const Result result = api_.query_stream(stream_);
    if (result != not_ready) check(result, "finish the stream's work");
    return result == 0;
  }

 private:
  Memory allocate(std::size_t bytes, Result (*take)(void**, std::size_t), Result (*release)(void*),
                  const char* action) {
    void* block = nullptr;
    check(in_context(context_, [&] { return take(&block, bytes); }), action);
    return {static_cast<std::byte*>(block), [context = context_, release](std::byte* each) {
              in_context(context, [&] { return release(each); });
            }};
  }

  const Driver& api_ = driver();
  int ordinal_;
  void *context_ = nullptr, *stream_ = nullptr;
  bool entered_ = false;
};

}  // namespace

std::shared_ptr<Device> make_cuda_device(int ordinal) { return std::make_shared<CudaDevice>(ordinal); }

}  // namespace anyfft::detail::distributed
