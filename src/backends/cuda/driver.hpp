// The part of CUDA's driver API that the engine uses. It is declared here and found at run time, so the
// library builds and loads without CUDA.
#pragma once

#include <cstddef>

#include "os/cuda_driver.hpp"

namespace anyfft::detail::cuda {

using Context = struct ContextObject*;
using Stream = struct StreamObject*;
using Event = struct EventObject*;
using Module = struct ModuleObject*;
using Function = struct FunctionObject*;
using Node = struct NodeObject*;
using Graph = struct GraphObject*;
using RunnableGraph = struct RunnableGraphObject*;
using Pool = struct PoolObject*;

// The values of the driver's enumerations.
enum class DeviceAttribute {
  max_threads = 1,
  max_grid_x = 5,
  kilohertz = 13,
  multiprocessors = 16,
  memory_kilohertz = 36,
  memory_bus_bits = 37,
  l2_bytes = 38,
  resident_threads = 39,
  major = 75,
  minor = 76,
  resident_shared_bytes = 81,
  resident_registers = 82,
  f64_slowdown = 87,
  reads_pageable_memory = 88,
  shared_bytes = 97,
  has_memory_pools = 115,
  launches_clusters = 120,
};
enum class FunctionAttribute { dynamic_shared_bytes = 8, shared_percent = 9, large_clusters = 14 };
enum class PointerAttribute { device_pointer = 3 };
enum class PoolAttribute { release_threshold = 4 };
enum class CaptureMode { relaxed = 2 };
inline constexpr int portable_cluster = 8;  // A kernel has to ask for larger ones, which Hopper has.
inline constexpr unsigned stream_non_blocking = 1, event_without_timing = 2;

struct PoolProperties {
  int pinned = 1, handle_types = 0, on_device = 1, device = 0;
  char unused[72] = {};
};

struct alignas(8) LaunchAttribute {
  enum Which { cluster_shape = 4, overlapped = 6 } which;  // The latter is programmatic stream serialization.
  alignas(8) unsigned value[16];
};

struct LaunchConfiguration {
  unsigned grid[3], block[3], shared_bytes;
  Stream stream;
  const LaunchAttribute* attributes;
  unsigned attribute_count;
};

struct KernelNode {
  Function function;
  unsigned grid[3], block[3], shared_bytes;
  void **parameters, **extra;
};

struct Driver {
  int version;  // 12030 for CUDA 12.3.
  int devices;

  Result (*device_attribute)(int*, DeviceAttribute, int device);
  Result (*retain_primary_context)(Context*, int device);
  Result (*current_device)(int*);
  Result (*current_context)(Context*);
  Result (*push_context)(Context);
  Result (*pop_context)(Context*);
  Result (*exchange_capture_mode)(CaptureMode*);
  Result (*is_capturing)(Stream, int*);
  Result (*capture_info)(Stream, int* status, unsigned long long* id, Graph*, const Node**, std::size_t*);
  Result (*pointer_attribute)(void*, PointerAttribute, const void*);
  Result (*allocate)(void**, std::size_t);
  Result (*free)(void*);
  Result (*upload)(void* to, const void* from, std::size_t, Stream);
  Result (*create_pool)(Pool*, const PoolProperties*);
  Result (*set_pool_attribute)(Pool, PoolAttribute, void*);
  Result (*trim_pool)(Pool, std::size_t keep);
  Result (*allocate_in_stream)(void**, std::size_t, Pool, Stream);
  Result (*free_in_stream)(void*, Stream);
  Result (*create_stream)(Stream*, unsigned flags);
  Result (*synchronize_stream)(Stream);
  Result (*create_event)(Event*, unsigned flags);
  Result (*destroy_event)(Event);
  Result (*record_event)(Event, Stream);
  Result (*wait_for_event)(Stream, Event, unsigned flags);
  Result (*create_graph)(Graph*, unsigned flags);
  Result (*add_kernel_node)(Node*, Graph, const Node* after, std::size_t count, const KernelNode*);
  Result (*set_node_attribute)(Node, LaunchAttribute::Which, const unsigned* value);
  Result (*instantiate_graph)(RunnableGraph*, Graph, unsigned long long flags);
  Result (*destroy_graph)(Graph);
  Result (*launch_graph)(RunnableGraph, Stream);
  Result (*destroy_runnable_graph)(RunnableGraph);
  Result (*load_module)(Module*, const void* image);
  Result (*unload_module)(Module);
  Result (*find_function)(Function*, Module, const char* name);
  Result (*set_function_attribute)(Function, FunctionAttribute, int);
  Result (*resident_clusters)(int*, Function, const LaunchConfiguration*);
  Result (*launch)(const LaunchConfiguration*, Function, void** parameters, void** extra);
};

// Throws errc::unavailable, saying what is missing.
const Driver& driver();

}  // namespace anyfft::detail::cuda
