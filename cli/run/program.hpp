// What can be told of a program before it runs.
#pragma once

#include <string>

namespace anyfft::cli {

// Whether this build has the stand-ins for FFTW's MPI library and for the cluster DFT.
inline constexpr bool has_mpi_libraries = ANYFFT_HAS_MPI_LIBRARIES;

struct Program {
  std::string binary;    // Its path, if it is an ELF file.
  std::string obstacle;  // Why preloading cannot serve it, as in "is ...". Empty if it can.
  // Its Fortran calls of FFTW's interface would go to oneMKL, with integers of 8 bytes.
  bool has_ilp64_fftw = false;
};

// Finds the program as a shell would. A script, or a file that cannot be read, shows no obstacle.
Program inspect(const std::string& name);

}  // namespace anyfft::cli
