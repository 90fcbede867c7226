// Gives libanyfft the SYCL runtime, as libanyfft_sycl loads.
#include "backends/sycl/runner.hpp"

namespace anyfft::detail::portable {
namespace {

constexpr Runtime runtime{Runner::open, suitable_devices};

[[gnu::constructor]] void attach() { anyfft_detail_attach_sycl(ANYFFT_VERSION, &runtime); }

}  // namespace
}  // namespace anyfft::detail::portable
