// The C API's facts about the library and the machine.
#include <anyfft/anyfft.h>

#include <anyfft/detail/c_boundary.hpp>
#include <string>

#include "cpu/kernels/available.hpp"
#include "gpu/run/disk_cache.hpp"
#include "os/os.hpp"

namespace anyfft::detail {
namespace {

std::string instruction_sets() {
  std::string names;
  for (const cpu::Kernels& kernels : cpu::available_kernels(precision::f32)) {
    names.append(names.empty() ? "" : " ").append(kernels.name);
  }
  return names;
}

anyfft_host describe_host() {
  static const auto* const sets = new std::string(instruction_sets());
  static const auto* const cache = new std::string(gpu::DiskCache::default_directory().string());
  return {sizeof(anyfft_host), sets->c_str(), cache->c_str(), os::memory_bytes(),
          static_cast<std::size_t>(os::allowed_threads(0))};
}

}  // namespace
}  // namespace anyfft::detail

const char* anyfft_version() { return ANYFFT_VERSION; }

anyfft_status anyfft_describe_host(anyfft_host* host) {
  using namespace anyfft::detail;
  return as_status([&] { write_struct("host", describe_host(), host); });
}
