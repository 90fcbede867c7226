// What libanyfft_sycl exports for oneMKL's distributed descriptor. Not for programs.
#pragma once

#include <anyfft/onemkl/library.hpp>
#include <anyfft/onemkl/site.hpp>

namespace anyfft::detail::onemkl {

ANYFFT_API Site queue_site(const sycl::queue& queue);

// Blocks until a command with these dependencies could start, and returns an event that is complete.
ANYFFT_API sycl::event queue_turn(sycl::queue& queue, const Events& dependencies);

}  // namespace anyfft::detail::onemkl
