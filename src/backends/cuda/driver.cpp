#include "backends/cuda/driver.hpp"

#include <anyfft/error.hpp>
#include <string>

#include "backends/cuda/symbols.hpp"
#include "os/os.hpp"

namespace anyfft::detail::cuda {
namespace {

std::string name_of(const Driver& api, Result result) {
  const char* name = nullptr;
  return api.error_name(result, &name) == 0 ? name : "CUDA error " + std::to_string(result);
}

Driver load() {
  const Symbols find{os::open_library("libcuda.so.1"), "the NVIDIA driver"};
  if (find.library == nullptr) {
    throw error(errc::unavailable, "engine", "cuda needs the NVIDIA driver, but libcuda.so.1 was not found");
  }
  Driver api{};
  Result (*initialise)(unsigned) = nullptr;
  Result (*version)(int*) = nullptr;
  Result (*count_devices)(int*) = nullptr;
  find(initialise, "cuInit");
  find(version, "cuDriverGetVersion");
  find(count_devices, "cuDeviceGetCount");
  find(api.error_name, "cuGetErrorName");
  find(api.device_attribute, "cuDeviceGetAttribute");
  find(api.retain_primary_context, "cuDevicePrimaryCtxRetain");
  find(api.current_device, "cuCtxGetDevice");
  find(api.current_context, "cuCtxGetCurrent");
  find(api.resident_clusters, "cuOccupancyMaxActiveClusters");
  find(api.push_context, "cuCtxPushCurrent_v2");
  find(api.pop_context, "cuCtxPopCurrent_v2");
  find(api.exchange_capture_mode, "cuThreadExchangeStreamCaptureMode");
  find(api.is_capturing, "cuStreamIsCapturing");
  find(api.pointer_attribute, "cuPointerGetAttribute");
  find(api.allocate, "cuMemAlloc_v2");
  find(api.free, "cuMemFree_v2");
  find(api.upload, "cuMemcpyHtoDAsync_v2");
  find(api.create_pool, "cuMemPoolCreate");
  find(api.set_pool_attribute, "cuMemPoolSetAttribute");
  find(api.trim_pool, "cuMemPoolTrimTo");
  find(api.allocate_in_stream, "cuMemAllocFromPoolAsync");
  find(api.free_in_stream, "cuMemFreeAsync");
  find(api.create_stream, "cuStreamCreate");
  find(api.synchronize_stream, "cuStreamSynchronize");
  find(api.create_event, "cuEventCreate");
  find(api.record_event, "cuEventRecord");
  find(api.wait_for_event, "cuStreamWaitEvent");
  find(api.create_graph, "cuGraphCreate");
  find(api.add_kernel_node, "cuGraphAddKernelNode");
  find(api.set_node_attribute, "cuGraphKernelNodeSetAttribute");
  find(api.instantiate_graph, "cuGraphInstantiateWithFlags");
  find(api.destroy_graph, "cuGraphDestroy");
  find(api.launch_graph, "cuGraphLaunch");
  find(api.destroy_runnable_graph, "cuGraphExecDestroy");
  find(api.load_module, "cuModuleLoadData");
  find(api.unload_module, "cuModuleUnload");
  find(api.find_function, "cuModuleGetFunction");
  find(api.set_function_attribute, "cuFuncSetAttribute");
  find(api.launch, "cuLaunchKernelEx");

  if (const Result result = initialise(0); result != 0) {
    throw error(errc::unavailable, "engine",
                "the NVIDIA driver found no usable GPU: " + name_of(api, result));
  }
  version(&api.version);
  count_devices(&api.devices);
  return api;
}

}  // namespace

const Driver& driver() {
  static const Driver api = load();
  return api;
}

void fail(Result result, std::string_view action) {
  constexpr Result out_of_memory = 2;
  const std::string reason = "could not " + std::string(action) + ": ";
  if (result == out_of_memory)
    throw error(errc::out_of_memory, "device", reason + "no device memory is left");
  throw error(errc::device_failure, "device", reason + name_of(driver(), result));
}

}  // namespace anyfft::detail::cuda
