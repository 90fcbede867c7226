// The C API of transforms whose array is spread over the ranks of an MPI communicator. Needs C99 and MPI 3.
// Link libanyfft_mpi. Statuses, options and structs that start with `size` are as in <anyfft/anyfft.h>.
//
// A collective function must be called by every rank. It succeeds on all, or fails on all with the error of
// the lowest rank that had one. The library calls MPI only from the thread that called it.
#pragma once

#include <anyfft/anyfft.h>
#include <mpi.h>

#ifdef __cplusplus
extern "C" {
#endif

// What one rank holds of a global array: the indices k with lower <= k < upper on every axis, which may be
// none. Index k is element sum((k - lower) * strides) of the rank's own array.
typedef struct anyfft_mpi_box {
  // Of `lower` and of `upper`. With one for each length, the rank holds this box of every array of a batch,
  // one after another. With one more, the first ranges over the batch.
  size_t entries;
  const int64_t *lower, *upper;
  // As many again, or 0 for row-major with no gaps. Whole rows of reals in place are then padded to
  // 2 * (n/2 + 1).
  size_t stride_count;
  const int64_t* strides;  // Positive, and in the elements of their side.
} anyfft_mpi_box;

// All but the boxes must be the same on every rank. The boxes of each side must tile its global array; the
// complex side of a real transform has n/2 + 1 bins on the last axis. The library copies what the pointers
// point to.
typedef struct anyfft_mpi_problem {
  size_t size;
  anyfft_precision precision;
  anyfft_kind kind;
  size_t dimensions;       // From 1 to ANYFFT_MAX_RANK.
  const int64_t* lengths;  // Of the global array, slowest first.
  int64_t count;           // Of arrays in the batch.
  anyfft_mpi_box in, out;
  anyfft_placement placement;
  double scale;           // Multiplies the result.
  size_t r2r_kind_count;  // For ANYFFT_REAL_TO_REAL: `dimensions`, or 1 if all axes have one kind.
  const anyfft_r2r_kind* r2r_kinds;
  // If not 0, a box of that side with no strides has its first two axes exchanged in memory: [n1][n0][n2].
  int32_t transposed_in, transposed_out;
  // If not 0, nothing is transformed: each element only goes from its box of `in` to its box of `out`. The
  // elements are complex, or reals with ANYFFT_REAL_TO_REAL.
  int64_t only_moves;
} anyfft_mpi_problem;
#define ANYFFT_MPI_BOX_INIT {0, NULL, NULL, 0, NULL}
#define ANYFFT_MPI_PROBLEM_INIT \
  {sizeof(anyfft_mpi_problem),  \
   ANYFFT_F64,                  \
   ANYFFT_FORWARD,              \
   0,                           \
   NULL,                        \
   1,                           \
   ANYFFT_MPI_BOX_INIT,         \
   ANYFFT_MPI_BOX_INIT,         \
   0,                           \
   1.0,                         \
   0,                           \
   NULL,                        \
   0,                           \
   0,                           \
   0}

// The next two are local. So that no rank gives up while the others go on to make their plan, they succeed
// with bad lengths, or a bad shape, grid or rank. The boxes are then empty, and making the plan fails.

// Cuts each axis of `shape` into as many ranges as `grid` says, the first ones longer by one if need be, and
// writes the bounds of block number `rank` in row-major order. Ranks beyond the grid get an empty box.
ANYFFT_API anyfft_status anyfft_mpi_block(size_t entries, const int64_t* shape, const int* grid, int rank,
                                          int64_t* lower, int64_t* upper);

// Gives a problem the calling rank's boxes for the usual slabs, to suit its kind and its lengths. A forward
// transform's input is cut along axis 0 and its output along axis 1, and a backward transform's the other way
// round. One dimension is cut on both sides. The problem comes to point into `bounds`, which needs room for 4
// * dimensions entries.
ANYFFT_API anyfft_status anyfft_mpi_slabs(MPI_Comm comm, anyfft_mpi_problem* problem, int64_t* bounds);

// A plan has its own scratch and its own copy of the communicator, so it takes one call at a time.
typedef struct anyfft_mpi_plan anyfft_mpi_plan;

// Collective. The engine is the CPU's or CUDA's. With 0 threads, ranks that have the same CPUs share them
// out. Null options are the defaults. A failure leaves a null pointer in `plan`.
ANYFFT_API anyfft_status anyfft_mpi_plan_create(MPI_Comm comm, const anyfft_mpi_problem* problem,
                                                const anyfft_options* options, anyfft_mpi_plan** plan);
// Takes a null pointer too, and may follow MPI_Finalize.
ANYFFT_API void anyfft_mpi_plan_destroy(anyfft_mpi_plan* plan);

// As given, with the strides filled in. The pointers in it last as long as the plan.
ANYFFT_API anyfft_status anyfft_mpi_plan_problem(const anyfft_mpi_plan* plan, anyfft_mpi_problem* problem);
// For a null plan, these four give 0 or an empty text.
// What this rank allocates for each array. In place, both are the larger one.
ANYFFT_API size_t anyfft_mpi_plan_in_bytes(const anyfft_mpi_plan* plan);
ANYFFT_API size_t anyfft_mpi_plan_out_bytes(const anyfft_mpi_plan* plan);
// What this rank needs of the engine's memory besides: a multiple of 8.
ANYFFT_API size_t anyfft_mpi_plan_scratch_bytes(const anyfft_mpi_plan* plan);
// This rank's stages, for people to read. The wording may change between releases.
ANYFFT_API const char* anyfft_mpi_plan_recipe(const anyfft_mpi_plan* plan);

// Collective. The arrays are in the engine's memory, and one with no elements may be a null pointer. The work
// follows what is in the stream, and is finished when the call returns. The input of an out-of-place
// transform is preserved. In place, `in` and `out` are equal.
ANYFFT_API anyfft_status anyfft_mpi_execute(anyfft_mpi_plan* plan, const void* in, void* out,
                                            const anyfft_resources* resources);
// The same, with element types that are checked as by anyfft_execute_typed.
ANYFFT_API anyfft_status anyfft_mpi_execute_typed(anyfft_mpi_plan* plan, const anyfft_array* in,
                                                  const anyfft_array* out, const anyfft_resources* resources);

// Collective. Turns a failure of one rank, such as one from anyfft_set_error, into a failure of all.
ANYFFT_API anyfft_status anyfft_mpi_agree(anyfft_mpi_plan* plan, anyfft_status status);

#ifdef __cplusplus
}
#endif
