#include "fronts/mkl/fortran/integers.hpp"

namespace anyfft::detail::fortran {

Integers mkl_integers() { return Integers::ilp64(); }

}  // namespace anyfft::detail::fortran
