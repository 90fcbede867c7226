// What mklroot changes in the legacy Fortran routines.
#pragma once

#include "fronts/fortran/values.hpp"

namespace anyfft::detail::fortran {

// FFTW's have 32 bits. The definition is weak, since those of oneMKL's ILP64 layer have 64.
Integers fftw_integers();

}  // namespace anyfft::detail::fortran
