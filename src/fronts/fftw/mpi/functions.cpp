// The functions of fftw3-mpi.h, and their twins for fftw3-mpi.f03, which take a Fortran communicator.
#include <array>
#include <memory>
#include <string>

#include "distributed_plan.hpp"
#include "mpi/runner/programs_mpi.hpp"

namespace ANYFFT_FFTW_NAMESPACE {
namespace {

namespace distributed = detail::distributed;
using distributed::Handle;
using Kind = FFTW(r2r_kind);

struct Destination {
  Size *count = nullptr, *start = nullptr;

  void write(Range range) const {
    if (count != nullptr) *count = range.count;
    if (start != nullptr) *start = range.start;
  }
};

// These are not collective, and have no way to fail. A rank with a bad argument holds nothing, and goes on to
// the planner, which refuses on every rank.
template <class Find>
Size local_size(Handle comm, Destination first, Destination second, const Find& find) {
  LocalSize size;
  try {
    size = find(distributed::membership(comm));
  } catch (const std::exception& failure) {
    explain(failure);
  }
  first.write(size.first);
  second.write(size.second);
  return size.room;
}

Size line_size(const Extent& extent, Handle comm, int sign, unsigned flags, Destination in, Destination out) {
  return local_size(comm, in, out, [&](Membership member) {
    const Size length = extent.checked_lengths()[0];
    return local_size_of_line(
        {length, extent.howmany, extent.in_block, extent.in_block, sign == FFTW_FORWARD, flags}, member);
  });
}

// It is transposed if the caller asks about dimension 1.
Size grid_size(const Extent& extent, Handle comm, Destination first, Destination second = {}) {
  if (extent.rank == 1) return line_size(extent, comm, FFTW_FORWARD, 0, first, second);
  return local_size(comm, first, second, [&](Membership member) -> LocalSize {
    if (extent.rank == 0) return {{1}, {1}, extent.howmany};
    return local_size_of_grid(extent.checked_lengths(), extent.howmany, extent.in_block, extent.out_block,
                              second.count != nullptr, member);
  });
}

FFTW(plan) dft(const Extent& extent, Complex* in, Complex* out, Handle comm, int sign, unsigned flags) {
  return distributed_plan_or_null(
      comm, {extent, sign == FFTW_FORWARD ? kind::forward : kind::backward, {in, out}, flags});
}
FFTW(plan) dft_r2c(const Extent& extent, Real* in, Complex* out, Handle comm, unsigned flags) {
  return distributed_plan_or_null(comm, {extent, kind::real_forward, {in, out}, flags});
}
FFTW(plan) dft_c2r(const Extent& extent, Complex* in, Real* out, Handle comm, unsigned flags) {
  return distributed_plan_or_null(comm, {extent, kind::real_backward, {in, out}, flags});
}
FFTW(plan) r2r(const Extent& extent, Real* in, Real* out, Handle comm, const Kind* kinds, unsigned flags) {
  return distributed_plan_or_null(comm, {extent, kind::real_to_real, {in, out}, flags, kinds});
}
FFTW(plan) transpose(const Extent& extent, Real* in, Real* out, Handle comm, unsigned flags) {
  return distributed_plan_or_null(comm, {extent, kind::real_to_real, {in, out}, flags, nullptr, true});
}

// Every other rank's goes to rank 0, or that of rank 0 to every other. Wisdom is a hint, so a failure only
// leaves it as it was.
void pass_wisdom(Handle given, bool gathers) try {
  distributed::Communicator comm(given);
  std::string own;
  comm.together(distributed::Call::agree, [&] {
    const std::unique_ptr<char, decltype(&FFTW(free))> text(FFTW(export_wisdom_to_string)(), FFTW(free));
    own = text != nullptr ? text.get() : "";
  });
  for (int root = gathers ? 1 : 0; root < (gathers ? comm.ranks() : 1); ++root) {
    const std::string text = comm.text_of(root, own);
    if (gathers == (comm.rank() == 0)) FFTW(import_wisdom_from_string)(text.c_str());
  }
} catch (const std::exception& failure) {
  explain(failure);
}

}  // namespace

namespace from_c {
using Comm = Handle;
}

namespace from_fortran {
struct Comm {
  // NOLINTNEXTLINE(*-explicit-*): so one body serves both languages.
  operator Handle() const { return distributed::communicator_from_fortran(number); }
  int number;
};
}  // namespace from_fortran

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types and names.
#define EXPORTED extern "C" [[gnu::visibility("default")]]
#define FUNCTION(Result, name, parameters, ...)                             \
  namespace from_c {                                                        \
  EXPORTED Result FFTW(mpi_##name) parameters { return __VA_ARGS__; }       \
  }                                                                         \
  namespace from_fortran {                                                  \
  EXPORTED Result FFTW(mpi_##name##_f03) parameters { return __VA_ARGS__; } \
  }
#define LIST(...) __VA_ARGS__

// A level of the interface: the suffix of its names, its parameters and their Extent.
#define FOR_LEVELS(DEFINE, ...)                                                               \
  DEFINE(_2d, (Size n0, Size n1), ({2, std::array{n0, n1}.data()}), __VA_ARGS__)              \
  DEFINE(_3d, (Size n0, Size n1, Size n2), ({3, std::array{n0, n1, n2}.data()}), __VA_ARGS__) \
  DEFINE(, (int rank, const Size* n), ({rank, n}), __VA_ARGS__)

#define LOCAL_SIZES(suffix, shape, extent, ...)                                                 \
  FUNCTION(Size, local_size##suffix, (LIST shape, Comm comm, Size * count, Size * start),       \
           grid_size(LIST extent, comm, {count, start}))                                        \
  FUNCTION(Size, local_size##suffix##_transposed,                                               \
           (LIST shape, Comm comm, Size * count0, Size * start0, Size * count1, Size * start1), \
           grid_size(LIST extent, comm, {count0, start0}, {count1, start1}))

// `last` are the parameters after the communicator, and `passed` their names.
#define PLANNER(suffix, shape, extent, family, In, Out, last, passed)                                 \
  FUNCTION(FFTW(plan), plan_##family##suffix, (LIST shape, In * in, Out * out, Comm comm, LIST last), \
           family(LIST extent, in, out, comm, LIST passed))

#define MANY(family, In, Out, last, passed)                                                               \
  FUNCTION(FFTW(plan), plan_many_##family,                                                                \
           (int rank, const Size* n, Size howmany, Size iblock, Size oblock, In* in, Out* out, Comm comm, \
            LIST last),                                                                                   \
           family({rank, n, howmany, iblock, oblock}, in, out, comm, LIST passed))                        \
  EXPORTED void FFTW(mpi_execute_##family)(FFTW(plan) plan, In * in, Out * out) {                         \
    FFTW(execute_##family)(plan, in, out);                                                                \
  }

#define FAMILY(...) FOR_LEVELS(PLANNER, __VA_ARGS__) MANY(__VA_ARGS__)
// NOLINTEND(bugprone-macro-parentheses)

// clang-format off
FOR_LEVELS(LOCAL_SIZES, )
FUNCTION(Size, local_size_many, (int rank, const Size* n, Size howmany, Size block, Comm comm, Size* count, Size* start),
         grid_size({rank, n, howmany, block}, comm, {count, start}))
FUNCTION(Size, local_size_many_transposed,
         (int rank, const Size* n, Size howmany, Size block0, Size block1, Comm comm,
          Size* count0, Size* start0, Size* count1, Size* start1),
         grid_size({rank, n, howmany, block0, block1}, comm, {count0, start0}, {count1, start1}))
FUNCTION(Size, local_size_1d,
         (Size n0, Comm comm, int sign, unsigned flags, Size* in_count, Size* in_start, Size* out_count, Size* out_start),
         line_size({1, &n0}, comm, sign, flags, {in_count, in_start}, {out_count, out_start}))
FUNCTION(Size, local_size_many_1d,
         (Size n0, Size howmany, Comm comm, int sign, unsigned flags,
          Size* in_count, Size* in_start, Size* out_count, Size* out_start),
         line_size({1, &n0, howmany}, comm, sign, flags, {in_count, in_start}, {out_count, out_start}))

FAMILY(dft, Complex, Complex, (int sign, unsigned flags), (sign, flags))
PLANNER(_1d, (Size n0), ({1, &n0}), dft, Complex, Complex, (int sign, unsigned flags), (sign, flags))
FAMILY(dft_r2c, Real, Complex, (unsigned flags), (flags))
FAMILY(dft_c2r, Complex, Real, (unsigned flags), (flags))

MANY(r2r, Real, Real, (const Kind* kinds, unsigned flags), (kinds, flags))
PLANNER(, (int rank, const Size* n), ({rank, n}), r2r, Real, Real, (const Kind* kinds, unsigned flags), (kinds, flags))
PLANNER(_2d, (Size n0, Size n1), ({2, std::array{n0, n1}.data()}), r2r, Real, Real,
        (Kind kind0, Kind kind1, unsigned flags), (std::array{kind0, kind1}.data(), flags))
PLANNER(_3d, (Size n0, Size n1, Size n2), ({3, std::array{n0, n1, n2}.data()}), r2r, Real, Real,
        (Kind kind0, Kind kind1, Kind kind2, unsigned flags), (std::array{kind0, kind1, kind2}.data(), flags))

PLANNER(, (Size n0, Size n1), ({2, std::array{n0, n1}.data()}), transpose, Real, Real, (unsigned flags), (flags))
FUNCTION(FFTW(plan), plan_many_transpose,
         (Size n0, Size n1, Size howmany, Size block0, Size block1, Real* in, Real* out, Comm comm, unsigned flags),
         transpose({2, std::array{n0, n1}.data(), howmany, block0, block1}, in, out, comm, flags))

FUNCTION(void, gather_wisdom, (Comm comm), pass_wisdom(comm, true))
FUNCTION(void, broadcast_wisdom, (Comm comm), pass_wisdom(comm, false))
// clang-format on

EXPORTED void FFTW(mpi_init)() {}
EXPORTED void FFTW(mpi_cleanup)() { FFTW(cleanup)(); }

}  // namespace ANYFFT_FFTW_NAMESPACE
