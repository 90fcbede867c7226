// The MPI of the build, whichever that is. libanyfft_mpi has its types in its interface.
#include <mpi.h>

#include "mpi/runner/mpi_library.hpp"

namespace anyfft::detail::distributed {

static_assert(sizeof(MPI_Status) <= sizeof(Status));

const MpiLibrary& mpi_library() {
  static const MpiLibrary library = [] {
    MpiLibrary made{{.handle_bytes = sizeof(MPI_Comm),
                     .comm_null = MPI_COMM_NULL,
                     .request_null = MPI_REQUEST_NULL,
                     .byte = MPI_BYTE,
                     .int64 = MPI_INT64_T,
                     .min = MPI_MIN,
                     .errors_return = MPI_ERRORS_RETURN,
                     .in_place = reinterpret_cast<std::intptr_t>(MPI_IN_PLACE),
                     .any_source = MPI_ANY_SOURCE,
                     .source_word = offsetof(MPI_Status, MPI_SOURCE) / sizeof(int)}};
#define TAKE(name, ...) \
  made.name = reinterpret_cast<decltype(made.name)>(reinterpret_cast<void (*)()>(MPI_##name));
    ANYFFT_FOR_MPI_FUNCTIONS(TAKE)
    return made;
  }();
  return library;
}

}  // namespace anyfft::detail::distributed
