#include "backends/cuda/driver.hpp"

namespace anyfft::detail::cuda {
namespace {

Driver load() {
  const Symbols find = open_driver();
  Driver api{};
  Result (*version)(int*) = nullptr;
  Result (*count_devices)(int*) = nullptr;
  find(version, "cuDriverGetVersion");
  find(count_devices, "cuDeviceGetCount");
  find(api.device_attribute, "cuDeviceGetAttribute");
  find(api.retain_primary_context, "cuDevicePrimaryCtxRetain");
  find(api.current_device, "cuCtxGetDevice");
  find(api.current_context, "cuCtxGetCurrent");
  find(api.resident_clusters, "cuOccupancyMaxActiveClusters");
  find(api.push_context, "cuCtxPushCurrent_v2");
  find(api.pop_context, "cuCtxPopCurrent_v2");
  find(api.exchange_capture_mode, "cuThreadExchangeStreamCaptureMode");
  find(api.is_capturing, "cuStreamIsCapturing");
  find(api.capture_info, "cuStreamGetCaptureInfo_v2");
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
  find(api.destroy_event, "cuEventDestroy_v2");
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

  version(&api.version);
  count_devices(&api.devices);
  return api;
}

}  // namespace

const Driver& driver() {
  static const Driver api = load();
  return api;
}

}  // namespace anyfft::detail::cuda
