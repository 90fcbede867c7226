// libanyfft_sycl, which the command opens only if it needs it.
#pragma once

#include <anyfft/detail/sycl_inventory.hpp>

namespace anyfft::cli {

// Of the default device, which is named on standard error when it is first asked for.
detail::SyclQueue& sycl_queue();

}  // namespace anyfft::cli
