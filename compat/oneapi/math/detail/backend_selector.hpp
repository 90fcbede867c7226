#pragma once

#include <anyfft/onemkl/backend_selector.hpp>

namespace oneapi::math {

using mkl::backend;
using mkl::backend_selector;

}  // namespace oneapi::math
