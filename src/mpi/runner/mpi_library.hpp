// The functions and constants of MPI that the engine uses, in a form that suits any MPI. So the engine is
// compiled once, and each library links one definition of mpi_library(): linked_mpi.cpp or programs_mpi.cpp.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

namespace anyfft::detail::distributed {

// A communicator, a request or the like: an int in MPICH, and a pointer in Open MPI. On the little-endian
// 64-bit systems that we run on, a Handle can be passed in place of either, by value or by address.
struct Handle {
  Handle() = default;
  // NOLINTBEGIN(*-explicit-*): it stands for either.
  Handle(int number) : bits(static_cast<std::uint32_t>(number)) {}
  Handle(const void* pointer) : bits(reinterpret_cast<std::uintptr_t>(pointer)) {}
  // NOLINTEND(*-explicit-*)

  bool operator==(const Handle&) const = default;

  std::uintptr_t bits = 0;
};

// Room for any MPI_Status.
struct alignas(8) Status {
  std::array<int, 16> words{};
};

// Calls FUNCTION(name, parameters) for each.
#define ANYFFT_FOR_MPI_FUNCTIONS(FUNCTION)                                            \
  FUNCTION(Cancel, Handle*)                                                           \
  FUNCTION(Comm_free, Handle*)                                                        \
  FUNCTION(Comm_get_errhandler, Handle, Handle*)                                      \
  FUNCTION(Comm_idup, Handle, Handle*, Handle*)                                       \
  FUNCTION(Comm_rank, Handle, int*)                                                   \
  FUNCTION(Comm_set_errhandler, Handle, Handle)                                       \
  FUNCTION(Comm_size, Handle, int*)                                                   \
  FUNCTION(Comm_test_inter, Handle, int*)                                             \
  FUNCTION(Errhandler_free, Handle*)                                                  \
  FUNCTION(Error_string, int, char*, int*)                                            \
  FUNCTION(Finalized, int*)                                                           \
  FUNCTION(Iallgather, const void*, int, Handle, void*, int, Handle, Handle, Handle*) \
  FUNCTION(Iallreduce, const void*, void*, int, Handle, Handle, Handle, Handle*)      \
  FUNCTION(Ibcast, void*, int, Handle, int, Handle, Handle*)                          \
  FUNCTION(Initialized, int*)                                                         \
  FUNCTION(Iprobe, int, int, Handle, int*, Status*)                                   \
  FUNCTION(Irecv, void*, int, Handle, int, int, Handle, Handle*)                      \
  FUNCTION(Isend, const void*, int, Handle, int, int, Handle, Handle*)                \
  FUNCTION(Recv, void*, int, Handle, int, int, Handle, Status*)                       \
  FUNCTION(Request_free, Handle*)                                                     \
  FUNCTION(Test, Handle*, int*, Status*)

struct MpiConstants {
  std::size_t handle_bytes;
  Handle comm_null, request_null, byte, int64, min, errors_return;
  std::intptr_t in_place;
  int any_source;
  std::size_t source_word;  // Of a Status.
};

// Each function returns 0 for success.
struct MpiLibrary : MpiConstants {
#define ANYFFT_DECLARE(name, ...) int (*name)(__VA_ARGS__) = nullptr;
  ANYFFT_FOR_MPI_FUNCTIONS(ANYFFT_DECLARE)
#undef ANYFFT_DECLARE
};

// Throws if the program has no MPI that this library can serve.
const MpiLibrary& mpi_library();

}  // namespace anyfft::detail::distributed
