#pragma once

namespace anyfft::detail::fftw {

// The flags that a planner goes by: those that it was given, unless the library that this front is linked
// into defines this too, as the one with oneMKL's name does.
unsigned effective_flags(unsigned flags);

}  // namespace anyfft::detail::fftw
