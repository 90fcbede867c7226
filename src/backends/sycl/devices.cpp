#include "backends/sycl/devices.hpp"

#include <algorithm>
#include <anyfft/detail/sycl_queue.hpp>
#include <anyfft/error.hpp>
#include <string>
#include <utility>
#include <vector>

#include "backends/sycl/compiler.hpp"
#include "backends/sycl/tables/kernels.hpp"
#include "os/environment.hpp"

namespace anyfft::detail::portable {
namespace {

// From what the device says of itself, so that a later GPU gets the profile of its nearest relative.
XeCore core_of(const sycl::device& device) {
  namespace intel = sycl::ext::intel::info::device;
  using enum sycl::aspect;
  if (!device.is_gpu() || !device.has(ext_intel_gpu_eu_count_per_subslice)) return {};
  XeCore core = xe_hpg;
  if (std::ranges::min(device.get_info<sycl::info::device::sub_group_sizes>()) >= usual_sub_group) {
    // Of those with 64-byte registers, only Max has cache enough for this.
    constexpr std::uint64_t cache_of_max = 64 << 20;
    core = device.get_info<sycl::info::device::global_mem_cache_size>() >= cache_of_max ? xe_hpc : xe2;
  } else if (!device.has(ext_intel_gpu_hw_threads_per_eu) ||
             std::cmp_less(device.get_info<intel::gpu_hw_threads_per_eu>(), xe_hpg.threads_per_engine)) {
    core = xe_lp;
    // Some drivers count half a core as a subslice, and older GPUs have cores of that size.
    core.vector_engines = std::max(8, static_cast<int>(device.get_info<intel::gpu_eu_count_per_subslice>()));
  }
  return core;
}

bool may_compile() {
  constexpr const char* variable = "ANYFFT_KERNEL_COMPILER";
  const std::string_view given = os::environment(variable);
  if (!given.empty() && given != "off") {
    throw error(errc::invalid_argument, variable,
                "is \"" + std::string(given) + "\", but must be \"off\" or not set");
  }
  return given.empty();
}

}  // namespace

Capabilities capabilities_of(const sycl::device& device) {
  namespace info = sycl::info::device;
  const std::size_t group_size = std::min(device.get_info<info::max_work_group_size>(),
                                          device.get_info<info::max_work_item_sizes<1>>()[0]);
  return {.compute_units = static_cast<int>(device.get_info<info::max_compute_units>()),
          .max_group_size = static_cast<int>(std::min<std::size_t>(group_size, 1024)),
          .local_bytes = device.get_info<info::local_mem_size>(),
          .fp64 = device.has(sycl::aspect::fp64),
          .max_allocation_bytes = device.get_info<info::max_mem_alloc_size>(),
          .compiles_kernels = may_compile() && has_kernel_compiler(device),
          .core = core_of(device)};
}

std::vector<Capabilities> suitable_devices() {
  std::vector<Capabilities> found;
  for (const sycl::device& device : sycl::device::get_devices()) {
    if (why_unsuitable(device) == nullptr) found.push_back(capabilities_of(device));
  }
  return found;
}

SyclDevice::SyclDevice(const sycl::queue& queue, const Capabilities& capabilities)
    : Device(capabilities),
      uploads_(queue.get_context(), queue.get_device(), rethrow_first, sycl::property::queue::in_order{}) {
  if (const char* reason = why_unsuitable(queue.get_device()))
    throw error(errc::unavailable, "queue", reason);
}

std::shared_ptr<SyclDevice> SyclDevice::of(const sycl::queue& queue) {
  static std::mutex mutex;
  static auto* const known = new std::vector<std::weak_ptr<SyclDevice>>;
  const std::scoped_lock lock(mutex);
  std::erase_if(*known, [](const auto& each) { return each.expired(); });
  for (const auto& each : *known) {
    auto found = each.lock();
    if (found != nullptr && found->uploads_.get_context() == queue.get_context() &&
        found->uploads_.get_device() == queue.get_device()) {
      return found;
    }
  }
  auto made = std::make_shared<SyclDevice>(queue, capabilities_of(queue.get_device()));
  known->push_back(made);
  return made;
}

int SyclDevice::prepare(precision precision, KernelSize size) try {
  const std::scoped_lock lock(mutex_);
  int& group_size = group_sizes_.at(static_cast<std::size_t>(precision)).at(static_cast<std::size_t>(size));
  if (group_size != 0) return group_size;
  const sycl::kernel_id id = kernel_id(precision, size, table_sub_group(capabilities.core, size));
  const sycl::device device = uploads_.get_device();
  if (!sycl::is_compatible({id}, device)) {
    throw error(
        errc::unavailable, "queue",
        "libanyfft_sycl has no kernels for its device. Build it with that target in ANYFFT_SYCL_FLAGS");
  }
  const sycl::kernel kernel =
      sycl::get_kernel_bundle<sycl::bundle_state::executable>(uploads_.get_context(), {device}, {id})
          .get_kernel(id);
  return group_size =
             static_cast<int>(kernel.get_info<sycl::info::kernel_device_specific::work_group_size>(device));
} catch (const sycl::exception& failure) {
  throw error(errc::device_failure, "queue",
              std::string("its device could not compile a kernel: ") + failure.what());
}

std::shared_ptr<std::byte> SyclDevice::allocate(std::size_t bytes, const char* purpose) const {
  if (bytes > capabilities.max_allocation_bytes) {
    throw error(errc::out_of_memory, "axes",
                "one transform needs " + std::to_string(bytes) + " bytes of " + purpose +
                    " in one piece, but the device's max_mem_alloc_size is " +
                    std::to_string(capabilities.max_allocation_bytes));
  }
  constexpr std::size_t alignment = 256;
  auto* const memory = sycl::aligned_alloc_device<std::byte>(alignment, bytes, uploads_);
  if (memory == nullptr) {
    throw error(errc::out_of_memory, "device",
                "could not allocate " + std::to_string(bytes) + " bytes of " + purpose);
  }
  return {memory, [context = uploads_.get_context()](std::byte* each) {
            try {
              sycl::free(each, context);
            } catch (const sycl::exception&) {  // At exit the driver may be gone, and the memory with it.
              return;
            }
          }};
}

void SyclDevice::upload(std::byte* to, std::span<const std::byte> bytes) const try {
  // A CPU device's USM is host memory. Its runtime can deadlock if one thread waits for our in-order queue
  // while others wait for the program's out-of-order one.
  if (uploads_.get_device().is_cpu()) return void(std::ranges::copy(bytes, to));
  uploads_.memcpy(to, bytes.data(), bytes.size()).wait_and_throw();
} catch (const sycl::exception& failure) {
  throw error(errc::device_failure, "queue", std::string("could not upload the tables: ") + failure.what());
}

std::string SyclDevice::compiler_identity() const { return kernel_compiler_identity(); }

std::string SyclDevice::compile(const std::string& source, const gpu::Headers& headers) const {
  return compile_to_spirv(uploads_, source, headers);
}

std::shared_ptr<const gpu::Kernel> SyclDevice::load(const std::string& binary, const gpu::Pass& pass) const {
  return std::make_shared<CompiledKernel>(uploads_, binary, pass.shape,
                                          register_mode(capabilities.core, pass.registers));
}

}  // namespace anyfft::detail::portable
