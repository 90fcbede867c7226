// mpi_threads LEVEL: under that thread level, a threaded plan calls MPI only from the thread that called it.
// Through MPI's profiling interface, this program sees every call. watches_all.sh checks that none is missed.
#include <anyfft/mpi.hpp>
#include <atomic>
#include <cstdio>
#include <filesystem>
#include <map>
#include <thread>

namespace {

thread_local bool is_caller = false;
std::atomic<long> calls_by_caller, calls_by_others;

long thread_count() { return std::distance(std::filesystem::directory_iterator("/proc/self/task"), {}); }

// Returns how many threads the library started.
long transform() {
  using namespace anyfft;
  is_caller = true;
  const long threads_before = thread_count();
  const mpi::plan plan(MPI_COMM_WORLD,
                       mpi::slabs(MPI_COMM_WORLD, precision::f64, kind::forward, {8, 256, 256}),
                       {.threads = 2});
  std::vector<std::complex<double>> in(plan.in_bytes() / 16, 1), out(plan.out_bytes() / 16);
  for (int call = 0; call < 3; ++call) plan.execute(in.data(), out.data());
  return thread_count() - threads_before;
}

}  // namespace

#define WATCH(name, parameters, arguments)             \
  int MPI_##name parameters {                          \
    ++(is_caller ? calls_by_caller : calls_by_others); \
    return PMPI_##name arguments;                      \
  }

WATCH(Cancel, (MPI_Request * request), (request))
WATCH(Comm_free, (MPI_Comm * comm), (comm))
WATCH(Comm_get_errhandler, (MPI_Comm comm, MPI_Errhandler* errhandler), (comm, errhandler))
WATCH(Comm_idup, (MPI_Comm comm, MPI_Comm* newcomm, MPI_Request* request), (comm, newcomm, request))
WATCH(Comm_rank, (MPI_Comm comm, int* rank), (comm, rank))
WATCH(Comm_set_errhandler, (MPI_Comm comm, MPI_Errhandler errhandler), (comm, errhandler))
WATCH(Comm_size, (MPI_Comm comm, int* size), (comm, size))
WATCH(Comm_test_inter, (MPI_Comm comm, int* flag), (comm, flag))
WATCH(Errhandler_free, (MPI_Errhandler * errhandler), (errhandler))
WATCH(Error_string, (int errorcode, char* string, int* resultlen), (errorcode, string, resultlen))
WATCH(Finalized, (int* flag), (flag))
WATCH(Iallgather,
      (const void* in, int in_count, MPI_Datatype in_type, void* out, int out_count, MPI_Datatype out_type,
       MPI_Comm comm, MPI_Request* request),
      (in, in_count, in_type, out, out_count, out_type, comm, request))
WATCH(Iallreduce,
      (const void* in, void* out, int count, MPI_Datatype type, MPI_Op op, MPI_Comm comm,
       MPI_Request* request),
      (in, out, count, type, op, comm, request))
WATCH(Ibcast, (void* data, int count, MPI_Datatype type, int root, MPI_Comm comm, MPI_Request* request),
      (data, count, type, root, comm, request))
WATCH(Initialized, (int* flag), (flag))
WATCH(Iprobe, (int source, int tag, MPI_Comm comm, int* flag, MPI_Status* status),
      (source, tag, comm, flag, status))
WATCH(Irecv,
      (void* data, int count, MPI_Datatype type, int peer, int tag, MPI_Comm comm, MPI_Request* request),
      (data, count, type, peer, tag, comm, request))
WATCH(Isend,
      (const void* data, int count, MPI_Datatype type, int peer, int tag, MPI_Comm comm,
       MPI_Request* request),
      (data, count, type, peer, tag, comm, request))
WATCH(Recv, (void* data, int count, MPI_Datatype type, int peer, int tag, MPI_Comm comm, MPI_Status* status),
      (data, count, type, peer, tag, comm, status))
WATCH(Request_free, (MPI_Request * request), (request))
WATCH(Test, (MPI_Request * request, int* flag, MPI_Status* status), (request, flag, status))

int main(int argc, char** argv) try {
  const std::map<std::string, int> levels{{"single", MPI_THREAD_SINGLE},
                                          {"funneled", MPI_THREAD_FUNNELED},
                                          {"serialized", MPI_THREAD_SERIALIZED},
                                          {"multiple", MPI_THREAD_MULTIPLE}};
  int granted = 0;
  MPI_Init_thread(&argc, &argv, levels.at(argv[1]), &granted);
  long workers = 0;
  if (granted >= MPI_THREAD_SERIALIZED) {  // Then the caller need not be the main thread.
    std::thread([&] { workers = transform(); }).join();
  } else {
    workers = transform();
  }
  MPI_Finalize();
  std::printf("%ld workers; %ld calls by the caller, %ld by other threads\n", workers, calls_by_caller.load(),
              calls_by_others.load());
  if (calls_by_caller == 0 || calls_by_others != 0) return 1;
  return workers > 0 ? 0 : 77;  // With one CPU there is no worker to watch, and the test has not run.
} catch (const std::exception& failure) {
  std::puts(failure.what());
  return 1;
}
