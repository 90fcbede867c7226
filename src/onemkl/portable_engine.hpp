#pragma once

#include "onemkl/engine.hpp"

namespace anyfft::detail::onemkl {

Engine portable_engine(const sycl::queue& queue);

}  // namespace anyfft::detail::onemkl
