#include "backends/sycl/runtime.hpp"

#include <anyfft/error.hpp>
#include <atomic>
#include <string>
#include <string_view>

#include "os/libraries.hpp"

namespace anyfft::detail::portable {
namespace {

constinit std::atomic<const Runtime*> attached{nullptr};

const Runtime& runtime() {
  // A program that calls nothing in that library does not link it. The loader looks beside this one too.
  if (attached == nullptr) os::open_library("libanyfft_sycl.so.0");
  if (attached == nullptr) {
    throw error(errc::unavailable, "engine",
                std::string("sycl needs libanyfft_sycl ") + anyfft_version() +
                    " and the SYCL runtime, but they could not be loaded");
  }
  return *attached;
}

}  // namespace

std::shared_ptr<Queue> open_queue(const options& options) {
  if (options.queue == nullptr) {
    throw error(errc::unavailable, "queue",
                "is a null pointer, but the sycl engine needs the address of a sycl::queue");
  }
  return runtime().open_queue(options);
}

std::vector<Capabilities> visible_devices() {
  return attached != nullptr ? runtime().devices() : std::vector<Capabilities>();
}

}  // namespace anyfft::detail::portable

void anyfft_detail_attach_sycl(const char* release, const anyfft::detail::portable::Runtime* runtime) {
  if (std::string_view(release) == anyfft_version()) anyfft::detail::portable::attached = runtime;
}
