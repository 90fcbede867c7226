/* The interface of FFTW 3's MPI library, as AnyFFT serves it. docs/mpi-fftw.md lists where the two differ.
 *
 * AnyFFT defines the fftw_mpi_ and fftwf_mpi_ names. The fftwl_mpi_ names are only declared. */
#ifndef FFTW3_MPI_H
#define FFTW3_MPI_H

#include <fftw3.h>
#include <mpi.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The least block that gives every index a rank. */
#define FFTW_MPI_DEFAULT_BLOCK (0)

/* For one dimension: the side may be in a private order. Here it is always in the natural one. */
#define FFTW_MPI_SCRAMBLED_IN (1U << 27)
#define FFTW_MPI_SCRAMBLED_OUT (1U << 28)
/* For more: the side is cut along dimension 1, and is stored as [n1][n0][n2]... */
#define FFTW_MPI_TRANSPOSED_IN (1U << 29)
#define FFTW_MPI_TRANSPOSED_OUT (1U << 30)

/* No function takes it. */
struct fftw_mpi_ddim_do_not_use_me {
  ptrdiff_t n, ib, ob;
};

/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types and names. */
/* clang-format off */

/* Runs of parameters, since a macro of C89 cannot take a list. */
#define ANYFFT_FFTW_ANY int rank, const ptrdiff_t* n
#define ANYFFT_FFTW_2D ptrdiff_t n0, ptrdiff_t n1
#define ANYFFT_FFTW_3D ptrdiff_t n0, ptrdiff_t n1, ptrdiff_t n2
#define ANYFFT_FFTW_RANGE_0 ptrdiff_t* local_n0, ptrdiff_t* local_0_start
#define ANYFFT_FFTW_RANGES ANYFFT_FFTW_RANGE_0, ptrdiff_t* local_n1, ptrdiff_t* local_1_start
#define ANYFFT_FFTW_LINE MPI_Comm comm, int sign, unsigned flags, \
  ptrdiff_t* local_ni, ptrdiff_t* local_i_start, ptrdiff_t* local_no, ptrdiff_t* local_o_start

/* The planners of a family, and execution on new arrays. */
#define ANYFFT_FFTW_MPI_FAMILY(NAME, family, In, Out, last, last2, last3) \
  NAME(plan) NAME(mpi_plan_##family##_2d)(ANYFFT_FFTW_2D, In* in, Out* out, MPI_Comm comm, last2(NAME)); \
  NAME(plan) NAME(mpi_plan_##family##_3d)(ANYFFT_FFTW_3D, In* in, Out* out, MPI_Comm comm, last3(NAME)); \
  NAME(plan) NAME(mpi_plan_##family)(ANYFFT_FFTW_ANY, In* in, Out* out, MPI_Comm comm, last(NAME)); \
  NAME(plan) NAME(mpi_plan_many_##family)(ANYFFT_FFTW_ANY, ptrdiff_t howmany, ptrdiff_t iblock, ptrdiff_t oblock, \
                                          In* in, Out* out, MPI_Comm comm, last(NAME)); \
  void NAME(mpi_execute_##family)(NAME(plan) plan, In* in, Out* out);

/* Everything of one precision. NAME puts the precision's prefix before a name. */
#define ANYFFT_FFTW_MPI_API(NAME, Real, Complex) \
  typedef struct fftw_mpi_ddim_do_not_use_me NAME(mpi_ddim); \
  \
  void NAME(mpi_init)(void); \
  void NAME(mpi_cleanup)(void); \
  \
  /* Each gives the calling rank's ranges, and returns how many elements to allocate. */ \
  ptrdiff_t NAME(mpi_local_size_2d)(ANYFFT_FFTW_2D, MPI_Comm comm, ANYFFT_FFTW_RANGE_0); \
  ptrdiff_t NAME(mpi_local_size_3d)(ANYFFT_FFTW_3D, MPI_Comm comm, ANYFFT_FFTW_RANGE_0); \
  ptrdiff_t NAME(mpi_local_size)(ANYFFT_FFTW_ANY, MPI_Comm comm, ANYFFT_FFTW_RANGE_0); \
  ptrdiff_t NAME(mpi_local_size_many)(ANYFFT_FFTW_ANY, ptrdiff_t howmany, ptrdiff_t block0, MPI_Comm comm, \
                                      ANYFFT_FFTW_RANGE_0); \
  ptrdiff_t NAME(mpi_local_size_2d_transposed)(ANYFFT_FFTW_2D, MPI_Comm comm, ANYFFT_FFTW_RANGES); \
  ptrdiff_t NAME(mpi_local_size_3d_transposed)(ANYFFT_FFTW_3D, MPI_Comm comm, ANYFFT_FFTW_RANGES); \
  ptrdiff_t NAME(mpi_local_size_transposed)(ANYFFT_FFTW_ANY, MPI_Comm comm, ANYFFT_FFTW_RANGES); \
  ptrdiff_t NAME(mpi_local_size_many_transposed)(ANYFFT_FFTW_ANY, ptrdiff_t howmany, ptrdiff_t block0, \
                                                 ptrdiff_t block1, MPI_Comm comm, ANYFFT_FFTW_RANGES); \
  ptrdiff_t NAME(mpi_local_size_1d)(ptrdiff_t n0, ANYFFT_FFTW_LINE); \
  ptrdiff_t NAME(mpi_local_size_many_1d)(ptrdiff_t n0, ptrdiff_t howmany, ANYFFT_FFTW_LINE); \
  \
  /* Planning and executing are collective. A planner gives a null pointer on every rank or on none. */ \
  NAME(plan) NAME(mpi_plan_dft_1d)(ptrdiff_t n0, Complex* in, Complex* out, MPI_Comm comm, int sign, unsigned flags); \
  ANYFFT_FFTW_MPI_FAMILY(NAME, dft, Complex, Complex, ANYFFT_FFTW_SIGN, ANYFFT_FFTW_SIGN, ANYFFT_FFTW_SIGN) \
  ANYFFT_FFTW_MPI_FAMILY(NAME, dft_r2c, Real, Complex, ANYFFT_FFTW_FLAGS, ANYFFT_FFTW_FLAGS, ANYFFT_FFTW_FLAGS) \
  ANYFFT_FFTW_MPI_FAMILY(NAME, dft_c2r, Complex, Real, ANYFFT_FFTW_FLAGS, ANYFFT_FFTW_FLAGS, ANYFFT_FFTW_FLAGS) \
  ANYFFT_FFTW_MPI_FAMILY(NAME, r2r, Real, Real, ANYFFT_FFTW_KINDS, ANYFFT_FFTW_2_KINDS, ANYFFT_FFTW_3_KINDS) \
  NAME(plan) NAME(mpi_plan_transpose)(ANYFFT_FFTW_2D, Real* in, Real* out, MPI_Comm comm, unsigned flags); \
  NAME(plan) NAME(mpi_plan_many_transpose)(ANYFFT_FFTW_2D, ptrdiff_t howmany, ptrdiff_t block0, ptrdiff_t block1, \
                                           Real* in, Real* out, MPI_Comm comm, unsigned flags); \
  \
  /* Collective: to rank 0, and from it. */ \
  void NAME(mpi_gather_wisdom)(MPI_Comm comm); \
  void NAME(mpi_broadcast_wisdom)(MPI_Comm comm);

ANYFFT_FFTW_MPI_API(FFTW_MANGLE_DOUBLE, double, fftw_complex)
ANYFFT_FFTW_MPI_API(FFTW_MANGLE_FLOAT, float, fftwf_complex)
ANYFFT_FFTW_MPI_API(FFTW_MANGLE_LONG_DOUBLE, long double, fftwl_complex)

/* clang-format on */
/* NOLINTEND(bugprone-macro-parentheses) */

#ifdef __cplusplus
}
#endif

#endif
