#include "backends/cuda/kernel.hpp"

#include <algorithm>
#include <array>

namespace anyfft::detail::cuda {

const Compiler& compiler() {
  static const auto* const instance = new Compiler(driver().version);
  return *instance;
}

Kernel::Kernel(const Device& device, const std::string& cubin) : device_(device) {
  check(driver().load_module(&module_, cubin.data()), "load a kernel");
}

Kernel::~Kernel() {
  const Scope scope(device_.context);
  driver().unload_module(module_);
}

void Kernel::configure(const gpu::Shape& shape, int shared_bytes) {
  threads_ = shape.threads;
  cluster_ = shape.cluster;
  shared_bytes_ = shared_bytes;
  check(driver().find_function(&function_, module_, "anyfft_pass"), "load a kernel");
  if (cluster_ > portable_cluster)
    check(driver().set_function_attribute(function_, FunctionAttribute::large_clusters, 1), "load a kernel");
  // What the resident groups do not need is left to the L1 cache.
  const std::int64_t percent = 100 * std::int64_t{shape.resident} *
                               (shared_bytes + device_.limits.reserved_shared_bytes) /
                               device_.limits.resident_shared_bytes;
  check(driver().set_function_attribute(function_, FunctionAttribute::dynamic_shared_bytes, shared_bytes),
        "give a kernel its shared memory");
  check(driver().set_function_attribute(function_, FunctionAttribute::shared_percent,
                                        static_cast<int>(std::min<std::int64_t>(100, percent + 1))),
        "give a kernel its shared memory");
}

bool Kernel::fits() const {
  if (cluster_ == 1) return true;
  const LaunchAttribute cluster = cluster_shape();
  const LaunchConfiguration configuration{{cluster_, 1, 1}, {threads_, 1, 1}, shared_bytes_,
                                          nullptr,          &cluster,         1};
  int clusters = 0;
  return driver().resident_clusters(&clusters, function_, &configuration) == 0 && clusters > 0;
}

void Kernel::launch(unsigned groups, gpu::Arguments<>& arguments, Stream stream, bool overlapped) const {
  std::array<LaunchAttribute, 2> attributes;  // NOLINT(cppcoreguidelines-pro-type-member-init)
  unsigned count = 0;
  if (overlapped) attributes.at(count++) = {LaunchAttribute::overlapped, {1}};
  if (cluster_ > 1) attributes.at(count++) = cluster_shape();
  const LaunchConfiguration configuration{
      {groups * cluster_, 1, 1}, {threads_, 1, 1}, shared_bytes_, stream, attributes.data(), count};
  void* parameter = &arguments;
  check(driver().launch(&configuration, function_, &parameter, nullptr), "launch a kernel");
}

Node Kernel::add_to(Graph graph, unsigned groups, gpu::Arguments<>& arguments, Node after) const {
  void* parameter = &arguments;
  const KernelNode launch{function_, {groups * cluster_, 1, 1}, {threads_, 1, 1}, shared_bytes_, &parameter,
                          nullptr};
  Node node = nullptr;
  check(driver().add_kernel_node(&node, graph, &after, after != nullptr ? 1 : 0, &launch), "make a graph");
  const LaunchAttribute cluster = cluster_shape();
  if (cluster_ > 1) check(driver().set_node_attribute(node, cluster.which, cluster.value), "make a graph");
  return node;
}

}  // namespace anyfft::detail::cuda
