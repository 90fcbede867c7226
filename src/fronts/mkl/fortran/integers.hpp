// The size of the program's integers. Each library links one definition: lp64.cpp, ilp64.cpp or rt.cpp.
#pragma once

#include "fronts/fortran/values.hpp"

namespace anyfft::detail::fortran {

Integers mkl_integers();

}  // namespace anyfft::detail::fortran
