// The arguments of set_value and get_value, with their types erased. Needs no SYCL. Not for programs.
#pragma once

#include <anyfft/onemkl/config.hpp>
#include <cstdint>

namespace anyfft::detail::onemkl {

using oneapi::mkl::dft::config_param;
using oneapi::mkl::dft::config_value;

// The argument of set_value.
struct Value {
  enum class Type { named, integer, real, array, vector, other } type = Type::other;
  std::int64_t integer = 0;  // Also a named value's number, and a vector's size.
  double real = 0;
  const void* array = nullptr;  // Of 64-bit integers.
};

// The argument of get_value.
struct Destination {
  enum class Type {
    config_value,
    dfti_value,
    domain,
    precision,
    int32,
    int64,
    vector,
    f32,
    f64,
    boolean,
    text,
    untyped
  };
  Type type;
  void* pointer;
};

}  // namespace anyfft::detail::onemkl
