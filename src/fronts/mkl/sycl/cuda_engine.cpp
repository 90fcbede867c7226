// Runs the CUDA engine in native commands, which put its kernels in the queue's own stream.
//
// DPC++'s CUDA adapter does not make a native command's stream wait for the command's dependencies. It does
// make every stream of the queue wait for those of an empty command group, so one of those goes first.
#include "fronts/mkl/sycl/cuda_engine.hpp"

#include <dlfcn.h>

#include <anyfft/error.hpp>
#include <bit>
#include <optional>

namespace anyfft::detail::onemkl {
namespace {

using DeviceAccessors = Accessors<sycl::target::device>;
constexpr sycl::backend cuda = sycl::backend::ext_oneapi_cuda;

template <class... Arguments>
bool call_driver(const char* name, Arguments... arguments) {
  static void* const driver = dlopen("libcuda.so.1", RTLD_NOW);
  const auto function = reinterpret_cast<int (*)(Arguments...)>(dlsym(driver, name));
  return function != nullptr && function(arguments...) == 0;
}

// While a SYCL graph is being built, a native command must add its work to a CUDA graph and not run it.
class Capture {
 public:
  Capture(CUstream stream, CUgraph graph) : stream_(stream) {
    constexpr int relaxed = 2;
    if (!call_driver("cuStreamBeginCaptureToGraph", stream, graph, nullptr, nullptr, std::size_t{0},
                     relaxed)) {
      throw error(errc::unsupported, "queue",
                  "is recording a graph, which needs a driver for CUDA 12.3 or later");
    }
  }
  Capture(const Capture&) = delete;
  Capture& operator=(const Capture&) = delete;
  ~Capture() {
    CUgraph graph = nullptr;
    call_driver("cuStreamEndCapture", stream_, &graph);
  }

 private:
  CUstream stream_;
};

void run_in_stream(const sycl::interop_handle& handle, const Job& job, const Slots<void*>& pointers) {
  CUstream stream = handle.get_native_queue<cuda>();
  std::optional<Capture> capture;
  if (handle.ext_codeplay_has_graph()) capture.emplace(stream, handle.ext_codeplay_get_native_graph<cuda>());
  run(*job, pointers, stream);
}

sycl::event submit_on_usm(sycl::queue& queue, const Events& dependencies, const Job& job,
                          const Slots<void*>& pointers) {
  std::optional<sycl::event> ready;
  if (!dependencies.empty())
    ready = queue.submit([&](sycl::handler& group) { group.depends_on(dependencies); });
  return queue.submit([&](sycl::handler& group) {
    if (ready) group.depends_on(*ready);
    group.ext_codeplay_enqueue_native_command(
        [job, pointers](const sycl::interop_handle& handle) { run_in_stream(handle, job, pointers); });
  });
}

void copy(sycl::queue& queue, Buffer& from, Buffer& to) {
  queue.submit([&](sycl::handler& group) {
    group.copy(sycl::accessor(from, group, sycl::read_only),
               sycl::accessor(to, group, sycl::write_only, sycl::no_init));
  });
}

// A native command cannot learn where a sub-buffer starts in its parent, so it works on a copy on the device.
void submit_on_buffers(sycl::queue& queue, const Job& job, const Slots<Buffer*>& buffers) {
  Slots<std::optional<Buffer>> copies;
  Slots<Buffer*> whole = buffers;
  for (std::size_t slot = 0; slot < slot_count; ++slot) {
    if (buffers[slot] == nullptr || !buffers[slot]->is_sub_buffer()) continue;
    whole[slot] = &copies[slot].emplace(buffers[slot]->get_range());
    copy(queue, *buffers[slot], *whole[slot]);
  }
  queue.submit([&](sycl::handler& group) { const DeviceAccessors ready(group, whole); });
  queue.submit([&](sycl::handler& group) {
    group.ext_codeplay_enqueue_native_command(
        [job, accessors = DeviceAccessors(group, whole)](const sycl::interop_handle& handle) {
          run_in_stream(handle, job, accessors.pointers([&](const auto& each) {
            return std::bit_cast<void*>(handle.get_native_mem<cuda>(each));
          }));
        });
  });
  for (const Slot slot : {slot_out, slot_out_imag}) {
    if (copies[slot]) copy(queue, *whole[slot], *buffers[slot]);
  }
}

}  // namespace

Engine cuda_engine(const sycl::device& device) {
  return {engine::cuda, sycl::get_native<cuda>(device), submit_on_usm, submit_on_buffers};
}

}  // namespace anyfft::detail::onemkl
