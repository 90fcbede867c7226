// The MPI that the program has loaded, for the libraries that stand in for FFTW's and oneMKL's. They link
// none, so one file serves both binary interfaces, and can be preloaded into a process that has no MPI.
#pragma once

#include "mpi/runner/mpi_library.hpp"

namespace anyfft::detail::distributed {

// As MPI_Comm_f2c.
Handle communicator_from_fortran(int comm) noexcept;

}  // namespace anyfft::detail::distributed
