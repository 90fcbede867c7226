// A descriptor's life, from Fortran: create, copy, commit, compute and free.
#include <algorithm>
#include <array>
#include <string>

#include "fronts/mkl/fortran/routine.hpp"

namespace {

using namespace anyfft::detail;
using namespace anyfft::detail::fortran;

// Fortran's first length is the fastest, and C's last.
Result create(Handle* handle, std::int64_t precision, const Integer* domain, const Integer* rank,
              const Integer* lengths, Form form) {
  const Integers integers = mkl_integers();
  const std::int64_t count = integers.read(rank), forward_domain = integers.read(domain);
  *handle = nullptr;
  if (count < 1 || count > (form == Form::scalar ? 1 : anyfft::max_rank) ||
      (precision != DFTI_SINGLE && precision != DFTI_DOUBLE) ||
      (forward_domain != DFTI_REAL && forward_domain != DFTI_COMPLEX)) {
    return DFTI_INVALID_CONFIGURATION;
  }
  std::array<MKL_LONG, anyfft::max_rank> reversed{};
  for (std::int64_t i = 0; i < count; ++i) reversed[count - 1 - i] = integers.read(lengths, i);
  auto* const make = precision == DFTI_SINGLE ? in_c.create_single : in_c.create_double;
  return make(handle, static_cast<DFTI_CONFIG_VALUE>(forward_domain), count, reversed.data());
}

// A precision that is a real must be that of its own kind.
std::int64_t only(int precision, double given) { return given == precision ? precision : 0; }

[[gnu::cold]] Result refuse_arrays(int given, int needed) {
  return dfti::status_of([&]() -> Result {
    descriptor::refuse(descriptor::Param::PLACEMENT,
                       "with this and COMPLEX_STORAGE the number of arrays is " + std::to_string(needed) +
                           ", but the call has " + std::to_string(given));
  });
}

// Unlike C's, a Fortran call shows how many arrays it has.
template <class... Arrays>
Result compute(decltype(&DftiComputeForward) compute_in_c, const char* name, Handle* handle,
               Arrays... arrays) {
  constexpr int given = sizeof...(arrays);
  const int needed = in_c.array_count(*handle);
  if (needed == given) [[likely]] {
    const Result status = compute_in_c(*handle, arrays...);
    // Intel's Fortran has another status than its C for a descriptor that is not committed.
    return status == DFTI_INVALID_CONFIGURATION ? DFTI_INCONSISTENT_CONFIGURATION : status;
  }
  if (needed == dfti::foreign_handle) return pass_on(name, handle, arrays...);
  return needed == 0 ? DFTI_BAD_DESCRIPTOR : refuse_arrays(given, needed);
}

}  // namespace

#define CREATE(name, NAME, Precision, precision_value, form)                                      \
  ANYFFT_DFTI_ROUTINE(Result, create_descriptor_##name, CREATE_DESCRIPTOR_##NAME, Handle* handle, \
                      const Precision* precision, const Integer* domain, const Integer* rank,     \
                      const Integer* lengths) {                                                   \
    return create(handle, precision_value, domain, rank, lengths, form);                          \
  }

CREATE(1d, 1D, Integer, mkl_integers().read(precision), Form::scalar)
CREATE(highd, HIGHD, Integer, mkl_integers().read(precision), Form::array)
CREATE(s_1d, S_1D, float, only(DFTI_SINGLE, *precision), Form::scalar)
CREATE(s_md, S_MD, float, only(DFTI_SINGLE, *precision), Form::array)
CREATE(d_1d, D_1D, double, only(DFTI_DOUBLE, *precision), Form::scalar)
CREATE(d_md, D_MD, double, only(DFTI_DOUBLE, *precision), Form::array)

ANYFFT_DFTI_ROUTINE(Result, copy_descriptor_external, COPY_DESCRIPTOR_EXTERNAL, Handle* handle,
                    Handle* copy) {
  return is_foreign(handle) ? pass_on(__func__, handle, copy) : in_c.copy(*handle, copy);
}

ANYFFT_DFTI_ROUTINE(Result, commit_descriptor_external, COMMIT_DESCRIPTOR_EXTERNAL, Handle* handle) {
  return is_foreign(handle) ? pass_on(__func__, handle) : in_c.commit(*handle);
}

ANYFFT_DFTI_ROUTINE(Result, free_descriptor_external, FREE_DESCRIPTOR_EXTERNAL, Handle* handle) {
  return is_foreign(handle) ? pass_on(__func__, handle) : in_c.free(handle);
}

// A name has a letter for each array's type, which is not checked.
#define COMPUTE(direction, types, NAME, ...) \
  ANYFFT_DFTI_ROUTINE(Result, compute_##direction##_##types, COMPUTE_##NAME, Handle* handle, __VA_ARGS__)
#define COMPUTE_1(direction, types, NAME) \
  COMPUTE(direction, types, NAME, void* a) { return compute(in_c.direction, __func__, handle, a); }
#define COMPUTE_2(direction, types, NAME)                   \
  COMPUTE(direction, types, NAME, void* a, void* b) {       \
    return compute(in_c.direction, __func__, handle, a, b); \
  }
#define COMPUTE_4(direction, types, NAME)                               \
  COMPUTE(direction, types, NAME, void* a, void* b, void* c, void* d) { \
    return compute(in_c.direction, __func__, handle, a, b, c, d);       \
  }

COMPUTE_1(forward, s, FORWARD_S)
COMPUTE_1(forward, c, FORWARD_C)
COMPUTE_1(forward, d, FORWARD_D)
COMPUTE_1(forward, z, FORWARD_Z)
COMPUTE_2(forward, ss, FORWARD_SS)
COMPUTE_2(forward, sc, FORWARD_SC)
COMPUTE_2(forward, cc, FORWARD_CC)
COMPUTE_2(forward, dd, FORWARD_DD)
COMPUTE_2(forward, dz, FORWARD_DZ)
COMPUTE_2(forward, zz, FORWARD_ZZ)
COMPUTE_4(forward, ssss, FORWARD_SSSS)
COMPUTE_4(forward, dddd, FORWARD_DDDD)

COMPUTE_1(backward, s, BACKWARD_S)
COMPUTE_1(backward, c, BACKWARD_C)
COMPUTE_1(backward, d, BACKWARD_D)
COMPUTE_1(backward, z, BACKWARD_Z)
COMPUTE_2(backward, ss, BACKWARD_SS)
COMPUTE_2(backward, cs, BACKWARD_CS)
COMPUTE_2(backward, cc, BACKWARD_CC)
COMPUTE_2(backward, dd, BACKWARD_DD)
COMPUTE_2(backward, zd, BACKWARD_ZD)
COMPUTE_2(backward, zz, BACKWARD_ZZ)
COMPUTE_4(backward, ssss, BACKWARD_SSSS)
COMPUTE_4(backward, dddd, BACKWARD_DDDD)

ANYFFT_DFTI_ROUTINE(Result, error_class_external, ERROR_CLASS_EXTERNAL, const Integer* status,
                    const Integer* error_class) {
  const Integers integers = mkl_integers();
  return integers.read(status) == integers.read(error_class) ? 1 : 0;
}

// A function whose result is a string gets that string, and its length, first.
ANYFFT_DFTI_ROUTINE(void, error_message_external, ERROR_MESSAGE_EXTERNAL, char* message, std::size_t length,
                    const Integer* status) {
  write_text(in_c.message(mkl_integers().read(status)), message, length);
}
