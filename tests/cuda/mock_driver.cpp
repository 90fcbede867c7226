#include "cuda/mock_driver.hpp"

#include <algorithm>
#include <map>
#include <memory>

namespace anyfft::mock {
namespace {

constexpr int success = 0, out_of_memory = 2, not_supported = 801;

struct Event {
  std::set<std::size_t> launches;
  unsigned long long capture = 0;
};

struct LaunchConfiguration {
  unsigned sizes[7];
  Stream* stream;
};

std::map<const std::byte*, std::vector<std::byte>> blocks;

// A Tesla T4's, by the numbers of cuDeviceGetAttribute. Any other is 0, as is 115 for memory pools.
const std::map<int, int> attributes{
    {1, 1024},  {5, 2147483647}, {13, 1590000}, {16, 40},      {36, 5001000}, {37, 256}, {38, 4 << 20},
    {39, 1024}, {75, 7},         {76, 5},       {81, 1 << 16}, {82, 1 << 16}, {87, 32},  {97, 1 << 16}};

template <class T>
int give(T* to, const T& value) {
  *to = value;
  return success;
}

}  // namespace

Device& device() {
  static Device instance;
  return instance;
}

bool is_allocated(const void* address) {
  const auto* const byte = static_cast<const std::byte*>(address);
  return std::ranges::any_of(blocks, [&](const auto& block) {
    return byte >= block.first && byte < block.first + block.second.size();
  });
}

extern "C" {

int cuDriverGetVersion(int* version) { return give(version, 13000); }
int cuDeviceGetCount(int* count) { return give(count, 1); }
int cuCtxGetDevice(int* ordinal) { return give(ordinal, 0); }
int cuGetErrorName(int result, const char** name) {
  return give(name, result == not_supported ? "CUDA_ERROR_NOT_SUPPORTED" : "CUDA_ERROR_UNKNOWN");
}
int cuDeviceGetAttribute(int* value, int which) {
  return give(value, attributes.contains(which) ? attributes.at(which) : 0);
}

int cuMemAlloc_v2(std::byte** memory, std::size_t bytes) {
  if (device().allocated_bytes + bytes > device().capacity_bytes) return out_of_memory;
  device().allocated_bytes += bytes;
  std::vector<std::byte> block(bytes);
  *memory = block.data();
  blocks[*memory] = std::move(block);
  return success;
}
int cuMemFree_v2(const std::byte* memory) {
  device().allocated_bytes -= blocks.at(memory).size();
  blocks.erase(memory);
  return success;
}

int cuStreamCreate(Stream** stream) {
  static std::vector<std::unique_ptr<Stream>> streams;
  return give(stream, streams.emplace_back(std::make_unique<Stream>()).get());
}
int cuStreamIsCapturing(const Stream* stream, int* status) {
  return give(status, stream->capture != 0 ? 1 : 0);
}
int cuStreamGetCaptureInfo_v2(const Stream* stream, int* status, unsigned long long* capture) {
  if (stream->capture != 0) *capture = stream->capture;
  return cuStreamIsCapturing(stream, status);
}

int cuEventCreate(Event** event) { return give(event, new Event); }
int cuEventDestroy_v2(const Event* event) {
  delete event;
  return success;
}
int cuEventRecord(Event* event, const Stream* stream) {
  return give(event, {stream->launches, stream->capture});
}
int cuStreamWaitEvent(Stream* stream, const Event* event) {
  constexpr int crosses_captures = 905;
  if (event->capture != stream->capture) return crosses_captures;
  stream->launches.insert(event->launches.begin(), event->launches.end());
  return success;
}

// A kernel's one parameter starts with the two pointers of each side.
int cuLaunchKernelEx(const LaunchConfiguration* configuration, void* /*function*/, void** parameters) {
  const auto* const pointers = static_cast<const void* const*>(parameters[0]);
  device().launches.push_back({pointers[0], pointers[2], configuration->stream->launches});
  configuration->stream->launches.insert(device().launches.size() - 1);
  return success;
}

#define ANSWER(result, name) \
  int name() { return result; }

ANSWER(success, cuInit)
ANSWER(success, cuDevicePrimaryCtxRetain)
ANSWER(success, cuCtxGetCurrent)
ANSWER(success, cuCtxPushCurrent_v2)
ANSWER(success, cuCtxPopCurrent_v2)
ANSWER(success, cuThreadExchangeStreamCaptureMode)
ANSWER(success, cuPointerGetAttribute)
ANSWER(success, cuMemcpyHtoDAsync_v2)
ANSWER(success, cuStreamSynchronize)
ANSWER(success, cuModuleLoadData)
ANSWER(success, cuModuleUnload)
ANSWER(success, cuModuleGetFunction)
ANSWER(success, cuFuncSetAttribute)
ANSWER(not_supported, cuMemPoolCreate)
ANSWER(not_supported, cuMemPoolSetAttribute)
ANSWER(not_supported, cuMemPoolTrimTo)
ANSWER(not_supported, cuMemAllocFromPoolAsync)
ANSWER(not_supported, cuMemFreeAsync)
ANSWER(not_supported, cuOccupancyMaxActiveClusters)
ANSWER(not_supported, cuGraphCreate)
ANSWER(not_supported, cuGraphAddKernelNode)
ANSWER(not_supported, cuGraphKernelNodeSetAttribute)
ANSWER(not_supported, cuGraphInstantiateWithFlags)
ANSWER(not_supported, cuGraphDestroy)
ANSWER(not_supported, cuGraphLaunch)
ANSWER(not_supported, cuGraphExecDestroy)

}  // extern "C"

}  // namespace anyfft::mock
