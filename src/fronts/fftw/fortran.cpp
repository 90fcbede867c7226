// FFTW's legacy Fortran routines, dfftw_* or sfftw_*. What a C function returns is their first argument.
#include "fortran.hpp"

#include <algorithm>
#include <anyfft/error.hpp>
#include <cstdio>
#include <exception>
#include <string>
#include <vector>

#include "fronts/fortran/routine.hpp"
#include "os/environment.hpp"
#include "os/libraries.hpp"
#include "precision.hpp"

#ifdef ANYFFT_FFTW_FLOAT
#define ROUTINE(name, ...) ANYFFT_FORTRAN_ROUTINE(void, sfftw_##name, __VA_ARGS__)
#else
#define ROUTINE(name, ...) ANYFFT_FORTRAN_ROUTINE(void, dfftw_##name, __VA_ARGS__)
#endif

ANYFFT_REPLACEABLE anyfft::detail::fortran::Integers anyfft::detail::fortran::fftw_integers() {
  return Integers::lp64();
}

namespace {

using namespace ANYFFT_FFTW_NAMESPACE;
using namespace anyfft::detail::fortran;
using Plan = FFTW(plan);
using Kind = FFTW(r2r_kind);
using Number = const Integer*;
using Numbers = const Integer*;

int to_int(Numbers numbers, std::size_t index = 0) {
  const std::int64_t value = fftw_integers().read(numbers, index);
  if (!std::in_range<int>(value)) {
    throw anyfft::error(anyfft::errc::unsupported, "integer",
                        std::to_string(value) + " exceeds 32 bits, which only the guru planners allow");
  }
  return static_cast<int>(value);
}

unsigned to_flags(Number flags) { return static_cast<unsigned>(fftw_integers().read(flags)); }

Kind to_kind(Numbers kinds, std::size_t index = 0) { return static_cast<Kind>(to_int(kinds, index)); }

// Fortran lists the fastest dimension first, and C last. The C function refuses a negative rank.
template <auto convert>
auto reversed(Number rank, Numbers numbers) {
  std::vector<decltype(convert(numbers, 0))> result(std::max(to_int(rank), 0));
  for (std::size_t i = 0; i < result.size(); ++i) result[i] = convert(numbers, result.size() - 1 - i);
  return result;
}

// FFTW leaves a guru's dimensions in their order, although it reverses the kinds.
std::vector<FFTW(iodim64)> to_dims(Number rank, Numbers lengths, Numbers in_strides, Numbers out_strides) {
  const Integers integers = fftw_integers();
  std::vector<FFTW(iodim64)> dims(std::max(to_int(rank), 0));
  for (std::size_t i = 0; i < dims.size(); ++i) {
    dims[i] = {integers.read(lengths, i), integers.read(in_strides, i), integers.read(out_strides, i)};
  }
  return dims;
}

template <class Planner>
Plan plan_or_null(const Planner& planner) noexcept {
  try {
    return planner();
  } catch (const std::exception& failure) {
    if (anyfft::detail::os::environment("ANYFFT_VERBOSE") == "1")
      (void)std::fprintf(stderr, "%s\n", failure.what());
    return nullptr;
  }
}

}  // namespace

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types, names and lists.
// clang-format off

// The body of a planner, all of which have `plan` first and `flags` last.
#define PLAN_WITH(c_name, ...) \
  { *plan = plan_or_null([&] { return FFTW(c_name)(__VA_ARGS__, to_flags(flags)); }); }

// What each family has between its arrays and the flags: the parameters, and the arguments for C.
#define SIGN_PARAMETERS(rank) , Number sign
#define SIGN_ARGUMENTS(rank) , to_int(sign)
#define NO_PARAMETERS(rank)
#define NO_ARGUMENTS(rank)
#define KIND_PARAMETERS(rank) KIND_PARAMETERS_##rank
#define KIND_PARAMETERS_1 , Number kind_x
#define KIND_PARAMETERS_2 , Number kind_x, Number kind_y
#define KIND_PARAMETERS_3 , Number kind_x, Number kind_y, Number kind_z
#define KIND_PARAMETERS_ANY , Numbers kinds
#define KIND_ARGUMENTS(rank) KIND_ARGUMENTS_##rank
#define KIND_ARGUMENTS_1 , to_kind(kind_x)
#define KIND_ARGUMENTS_2 , to_kind(kind_y), to_kind(kind_x)
#define KIND_ARGUMENTS_3 , to_kind(kind_z), to_kind(kind_y), to_kind(kind_x)
#define KIND_ARGUMENTS_ANY , reversed<to_kind>(rank, kinds).data()

#define GURU_PARAMETERS \
  Number rank, Numbers n, Numbers is, Numbers os, Number loops, Numbers loop_n, Numbers loop_is, Numbers loop_os
#define GURU_ARGUMENTS \
  to_int(rank), to_dims(rank, n, is, os).data(), to_int(loops), to_dims(loops, loop_n, loop_is, loop_os).data()

#define FAMILY(family, In, Out, EXTRA) \
  ROUTINE(plan_##family##_1d, Plan* plan, Number nx, In* in, Out* out EXTRA##_PARAMETERS(1), Number flags) \
    PLAN_WITH(plan_##family##_1d, to_int(nx), in, out EXTRA##_ARGUMENTS(1)) \
  ROUTINE(plan_##family##_2d, Plan* plan, Number nx, Number ny, In* in, Out* out EXTRA##_PARAMETERS(2), \
          Number flags) \
    PLAN_WITH(plan_##family##_2d, to_int(ny), to_int(nx), in, out EXTRA##_ARGUMENTS(2)) \
  ROUTINE(plan_##family##_3d, Plan* plan, Number nx, Number ny, Number nz, In* in, \
          Out* out EXTRA##_PARAMETERS(3), Number flags) \
    PLAN_WITH(plan_##family##_3d, to_int(nz), to_int(ny), to_int(nx), in, out EXTRA##_ARGUMENTS(3)) \
  ROUTINE(plan_##family, Plan* plan, Number rank, Numbers n, In* in, Out* out EXTRA##_PARAMETERS(ANY), \
          Number flags) \
    PLAN_WITH(plan_##family, to_int(rank), reversed<to_int>(rank, n).data(), in, out EXTRA##_ARGUMENTS(ANY)) \
  ROUTINE(plan_many_##family, Plan* plan, Number rank, Numbers n, Number howmany, \
          In* in, Numbers inembed, Number istride, Number idist, \
          Out* out, Numbers onembed, Number ostride, Number odist EXTRA##_PARAMETERS(ANY), Number flags) \
    PLAN_WITH(plan_many_##family, to_int(rank), reversed<to_int>(rank, n).data(), to_int(howmany), \
              in, reversed<to_int>(rank, inembed).data(), to_int(istride), to_int(idist), \
              out, reversed<to_int>(rank, onembed).data(), to_int(ostride), to_int(odist) EXTRA##_ARGUMENTS(ANY)) \
  ROUTINE(plan_guru_##family, Plan* plan, GURU_PARAMETERS, In* in, Out* out EXTRA##_PARAMETERS(ANY), \
          Number flags) \
    PLAN_WITH(plan_guru64_##family, GURU_ARGUMENTS, in, out EXTRA##_ARGUMENTS(ANY)) \
  ROUTINE(execute_##family, const Plan* plan, In* in, Out* out) { FFTW(execute_##family)(*plan, in, out); }

FAMILY(dft, Complex, Complex, SIGN)
FAMILY(dft_r2c, Real, Complex, NO)
FAMILY(dft_c2r, Complex, Real, NO)
FAMILY(r2r, Real, Real, KIND)

ROUTINE(plan_guru_split_dft, Plan* plan, GURU_PARAMETERS, Real* ri, Real* ii, Real* ro, Real* io, Number flags)
  PLAN_WITH(plan_guru64_split_dft, GURU_ARGUMENTS, ri, ii, ro, io)
ROUTINE(plan_guru_split_dft_r2c, Plan* plan, GURU_PARAMETERS, Real* in, Real* ro, Real* io, Number flags)
  PLAN_WITH(plan_guru64_split_dft_r2c, GURU_ARGUMENTS, in, ro, io)
ROUTINE(plan_guru_split_dft_c2r, Plan* plan, GURU_PARAMETERS, Real* ri, Real* ii, Real* out, Number flags)
  PLAN_WITH(plan_guru64_split_dft_c2r, GURU_ARGUMENTS, ri, ii, out)

// clang-format on
// NOLINTEND(bugprone-macro-parentheses)

ROUTINE(execute, const Plan* plan) { FFTW(execute)(*plan); }
ROUTINE(execute_split_dft, const Plan* plan, Real* ri, Real* ii, Real* ro, Real* io) {
  FFTW(execute_split_dft)(*plan, ri, ii, ro, io);
}
ROUTINE(execute_split_dft_r2c, const Plan* plan, Real* in, Real* ro, Real* io) {
  FFTW(execute_split_dft_r2c)(*plan, in, ro, io);
}
ROUTINE(execute_split_dft_c2r, const Plan* plan, Real* ri, Real* ii, Real* out) {
  FFTW(execute_split_dft_c2r)(*plan, ri, ii, out);
}

ROUTINE(copy_plan, Plan* copy, const Plan* plan) { *copy = FFTW(copy_plan)(*plan); }
ROUTINE(destroy_plan, const Plan* plan) { FFTW(destroy_plan)(*plan); }
ROUTINE(print_plan, const Plan* plan) {
  FFTW(print_plan)(*plan);
  (void)std::fflush(stdout);  // Fortran's output has a buffer of its own.
}
ROUTINE(flops, const Plan* plan, double* add, double* mul, double* fma) { FFTW(flops)(*plan, add, mul, fma); }
ROUTINE(cost, double* cost, const Plan* plan) { *cost = FFTW(cost)(*plan); }
ROUTINE(estimate_cost, double* cost, const Plan* plan) { *cost = FFTW(estimate_cost)(*plan); }
ROUTINE(set_timelimit, const double* seconds) { FFTW(set_timelimit)(*seconds); }
ROUTINE(cleanup, void) { FFTW(cleanup)(); }

ROUTINE(forget_wisdom, void) { FFTW(forget_wisdom)(); }
ROUTINE(import_system_wisdom, Integer* ok) { fftw_integers().write(FFTW(import_system_wisdom)(), ok); }

ROUTINE(export_wisdom, void (*write)(char* character, void* data, std::size_t length), void* data) {
  auto put = [&](char character) { write(&character, data, 1); };
  const auto call = [](char character, void* closure) { (*static_cast<decltype(put)*>(closure))(character); };
  FFTW(export_wisdom)(call, &put);
}

// `read` gives a negative number at the end.
ROUTINE(import_wisdom, Integer* ok, void (*read)(Integer* character, void* data), void* data) {
  auto get = [&] {
    std::int64_t storage = 0;
    auto* const character = reinterpret_cast<Integer*>(&storage);
    read(character, data);
    const int value = saturated(fftw_integers().read(character));
    return value < 0 ? EOF : value;
  };
  const auto call = [](void* closure) { return (*static_cast<decltype(get)*>(closure))(); };
  fftw_integers().write(FFTW(import_wisdom)(call, &get), ok);
}

ROUTINE(init_threads, Integer* ok) { fftw_integers().write(FFTW(init_threads)(), ok); }
ROUTINE(plan_with_nthreads, Number count) {
  FFTW(plan_with_nthreads)(saturated(fftw_integers().read(count)));
}
ROUTINE(planner_nthreads, Integer* count) { fftw_integers().write(FFTW(planner_nthreads)(), count); }
ROUTINE(cleanup_threads, void) { FFTW(cleanup_threads)(); }
