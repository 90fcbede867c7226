#pragma once

#include <mpi.h>

#include "verify/timing.hpp"

namespace anyfft::bench {

inline double reduced(double value, MPI_Op operation) {
  MPI_Allreduce(MPI_IN_PLACE, &value, 1, MPI_DOUBLE, operation, MPI_COMM_WORLD);
  return value;
}

// All ranks start together, and get the time of the slowest.
template <class Call>
verify::Timer collective_timer(const Call& call) {
  return [timer = verify::host_timer(call)](std::int64_t calls) {
    MPI_Barrier(MPI_COMM_WORLD);
    return reduced(timer(calls), MPI_MAX);
  };
}

}  // namespace anyfft::bench
