// DftiSetValue and DftiGetValue, from Fortran. The routine's name gives the value's type, which must suit the
// parameter.
#include <algorithm>
#include <array>
#include <span>
#include <string>
#include <string_view>

#include "fronts/mkl/fortran/routine.hpp"

namespace {

using namespace anyfft::detail;
using namespace anyfft::detail::fortran;
using descriptor::Param;
using descriptor::Type;

struct Target {
  Handle handle;
  DFTI_CONFIG_PARAM parameter;
  Type type;

  [[noreturn]] void refuse_type() const {
    const auto id = static_cast<Param>(parameter);
    if (type == Type::scale) descriptor::refuse(id, "takes a real");
    if (type == Type::text) descriptor::refuse(id, "takes a string");
    if (type == Type::lengths || type == Type::strides) descriptor::refuse(id, "takes an array of integers");
    descriptor::refuse(id, "takes one integer");
  }
};

// How many integers the parameter has. The one length of rank 1 may have either form.
std::size_t size_of(const Target& target, Form form) {
  if (target.type == Type::choice || target.type == Type::integer) {
    if (form == Form::array) target.refuse_type();
    return 1;
  }
  if (target.type == Type::scale || target.type == Type::text) target.refuse_type();
  MKL_LONG rank = 0;
  in_c.get(target.handle, DFTI_DIMENSION, &rank);
  const std::size_t size = target.type == Type::strides ? rank + 1 : rank;
  if (form == Form::scalar && size > 1) target.refuse_type();
  return size;
}

// From Fortran's order of the axes to C's, or back. Strides begin with the offset.
void reverse_axes(const Target& target, std::span<std::int64_t> values) {
  std::ranges::reverse(values.subspan(target.type == Type::strides ? 1 : 0));
}

template <Form form>
Result set_integers(const Target& target, const Integer* given) {
  const Integers integers = mkl_integers();
  descriptor::Strides storage{};
  const std::span values = std::span(storage).first(size_of(target, form));
  for (std::size_t i = 0; i < values.size(); ++i) values[i] = integers.read(given, i);
  reverse_axes(target, values);
  if (target.type == Type::choice || target.parameter == DFTI_THREAD_LIMIT) {
    return in_c.set(target.handle, target.parameter, saturated(values[0]));
  }
  return target.type == Type::integer ? in_c.set(target.handle, target.parameter, values[0])
                                      : in_c.set(target.handle, target.parameter, values.data());
}

template <Form form>
Result get_integers(const Target& target, Integer* destination) {
  const Integers integers = mkl_integers();
  descriptor::Strides storage{};
  const std::span values = std::span(storage).first(size_of(target, form));
  if (target.type == Type::choice) {
    int choice = 0;
    in_c.get(target.handle, target.parameter, &choice);
    values[0] = choice;
  } else {
    in_c.get(target.handle, target.parameter, values.data());
  }
  if (!std::ranges::all_of(values, [&](std::int64_t value) { return integers.can_hold(value); })) {
    return DFTI_1D_LENGTH_EXCEEDS_INT32;
  }
  reverse_axes(target, values);
  for (std::size_t i = 0; i < values.size(); ++i) integers.write(values[i], destination, i);
  return DFTI_NO_ERROR;
}

template <class Real>
Result set_scale(const Target& target, const Real* scale) {
  if (target.type != Type::scale) target.refuse_type();
  return in_c.set(target.handle, target.parameter, double{*scale});
}

// C's function writes a scale in the descriptor's precision.
template <class Real>
Result get_scale(const Target& target, Real* scale) {
  if (target.type != Type::scale) target.refuse_type();
  const auto read_as = [&](auto stored) {
    in_c.get(target.handle, target.parameter, &stored);
    return static_cast<Real>(stored);
  };
  int precision = 0;
  in_c.get(target.handle, DFTI_PRECISION, &precision);
  *scale = precision == DFTI_SINGLE ? read_as(0.0F) : read_as(0.0);
  return DFTI_NO_ERROR;
}

Result set_text(const Target& target, const char* text, std::size_t length) {
  if (target.type != Type::text) target.refuse_type();
  return in_c.set(target.handle, target.parameter, std::string(text, length).c_str());
}

Result get_text(const Target& target, char* destination, std::size_t length) {
  if (target.type != Type::text) target.refuse_type();
  std::array<char, DFTI_VERSION_LENGTH> text{};
  in_c.get(target.handle, target.parameter, text.data());
  write_text(text.data(), destination, length);
  return DFTI_NO_ERROR;
}

// The action gets a live handle and a known parameter, so reading a value cannot fail.
template <auto action, class... Value>
Result with_target(const char* name, Handle* handle, const Integer* parameter, Value... value) {
  const int arrays = in_c.array_count(*handle);
  if (arrays == dfti::foreign_handle) return pass_on(name, handle, parameter, value...);
  if (arrays == 0) return DFTI_BAD_DESCRIPTOR;
  return dfti::status_of([&] {
    const descriptor::Parameter& known =
        descriptor::readable(Param{saturated(mkl_integers().read(parameter))}, descriptor::Dialect::c);
    return action(Target{*handle, static_cast<DFTI_CONFIG_PARAM>(known.id), known.type}, value...);
  });
}

}  // namespace

#define ACCESS(name, NAME, action, Pointer)                                                          \
  ANYFFT_DFTI_ROUTINE(Result, name, NAME, Handle* handle, const Integer* parameter, Pointer value) { \
    return with_target<action>(__func__, handle, parameter, value);                                  \
  }

ACCESS(set_value_intval, SET_VALUE_INTVAL, set_integers<Form::scalar>, const Integer*)
ACCESS(set_value_intvec, SET_VALUE_INTVEC, set_integers<Form::array>, const Integer*)
ACCESS(set_value_sglval, SET_VALUE_SGLVAL, set_scale<float>, const float*)
ACCESS(set_value_dblval, SET_VALUE_DBLVAL, set_scale<double>, const double*)
ACCESS(get_value_intval, GET_VALUE_INTVAL, get_integers<Form::scalar>, Integer*)
ACCESS(get_value_intvec, GET_VALUE_INTVEC, get_integers<Form::array>, Integer*)
ACCESS(get_value_sglval, GET_VALUE_SGLVAL, get_scale<float>, float*)
ACCESS(get_value_dblval, GET_VALUE_DBLVAL, get_scale<double>, double*)

ANYFFT_DFTI_ROUTINE(Result, set_value_chars, SET_VALUE_CHARS, Handle* handle, const Integer* parameter,
                    const char* text, std::size_t length) {
  return with_target<set_text>(__func__, handle, parameter, text, length);
}

ANYFFT_DFTI_ROUTINE(Result, get_value_chars, GET_VALUE_CHARS, Handle* handle, const Integer* parameter,
                    char* text, std::size_t length) {
  return with_target<get_text>(__func__, handle, parameter, text, length);
}
