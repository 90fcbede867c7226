#pragma once

#include "fronts/mkl/sycl/engine.hpp"

namespace anyfft::detail::onemkl {

Engine portable_engine();

}  // namespace anyfft::detail::onemkl
