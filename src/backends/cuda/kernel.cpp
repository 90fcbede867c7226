#include "backends/cuda/kernel.hpp"

#include <algorithm>
#include <array>

#include "backends/cuda/disk_cache.hpp"
#include "core/lru_cache.hpp"

namespace anyfft::detail::cuda {
namespace {

// A kernel serves every scale and direction, and many batch counts, so it often outlasts its plan.
LruCache<const Kernel>& loaded_kernels() {
  static auto* const cache = new LruCache<const Kernel>(256, std::size_t{32} << 20);
  return *cache;
}

std::string cubin_for(const std::string& source, int architecture) {
  const DiskCache disk(DiskCache::default_directory());
  const std::string key = compiler().identity() + " sm_" + std::to_string(architecture) + "\n" + source;
  if (std::optional<std::string> cubin = disk.find(key)) return std::move(*cubin);
  std::string cubin = compiler().compile(source, architecture);
  disk.store(key, cubin);
  return cubin;
}

}  // namespace

const Compiler& compiler() {
  static const auto* const instance = new Compiler(driver().version);
  return *instance;
}

std::shared_ptr<const Kernel> Kernel::get(const Device& device, const gpu::Pass& pass, int real_bytes) {
  std::string source = kernel_source(pass, real_bytes);
  auto found = loaded_kernels().find(
      [&](const Kernel& each) { return &each.device_ == &device && each.source_ == source; });
  if (found != nullptr) return found;

  const std::string cubin = cubin_for(source, device.architecture);
  const Scope scope(device.context);
  const auto kernel = std::make_shared<Kernel>(device, std::move(source), cubin);
  kernel->configure(pass.shape, pass.shared_bytes);
  loaded_kernels().insert(kernel, cubin.size());
  return kernel;
}

Kernel::Kernel(const Device& device, std::string source, const std::string& cubin)
    : device_(device), source_(std::move(source)) {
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
                               (shared_bytes + gpu::reserved_shared_bytes) /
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
