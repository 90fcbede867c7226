/* The interface of FFTW 3, as AnyFFT serves it. Needs C89. docs/fftw.md lists where the two differ.
 *
 * AnyFFT defines the fftw_ (double) and fftwf_ (float) names. The fftwl_ and fftwq_ names are only declared,
 * so that a program can take them from FFTW itself. */
#ifndef FFTW3_H
#define FFTW3_H

#include <stddef.h>
#include <stdio.h>
#ifdef _WIN32
#include <stdlib.h>
#endif

#ifdef __cplusplus
extern "C" {
#endif

#define FFTW_FORWARD (-1)
#define FFTW_BACKWARD (+1)
#define FFTW_NO_TIMELIMIT (-1.0)

/* The effort of planning. Here it only decides what FFTW_WISDOM_ONLY finds. */
#define FFTW_ESTIMATE (64U)
#define FFTW_MEASURE (0U)
#define FFTW_PATIENT (32U)
#define FFTW_EXHAUSTIVE (8U)
#define FFTW_WISDOM_ONLY (1U << 21)

/* Any plan here preserves the input of an out-of-place transform, and takes arrays of any alignment. */
#define FFTW_DESTROY_INPUT (1U)
#define FFTW_PRESERVE_INPUT (16U)
#define FFTW_UNALIGNED (2U)
#define FFTW_CONSERVE_MEMORY (4U)

/* Switches of FFTW's own planner, which have no effect. */
#define FFTW_ESTIMATE_PATIENT (1U << 7)
#define FFTW_BELIEVE_PCOST (1U << 8)
#define FFTW_NO_DFT_R2HC (1U << 9)
#define FFTW_NO_NONTHREADED (1U << 10)
#define FFTW_NO_BUFFERING (1U << 11)
#define FFTW_NO_INDIRECT_OP (1U << 12)
#define FFTW_ALLOW_LARGE_GENERIC (1U << 13)
#define FFTW_NO_RANK_SPLITS (1U << 14)
#define FFTW_NO_VRANK_SPLITS (1U << 15)
#define FFTW_NO_VRECURSE (1U << 16)
#define FFTW_NO_SIMD (1U << 17)
#define FFTW_NO_SLOW (1U << 18)
#define FFTW_NO_FIXED_RADIX_LARGE_N (1U << 19)
#define FFTW_ALLOW_PRUNING (1U << 20)

/* These three tags enter the mangled names of C++ programs, so they are FFTW's. */
enum fftw_r2r_kind_do_not_use_me {
  FFTW_R2HC,
  FFTW_HC2R,
  FFTW_DHT,
  FFTW_REDFT00, /* DCT-I */
  FFTW_REDFT01, /* DCT-III */
  FFTW_REDFT10, /* DCT-II */
  FFTW_REDFT11, /* DCT-IV */
  FFTW_RODFT00, /* DST-I */
  FFTW_RODFT01, /* DST-III */
  FFTW_RODFT10, /* DST-II */
  FFTW_RODFT11  /* DST-IV */
};

/* A length, with the strides of the input and of the output. */
struct fftw_iodim_do_not_use_me {
  int n, is, os;
};
struct fftw_iodim64_do_not_use_me {
  ptrdiff_t n, is, os;
};

typedef void (*fftw_write_char_func_do_not_use_me)(char character, void* data);
typedef int (*fftw_read_char_func_do_not_use_me)(void* data);

/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types and names. */

/* Other headers, such as fftw3-mpi.h, build on these. */
#define FFTW_EXTERN extern
#define FFTW_CDECL
#define FFTW_CONCAT(first, second) first##second
#define FFTW_MANGLE_DOUBLE(name) FFTW_CONCAT(fftw_, name)
#define FFTW_MANGLE_FLOAT(name) FFTW_CONCAT(fftwf_, name)
#define FFTW_MANGLE_LONG_DOUBLE(name) FFTW_CONCAT(fftwl_, name)
#define FFTW_MANGLE_QUAD(name) FFTW_CONCAT(fftwq_, name)

/* A complex number is C99's if <complex.h> came first. */
#if defined(_Complex_I) && defined(complex) && defined(I) && !defined(FFTW_NO_Complex)
#define FFTW_DEFINE_COMPLEX(Real, Complex) typedef Real _Complex Complex
#else
#define FFTW_DEFINE_COMPLEX(Real, Complex) typedef Real Complex[2]
#endif

#if defined(_WIN32) && !defined(ANYFFT_BUILDING_FFTW)
#define ANYFFT_FFTW_DATA __declspec(dllimport) extern
#else
#define ANYFFT_FFTW_DATA extern
#endif

/* clang-format off */

/* The planners for lengths that are given one by one. */
#define ANYFFT_FFTW_FIXED_RANKS(NAME, family, In, Out, last1, last2, last3) \
  NAME(plan) NAME(plan_##family##_1d)(int n0, In* in, Out* out, last1(NAME)); \
  NAME(plan) NAME(plan_##family##_2d)(int n0, int n1, In* in, Out* out, last2(NAME)); \
  NAME(plan) NAME(plan_##family##_3d)(int n0, int n1, int n2, In* in, Out* out, last3(NAME));

/* The other planners of a family, and execution on new arrays. */
#define ANYFFT_FFTW_ANY_RANK(NAME, family, In, Out, last) \
  NAME(plan) NAME(plan_##family)(int rank, const int* n, In* in, Out* out, last(NAME)); \
  NAME(plan) NAME(plan_many_##family)(int rank, const int* n, int howmany, \
                                      In* in, const int* inembed, int istride, int idist, \
                                      Out* out, const int* onembed, int ostride, int odist, last(NAME)); \
  NAME(plan) NAME(plan_guru_##family)(ANYFFT_FFTW_DIMS(NAME(iodim)), In* in, Out* out, last(NAME)); \
  NAME(plan) NAME(plan_guru64_##family)(ANYFFT_FFTW_DIMS(NAME(iodim64)), In* in, Out* out, last(NAME)); \
  void NAME(execute_##family)(NAME(plan) plan, In* in, Out* out);

/* The same for complex numbers whose parts lie in two arrays. */
#define ANYFFT_FFTW_SPLIT(NAME, family, Real, arrays) \
  NAME(plan) NAME(plan_guru_split_##family)(ANYFFT_FFTW_DIMS(NAME(iodim)), arrays(Real), unsigned flags); \
  NAME(plan) NAME(plan_guru64_split_##family)(ANYFFT_FFTW_DIMS(NAME(iodim64)), arrays(Real), unsigned flags); \
  void NAME(execute_split_##family)(NAME(plan) plan, arrays(Real));

/* Runs of parameters, since a macro of C89 cannot take a list. */
#define ANYFFT_FFTW_DIMS(Dim) int rank, const Dim* dims, int howmany_rank, const Dim* howmany_dims
#define ANYFFT_FFTW_FLAGS(NAME) unsigned flags
#define ANYFFT_FFTW_SIGN(NAME) int sign, unsigned flags
#define ANYFFT_FFTW_KINDS(NAME) const NAME(r2r_kind)* kind, unsigned flags
#define ANYFFT_FFTW_1_KIND(NAME) NAME(r2r_kind) kind0, unsigned flags
#define ANYFFT_FFTW_2_KINDS(NAME) NAME(r2r_kind) kind0, NAME(r2r_kind) kind1, unsigned flags
#define ANYFFT_FFTW_3_KINDS(NAME) NAME(r2r_kind) kind0, NAME(r2r_kind) kind1, NAME(r2r_kind) kind2, unsigned flags
#define ANYFFT_FFTW_SPLIT_BOTH(Real) Real* ri, Real* ii, Real* ro, Real* io
#define ANYFFT_FFTW_SPLIT_OUT(Real) Real* in, Real* ro, Real* io
#define ANYFFT_FFTW_SPLIT_IN(Real) Real* ri, Real* ii, Real* out

/* Everything of one precision. NAME puts the precision's prefix before a name. */
#define FFTW_DEFINE_API(NAME, Real, Complex) \
  FFTW_DEFINE_COMPLEX(Real, Complex); \
  typedef struct NAME(plan_s)* NAME(plan); \
  typedef struct fftw_iodim_do_not_use_me NAME(iodim); \
  typedef struct fftw_iodim64_do_not_use_me NAME(iodim64); \
  typedef enum fftw_r2r_kind_do_not_use_me NAME(r2r_kind); \
  typedef fftw_write_char_func_do_not_use_me NAME(write_char_func); \
  typedef fftw_read_char_func_do_not_use_me NAME(read_char_func); \
  \
  ANYFFT_FFTW_FIXED_RANKS(NAME, dft, Complex, Complex, ANYFFT_FFTW_SIGN, ANYFFT_FFTW_SIGN, ANYFFT_FFTW_SIGN) \
  ANYFFT_FFTW_FIXED_RANKS(NAME, dft_r2c, Real, Complex, ANYFFT_FFTW_FLAGS, ANYFFT_FFTW_FLAGS, ANYFFT_FFTW_FLAGS) \
  ANYFFT_FFTW_FIXED_RANKS(NAME, dft_c2r, Complex, Real, ANYFFT_FFTW_FLAGS, ANYFFT_FFTW_FLAGS, ANYFFT_FFTW_FLAGS) \
  ANYFFT_FFTW_FIXED_RANKS(NAME, r2r, Real, Real, ANYFFT_FFTW_1_KIND, ANYFFT_FFTW_2_KINDS, ANYFFT_FFTW_3_KINDS) \
  ANYFFT_FFTW_ANY_RANK(NAME, dft, Complex, Complex, ANYFFT_FFTW_SIGN) \
  ANYFFT_FFTW_ANY_RANK(NAME, dft_r2c, Real, Complex, ANYFFT_FFTW_FLAGS) \
  ANYFFT_FFTW_ANY_RANK(NAME, dft_c2r, Complex, Real, ANYFFT_FFTW_FLAGS) \
  ANYFFT_FFTW_ANY_RANK(NAME, r2r, Real, Real, ANYFFT_FFTW_KINDS) \
  ANYFFT_FFTW_SPLIT(NAME, dft, Real, ANYFFT_FFTW_SPLIT_BOTH) \
  ANYFFT_FFTW_SPLIT(NAME, dft_r2c, Real, ANYFFT_FFTW_SPLIT_OUT) \
  ANYFFT_FFTW_SPLIT(NAME, dft_c2r, Real, ANYFFT_FFTW_SPLIT_IN) \
  \
  /* Plans. Each copy is destroyed on its own. The text of sprint_plan is released with free(). */ \
  void NAME(execute)(NAME(plan) plan); \
  NAME(plan) NAME(copy_plan)(NAME(plan) plan); \
  void NAME(destroy_plan)(NAME(plan) plan); \
  void NAME(print_plan)(NAME(plan) plan); \
  void NAME(fprint_plan)(NAME(plan) plan, FILE* file); \
  char* NAME(sprint_plan)(NAME(plan) plan); \
  void NAME(flops)(NAME(plan) plan, double* add, double* mul, double* fma); \
  double NAME(estimate_cost)(NAME(plan) plan); \
  double NAME(cost)(NAME(plan) plan); \
  void NAME(set_timelimit)(double seconds); \
  void NAME(cleanup)(void); \
  \
  /* Wisdom. Those that return an int give 1 for success. The exported string is released with free(). */ \
  void NAME(export_wisdom)(NAME(write_char_func) write_char, void* data); \
  void NAME(export_wisdom_to_file)(FILE* file); \
  int NAME(export_wisdom_to_filename)(const char* filename); \
  char* NAME(export_wisdom_to_string)(void); \
  int NAME(import_wisdom)(NAME(read_char_func) read_char, void* data); \
  int NAME(import_wisdom_from_file)(FILE* file); \
  int NAME(import_wisdom_from_filename)(const char* filename); \
  int NAME(import_wisdom_from_string)(const char* text); \
  int NAME(import_system_wisdom)(void); \
  void NAME(forget_wisdom)(void); \
  \
  /* Threads. A plan keeps the count that it was made with. */ \
  int NAME(init_threads)(void); \
  void NAME(plan_with_nthreads)(int count); \
  int NAME(planner_nthreads)(void); \
  void NAME(cleanup_threads)(void); \
  void NAME(make_planner_thread_safe)(void); \
  void NAME(threads_set_callback)( \
      void (*loop)(void* (*work)(char*), char* jobs, size_t job_size, int job_count, void* data), void* data); \
  \
  /* Memory. */ \
  void* NAME(malloc)(size_t bytes); \
  Real* NAME(alloc_real)(size_t count); \
  Complex* NAME(alloc_complex)(size_t count); \
  void NAME(free)(void* memory); \
  int NAME(alignment_of)(Real* address); \
  \
  ANYFFT_FFTW_DATA const char NAME(version)[]; \
  ANYFFT_FFTW_DATA const char NAME(cc)[]; \
  ANYFFT_FFTW_DATA const char NAME(codelet_optim)[];

FFTW_DEFINE_API(FFTW_MANGLE_DOUBLE, double, fftw_complex)
FFTW_DEFINE_API(FFTW_MANGLE_FLOAT, float, fftwf_complex)
FFTW_DEFINE_API(FFTW_MANGLE_LONG_DOUBLE, long double, fftwl_complex)

#if defined(__SIZEOF_FLOAT128__) && !defined(__CUDACC__) && !defined(__SYCL_DEVICE_ONLY__)
#if defined(_Complex_I) && defined(complex) && defined(I) && !defined(FFTW_NO_Complex)
/* GCC takes no _Complex after __float128. */
#undef FFTW_DEFINE_COMPLEX
#define FFTW_DEFINE_COMPLEX(Real, Complex) typedef _Complex float __attribute__((mode(TC))) Complex
#endif
FFTW_DEFINE_API(FFTW_MANGLE_QUAD, __float128, fftwq_complex)
#endif

/* On Windows a program may have another C run time than the DLL, with a heap and files of its own. So the calls
 * that take a FILE, or give text to free, bring the program's functions along. */
#define ANYFFT_FFTW_WITH_RUNTIME(NAME) \
  char* NAME(anyfft_sprint_plan)(NAME(plan) plan, void* (*allocate)(size_t)); \
  void NAME(anyfft_fprint_plan)(NAME(plan) plan, FILE* file, int (*put)(const char*, FILE*)); \
  char* NAME(anyfft_export_to_string)(void* (*allocate)(size_t)); \
  void NAME(anyfft_export_to_file)(FILE* file, int (*put)(const char*, FILE*)); \
  int NAME(anyfft_import_from_file)(FILE* file, int (*get)(FILE*), int (*put_back)(int, FILE*));

#if defined(_WIN32) && !defined(ANYFFT_BUILDING_FFTW)
ANYFFT_FFTW_WITH_RUNTIME(FFTW_MANGLE_DOUBLE)
ANYFFT_FFTW_WITH_RUNTIME(FFTW_MANGLE_FLOAT)
#define fftw_sprint_plan(plan) fftw_anyfft_sprint_plan(plan, malloc)
#define fftw_fprint_plan(plan, file) fftw_anyfft_fprint_plan(plan, file, fputs)
#define fftw_print_plan(plan) fftw_fprint_plan(plan, stdout)
#define fftw_export_wisdom_to_string() fftw_anyfft_export_to_string(malloc)
#define fftw_export_wisdom_to_file(file) fftw_anyfft_export_to_file(file, fputs)
#define fftw_import_wisdom_from_file(file) fftw_anyfft_import_from_file(file, fgetc, ungetc)
#define fftwf_sprint_plan(plan) fftwf_anyfft_sprint_plan(plan, malloc)
#define fftwf_fprint_plan(plan, file) fftwf_anyfft_fprint_plan(plan, file, fputs)
#define fftwf_print_plan(plan) fftwf_fprint_plan(plan, stdout)
#define fftwf_export_wisdom_to_string() fftwf_anyfft_export_to_string(malloc)
#define fftwf_export_wisdom_to_file(file) fftwf_anyfft_export_to_file(file, fputs)
#define fftwf_import_wisdom_from_file(file) fftwf_anyfft_import_from_file(file, fgetc, ungetc)
#endif

/* clang-format on */
/* NOLINTEND(bugprone-macro-parentheses) */

#ifdef __cplusplus
}
#endif

#endif
