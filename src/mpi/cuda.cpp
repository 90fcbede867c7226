// The CUDA engine as a backend. The driver is found at run time, and its copy engines do the packing.
#include <algorithm>
#include <anyfft/error.hpp>
#include <climits>
#include <string>
#include <utility>

#include "mpi/backend.hpp"
#include "os/cuda_driver.hpp"

namespace anyfft::detail::distributed {
namespace {

using Result = int;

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

struct Driver {
  Driver() {
    const cuda::Symbols find{os::open_library("libcuda.so.1"), "the NVIDIA driver"};
    if (find.library == nullptr)
      throw error(errc::unavailable, "engine",
                  "cuda needs the NVIDIA driver, but libcuda.so.1 was not found");
    Result (*initialise)(unsigned) = nullptr;
    find(initialise, "cuInit");
    find(error_name, "cuGetErrorName");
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
    if (initialise(0) != 0) throw error(errc::unavailable, "engine", "the NVIDIA driver found no usable GPU");
  }

  // `action` completes "could not ...".
  void check(Result result, const char* action) const {
    constexpr Result out_of_memory = 2;
    if (result == 0) return;
    const char* name = "an unknown error";
    error_name(result, &name);
    throw error(
        result == out_of_memory ? errc::out_of_memory : errc::device_failure, "device",
        std::string("could not ") + action + ": " + (name != nullptr ? name : std::to_string(result)));
  }

  Result (*error_name)(Result, const char**);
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
bool mpi_is_gpu_aware() {
  void* const everywhere = nullptr;
  const auto query = reinterpret_cast<int (*)()>(os::find_symbol(everywhere, "MPIX_Query_cuda_support"));
  const auto* const switched_on = static_cast<const bool*>(os::find_symbol(everywhere, "opal_cuda_support"));
  return query != nullptr && query() == 1 && (switched_on == nullptr || *switched_on);
}

class CudaBackend final : public Backend {
 public:
  explicit CudaBackend(int device) : device_(device) {
    if (device_ == -1 && api_.current_device(&device_) != 0) device_ = 0;
    constexpr Result invalid_device = 101;
    const Result result = api_.retain_context(&context_, device_);
    if (result == invalid_device)
      throw error(errc::unavailable, "device", "there is no GPU number " + std::to_string(device_));
    api_.check(result, "open the device");
  }

  [[nodiscard]] std::int64_t chunk_bytes() const override { return gpu_chunk_bytes; }
  [[nodiscard]] bool needs_staging() const override { return !mpi_is_gpu_aware(); }

  LocalPlan prepare(const problem& problem) override {
    const plan plan(problem, {.engine = engine::cuda, .device = device_, .external_scratch = true});
    return {plan.scratch_bytes(), [this, plan](const void* in, void* out, void* scratch) {
              plan.execute(in, out,
                           {.stream = stream_, .scratch = plan.scratch_bytes() != 0 ? scratch : nullptr});
            }};
  }

  Memory allocate(std::size_t bytes, bool staging) override {
    void* block = nullptr;
    api_.check(
        in_context(context_, [&] { return (staging ? api_.allocate_pinned : api_.allocate)(&block, bytes); }),
        staging ? "allocate pinned host memory" : "allocate scratch");
    return {static_cast<std::byte*>(block),
            [context = context_, release = staging ? api_.free_pinned : api_.free](std::byte* each) {
              in_context(context, [&] { return release(each); });
            }};
  }

  // A GPU-aware MPI needs the context too.
  void begin(void* stream) override {
    stream_ = stream;
    api_.check(api_.push_context(context_), "use the device");
    entered_ = true;
  }

  void end() noexcept override {
    void* context = nullptr;
    if (std::exchange(entered_, false)) api_.pop_context(&context);
  }

  // One call takes the longest loop that the driver accepts as rows.
  void copy(const Strided& given, const std::byte* source, std::byte* target) override {
    Strided shape = given;
    const auto rows = [&](const axis& loop) {
      const auto [least, most] = std::minmax(loop.in_stride, loop.out_stride);
      return least >= shape.run_bytes && most <= INT_MAX ? loop.length : 0;
    };
    std::swap(shape.loops[0], *std::ranges::max_element(shape.loops, {}, rows));
    const axis loop = shape.loops[0];
    const auto width = static_cast<std::size_t>(shape.run_bytes);
    shape.for_outer_loops(source, target, [&](const std::byte* from, std::byte* to) {
      if (rows(loop) > 1) {
        const PitchedCopy pitched{{.address = from, .pitch = static_cast<std::size_t>(loop.in_stride)},
                                  {.address = to, .pitch = static_cast<std::size_t>(loop.out_stride)},
                                  width,
                                  static_cast<std::size_t>(loop.length)};
        return api_.check(api_.copy_pitched(&pitched, stream_), "copy rows");
      }
      for (std::int64_t i = 0; i < loop.length; ++i)
        api_.check(api_.copy(to + i * loop.out_stride, from + i * loop.in_stride, width, stream_), "copy");
    });
  }

  bool is_idle() override {
    constexpr Result not_ready = 600;
    const Result result = api_.query_stream(stream_);
    if (result != not_ready) api_.check(result, "finish the stream's work");
    return result == 0;
  }

 private:
  const Driver& api_ = driver();
  int device_;
  void *context_ = nullptr, *stream_ = nullptr;
  bool entered_ = false;
};

}  // namespace

std::shared_ptr<Backend> make_cuda_backend(int device) { return std::make_shared<CudaBackend>(device); }

}  // namespace anyfft::detail::distributed
