// Plans on a portable::Queue of the test's making, which can stand in for a device that is not here.
#pragma once

#include <anyfft/plan.hpp>
#include <memory>

#include "backends/sycl/runtime.hpp"

namespace anyfft::verify {

// Takes the place of libanyfft_sycl in the process. The options refer to `queue`.
inline options options_for(std::shared_ptr<detail::portable::Queue>& queue) {
  namespace portable = detail::portable;
  static constexpr portable::Runtime runtime{
      [](const options& options) { return *static_cast<std::shared_ptr<portable::Queue>*>(options.queue); },
      [] { return std::vector<portable::Capabilities>(); }};
  anyfft_detail_attach_sycl(anyfft_version(), &runtime);
  return {.engine = engine::sycl, .queue = static_cast<void*>(&queue)};
}

}  // namespace anyfft::verify
