// Where oneMKL's FFTW interface differs from FFTW's. These replace the weak definitions of that front.
#include "fronts/fftw/fortran.hpp"
#include "fronts/fftw/include/fftw3.h"
#include "fronts/fftw/settings.hpp"
#include "fronts/mkl/fortran/integers.hpp"

// oneMKL has no wisdom, and plans whatever this flag says.
unsigned anyfft::detail::fftw::effective_flags(unsigned flags) { return flags & ~FFTW_WISDOM_ONLY; }

anyfft::detail::fortran::Integers anyfft::detail::fortran::fftw_integers() { return mkl_integers(); }
