#include "mpi/runner/programs_mpi.hpp"

#include <anyfft/error.hpp>
#include <string>
#include <string_view>

#include "os/libraries.hpp"

namespace anyfft::detail::distributed {
namespace {

// The program comes first: it may have a profiler's functions, or its own copies of Open MPI's objects.
void* find(const char* name) {
  static constexpr std::array<std::string_view, 1> names{"libmpi"};
  static constinit os::LibrarySearch search(names, "MPI_Init");
  if (void* const global = os::find_symbol(nullptr, name)) return global;
  void* const library = search.find();
  return library != nullptr ? os::find_symbol(library, name) : nullptr;
}

void* need(const char* name) {
  if (void* const symbol = find(name)) return symbol;
  throw error(errc::unavailable, "comm",
              "needs MPI 3 with the binary interface of MPICH or of Open MPI, but the program's has no " +
                  std::string(name));
}

bool is_open_mpi() { return find("ompi_mpi_comm_null") != nullptr; }

MpiConstants open_mpi_constants() {
  return {.handle_bytes = sizeof(void*),
          .comm_null = need("ompi_mpi_comm_null"),
          .request_null = need("ompi_request_null"),
          .byte = need("ompi_mpi_byte"),
          .int64 = need("ompi_mpi_int64_t"),
          .min = need("ompi_mpi_op_min"),
          .errors_return = need("ompi_mpi_errors_return"),
          .in_place = 1,
          .any_source = -1,
          .source_word = 0};
}

// Intel MPI, MVAPICH and Cray's MPI have promised to keep these too.
MpiConstants mpich_constants() {
  need("MPIR_Dup_fn");  // MPI_COMM_DUP_FN in that interface, and in no other.
  return {.handle_bytes = sizeof(int),
          .comm_null = 0x04000000,
          .request_null = 0x2c000000,
          .byte = 0x4c00010d,
          .int64 = 0x4c00083a,
          .min = 0x58000002,
          .errors_return = 0x54000001,
          .in_place = -1,
          .any_source = -2,
          .source_word = 2};
}

}  // namespace

const MpiLibrary& mpi_library() {
  static const MpiLibrary library = [] {
    MpiLibrary made{is_open_mpi() ? open_mpi_constants() : mpich_constants()};
#define FIND(name, ...) made.name = reinterpret_cast<decltype(made.name)>(need("MPI_" #name));
    ANYFFT_FOR_MPI_FUNCTIONS(FIND)
    return made;
  }();
  return library;
}

Handle communicator_from_fortran(int comm) noexcept {
  return is_open_mpi() ? reinterpret_cast<void* (*)(int)>(find("MPI_Comm_f2c"))(comm) : Handle(comm);
}

}  // namespace anyfft::detail::distributed
