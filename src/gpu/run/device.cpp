#include "gpu/run/device.hpp"

#include <anyfft/error.hpp>

#include "gpu/run/disk_cache.hpp"

namespace anyfft::detail::gpu {
namespace {

std::string compiled(const Device& device, const std::string& source, const Pass& pass) {
  return compile_callers_code(
      pass, source, [&](const std::string& text) { return device.compile(text, kernel_headers()); });
}

std::string binary_for(const Device& device, const std::string& source, const Pass& pass) {
  const DiskCache disk(DiskCache::default_directory());
  const std::string key = device.compiler_identity() + " " + kernel_headers().digest + "\n" + source;
  if (std::optional<std::string> binary = disk.find(key)) return std::move(*binary);
  std::string binary = compiled(device, source, pass);
  disk.store(key, binary);
  return binary;
}

}  // namespace

std::shared_ptr<const Kernel> cached_kernel(const Device& device, std::string source, const Pass& pass) {
  using Loaded = Device::Loaded;
  if (const auto found = device.loaded_.find([&](const Loaded& each) { return each.source == source; }))
    return found->kernel;
  const std::string binary = binary_for(device, source, pass);
  std::shared_ptr<const Kernel> kernel = device.load(binary, pass);
  device.loaded_.insert(std::make_shared<Loaded>(Loaded{std::move(source), kernel}), binary.size());
  return kernel;
}

}  // namespace anyfft::detail::gpu
