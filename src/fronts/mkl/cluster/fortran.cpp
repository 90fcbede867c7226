// The routines behind the module MKL_CDFT. Its first length is the fastest, and its indices start at 1.
#include <array>
#include <cstring>

#include "fronts/mkl/cluster/descriptor.hpp"
#include "fronts/mkl/fortran/routine.hpp"
#include "mpi/runner/programs_mpi.hpp"

namespace {

using namespace anyfft::detail;
using cluster::Descriptor;
using fortran::Form, fortran::Integer, fortran::mkl_integers, fortran::Result;

std::int64_t read(const Integer* integer) { return mkl_integers().read(integer); }

class InFortran final : public cluster::Destination {
 public:
  using Destination::Destination;

  void write_choice(int choice) const override { write(choice); }
  void write_count(std::int64_t count) const override { write(count); }
  void write_start(std::int64_t start) const override { write(start + 1); }
  void write_lengths(std::span<const std::int64_t> lengths) const override {
    for (std::size_t i = 0; i < lengths.size(); ++i) write(lengths[lengths.size() - 1 - i], i);
  }
  void write_comm(distributed::Handle comm) const override { std::memcpy(pointer, &comm, sizeof(int)); }

 private:
  void write(std::int64_t value, std::size_t index = 0) const {
    if (!mkl_integers().can_hold(value)) distributed::refuse("value", "does not fit a default integer");
    mkl_integers().write(value, static_cast<Integer*>(pointer), index);
  }
};

Result create(int comm, Descriptor** handle, const Integer* precision, const Integer* domain,
              const Integer* rank, const Integer* lengths, Form form) {
  const std::int64_t given = read(rank), most = form == Form::scalar ? 1 : anyfft::max_rank;
  const std::size_t count = given >= 1 && given <= most ? given : 0;
  std::array<std::int64_t, anyfft::max_rank> reversed{};
  for (std::size_t i = 0; i < count; ++i) reversed[count - 1 - i] = mkl_integers().read(lengths, i);
  const Result status = cluster::create(distributed::communicator_from_fortran(comm), handle, read(precision),
                                        read(domain), std::span(reversed).first(count));
  if (status == DFTI_NO_ERROR) (*handle)->given_comm = comm;
  return status;
}

}  // namespace

#define ROUTINE(name, NAME, ...) \
  ANYFFT_MKL_ROUTINE(Result, dfti##name##_internal, DFTI##NAME##_INTERNAL, __VA_ARGS__)

#define CREATE(name, NAME, form)                                                                          \
  ROUTINE(createdescriptordm##name, CREATEDESCRIPTORDM##NAME, const int* comm, Descriptor** handle,       \
          const Integer* precision, const Integer* domain, const Integer* rank, const Integer* lengths) { \
    return create(*comm, handle, precision, domain, rank, lengths, form);                                 \
  }

#define SET(name, NAME, Value, setting)                                                      \
  ROUTINE(setvaluedm##name, SETVALUEDM##NAME, Descriptor** handle, const Integer* parameter, \
          const Value* value) {                                                              \
    return cluster::set(*handle, read(parameter), setting);                                  \
  }

#define COMPUTE(name, NAME, forward)                                                          \
  ROUTINE(compute##name##dmi, COMPUTE##NAME##DMI, Descriptor** handle, void* data) {          \
    return cluster::compute(*handle, forward, data, std::nullopt);                            \
  }                                                                                           \
  ROUTINE(compute##name##dmo, COMPUTE##NAME##DMO, Descriptor** handle, void* in, void* out) { \
    return cluster::compute(*handle, forward, in, out);                                       \
  }

CREATE(1, 1, Form::scalar)
CREATE(n, N, Form::array)
SET(i, I, Integer, read(value))
SET(f, F, float, double{*value})
SET(d, D, double, *value)
SET(p, P, void, value)
COMPUTE(forward, FORWARD, true)
COMPUTE(backward, BACKWARD, false)

ROUTINE(getvaluedm, GETVALUEDM, Descriptor** handle, const Integer* parameter, void* value) {
  return cluster::get(*handle, read(parameter), InFortran(value));
}

ROUTINE(commitdescriptordm, COMMITDESCRIPTORDM, Descriptor** handle) { return cluster::commit(*handle); }

ROUTINE(freedescriptordm, FREEDESCRIPTORDM, Descriptor** handle) { return cluster::release(handle); }
