#include "fronts/mkl/fortran/integers.hpp"

namespace anyfft::detail::fortran {

Integers mkl_integers() { return Integers::lp64(); }

}  // namespace anyfft::detail::fortran
