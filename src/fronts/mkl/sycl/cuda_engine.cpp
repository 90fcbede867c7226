// Runs the CUDA engine in native commands, which put its kernels in the queue's own stream.
//
// DPC++'s CUDA adapter does not make a native command's stream wait for the command's dependencies. It does
// make every stream of the queue wait for those of an empty command group, so one of those goes first.
#include "fronts/mkl/sycl/cuda_engine.hpp"

#include <bit>
#include <optional>

#include "os/cuda_driver.hpp"

namespace anyfft::detail::onemkl {
namespace {

using DeviceAccessors = Accessors<sycl::target::device>;
constexpr sycl::backend cuda_backend = sycl::backend::ext_oneapi_cuda;

// While a SYCL graph is being built, a native command must add its work to a CUDA graph and not run it.
class Capture {
 public:
  Capture(CUstream stream, CUgraph graph) : stream_(stream) {
    constexpr int relaxed = 2;
    static const cuda::Symbols find = cuda::open_driver();
    cuda::Result (*begin)(CUstream, CUgraph, const void*, const void*, std::size_t, int) = nullptr;
    find(begin, "cuStreamBeginCaptureToGraph");  // Since CUDA 12.3.
    find(end_, "cuStreamEndCapture");
    cuda::check(begin(stream, graph, nullptr, nullptr, 0, relaxed), "record the call in the queue's graph");
  }
  Capture(const Capture&) = delete;
  Capture& operator=(const Capture&) = delete;
  ~Capture() {
    CUgraph graph = nullptr;
    end_(stream_, &graph);
  }

 private:
  CUstream stream_;
  cuda::Result (*end_)(CUstream, CUgraph*) = nullptr;
};

void run_in_stream(const sycl::interop_handle& handle, const Job& job, const Slots<void*>& pointers) {
  CUstream stream = handle.get_native_queue<cuda_backend>();
  std::optional<Capture> capture;
  if (handle.ext_codeplay_has_graph())
    capture.emplace(stream, handle.ext_codeplay_get_native_graph<cuda_backend>());
  run(*job, pointers, {.stream = stream});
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
            return std::bit_cast<void*>(handle.get_native_mem<cuda_backend>(each));
          }));
        });
  });
  for (const Slot slot : {slot_out, slot_out_imag}) {
    if (copies[slot]) copy(queue, *whole[slot], *buffers[slot]);
  }
}

}  // namespace

Engine cuda_engine(const sycl::device& device) {
  return {engine::cuda, sycl::get_native<cuda_backend>(device), submit_on_usm, submit_on_buffers};
}

}  // namespace anyfft::detail::onemkl
