// The blocking calls of the real FFTW, made to give up the CPU while they wait. MPI's own spin, and with more
// ranks than cores each would take several time slices.
#include <mpi.h>

#include <thread>

namespace {

int wait_for(MPI_Request& request) {
  for (int done = 0; MPI_Test(&request, &done, MPI_STATUS_IGNORE) == MPI_SUCCESS && done == 0;)
    std::this_thread::yield();
  return MPI_SUCCESS;
}

}  // namespace

#define LIST(...) __VA_ARGS__
#define YIELDING(name, nonblocking, parameters, arguments) \
  int MPI_##name parameters {                              \
    MPI_Request request = MPI_REQUEST_NULL;                \
    PMPI_##nonblocking(LIST arguments, &request);          \
    return wait_for(request);                              \
  }

YIELDING(Allreduce, Iallreduce,
         (const void* in, void* out, int count, MPI_Datatype type, MPI_Op op, MPI_Comm comm),
         (in, out, count, type, op, comm))
YIELDING(Bcast, Ibcast, (void* data, int count, MPI_Datatype type, int root, MPI_Comm comm),
         (data, count, type, root, comm))
YIELDING(Comm_dup, Comm_idup, (MPI_Comm comm, MPI_Comm* newcomm), (comm, newcomm))
YIELDING(Alltoall, Ialltoall,
         (const void* in, int in_count, MPI_Datatype in_type, void* out, int out_count, MPI_Datatype out_type,
          MPI_Comm comm),
         (in, in_count, in_type, out, out_count, out_type, comm))
YIELDING(Alltoallv, Ialltoallv,
         (const void* in, const int* in_counts, const int* in_starts, MPI_Datatype in_type, void* out,
          const int* out_counts, const int* out_starts, MPI_Datatype out_type, MPI_Comm comm),
         (in, in_counts, in_starts, in_type, out, out_counts, out_starts, out_type, comm))

int MPI_Sendrecv(const void* in, int in_count, MPI_Datatype in_type, int dest, int in_tag, void* out,
                 int out_count, MPI_Datatype out_type, int source, int out_tag, MPI_Comm comm,
                 MPI_Status* /*status*/) {
  MPI_Request sent = MPI_REQUEST_NULL, received = MPI_REQUEST_NULL;
  PMPI_Irecv(out, out_count, out_type, source, out_tag, comm, &received);
  PMPI_Isend(in, in_count, in_type, dest, in_tag, comm, &sent);
  wait_for(sent);
  return wait_for(received);
}
