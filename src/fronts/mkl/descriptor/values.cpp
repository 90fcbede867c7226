#include "fronts/mkl/descriptor/values.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <string>
#include <utility>

namespace anyfft::detail::onemkl {
namespace {

using descriptor::Configuration;
using descriptor::Parameter;
using descriptor::refuse;
using descriptor::Type;
using Given = Value::Type;
using Into = Destination::Type;

void check_size(config_param param, std::size_t size, std::size_t needed) {
  if (size != needed)
    refuse(param, "takes a vector of size " + std::to_string(needed) + ", not " + std::to_string(size));
}

bool is_int64(double value) { return value >= -0x1p63 && value < 0x1p63 && std::trunc(value) == value; }

config_value to_choice(config_param param, const Value& value) {
  if (value.type != Given::named && value.type != Given::integer) refuse(param, "takes a config_value");
  if (param == config_param::TRANSPOSE && (value.integer == 0 || value.integer == 1)) {
    return value.integer == 1 ? config_value::ALLOW : config_value::NONE;
  }
  if (!std::in_range<int>(value.integer)) refuse(param, "cannot be " + std::to_string(value.integer));
  return static_cast<config_value>(value.integer);
}

std::int64_t to_integer(config_param param, const Value& value) {
  if (value.type == Given::integer) return value.integer;
  if (value.type != Given::vector) refuse(param, "takes an integer");
  check_size(param, value.integer, 1);
  return *static_cast<const std::int64_t*>(value.array);
}

double to_scale(config_param param, const Value& value) {
  if (value.type == Given::real) return value.real;
  if (value.type != Given::integer && value.type != Given::vector) refuse(param, "takes a number");
  const std::int64_t integer = to_integer(param, value);
  const auto scale = static_cast<double>(integer);
  if (!is_int64(scale) || static_cast<std::int64_t>(scale) != integer) {
    refuse(param, std::to_string(integer) + " is not exact as a double");
  }
  return scale;
}

const void* to_array(config_param param, const Value& value, std::size_t size) {
  if (value.type == Given::integer && size == 1) return &value.integer;
  if (value.type == Given::vector) {
    check_size(param, value.integer, size);
  } else if (value.type != Given::array) {
    refuse(param, "takes " + std::to_string(size) + " integers, as a vector or an array");
  }
  return value.array;
}

[[noreturn]] void refuse_type(config_param param, const char* types) {
  refuse(param, std::string("is read into ") + types);
}

template <class T>
void store(const Destination& destination, const T& value) {
  std::memcpy(destination.pointer, &value, sizeof value);
}

void write_scale(const Configuration& configuration, config_param param, const Destination& destination) {
  const double scale = configuration.scale(param);
  const Into own = configuration.precision() == precision::f32 ? Into::f32 : Into::f64;
  const Into type = destination.type == Into::untyped ? own : destination.type;
  if (type == Into::f32) {
    store(destination, static_cast<float>(scale));
  } else if (type == Into::f64) {
    store(destination, scale);
  } else if ((type == Into::int64 || type == Into::vector) && is_int64(scale)) {
    write(param, std::array{static_cast<std::int64_t>(scale)}, destination);
  } else {
    refuse_type(param, "a float or a double, or a 64-bit integer if it is one");
  }
}

}  // namespace

bool set_value(Configuration& configuration, config_param param, const Value& value) {
  const Parameter& parameter = descriptor::writable(param, configuration.dialect());
  switch (parameter.type) {
    case Type::choice:
      return configuration.set_choice(parameter, to_choice(param, value));
    case Type::integer:
      return configuration.set_integer(parameter, to_integer(param, value));
    case Type::scale:
      return configuration.set_scale(parameter, to_scale(param, value));
    default:
      return configuration.set_array(parameter, to_array(param, value, configuration.array_size(param)));
  }
}

void write(config_param param, config_value value, const Destination& destination) {
  const Into own = param == config_param::FORWARD_DOMAIN ? Into::domain
                   : param == config_param::PRECISION    ? Into::precision
                                                         : Into::config_value;
  const Into type = destination.type;
  if (type == own || type == Into::dfti_value || type == Into::int32 || type == Into::untyped) {
    store(destination, value);
  } else if (type == Into::boolean && param == config_param::TRANSPOSE) {
    store(destination, value != config_value::NONE);
  } else {
    refuse_type(param, own == Into::domain      ? "a domain"
                       : own == Into::precision ? "a precision"
                                                : "a config_value");
  }
}

void write(config_param param, std::span<const std::int64_t> values, const Destination& destination) {
  if (destination.type == Into::vector) {
    auto& vector = *static_cast<std::vector<std::int64_t>*>(destination.pointer);
    check_size(param, vector.size(), values.size());
    std::ranges::copy(values, vector.begin());
  } else if (destination.type == Into::int64 || destination.type == Into::untyped) {
    std::memcpy(destination.pointer, values.data(), values.size_bytes());
  } else if (destination.type == Into::int32 && values.size() == 1 && std::in_range<int>(values[0])) {
    store(destination, static_cast<int>(values[0]));
  } else {
    refuse_type(param, "64-bit integers");
  }
}

void get_value(const Configuration& configuration, config_param param, const Destination& destination) {
  switch (descriptor::readable(param, configuration.dialect()).type) {
    case Type::choice:
      write(param, configuration.choice(param), destination);
      break;
    case Type::integer:
      write(param, std::array{configuration.integer(param)}, destination);
      break;
    case Type::scale:
      write_scale(configuration, param, destination);
      break;
    case Type::lengths:
    case Type::strides:
      write(param, configuration.array(param), destination);
      break;
    case Type::text: {
      if (destination.type != Into::text && destination.type != Into::untyped)
        refuse_type(param, "an array of char");
      auto* text = static_cast<char*>(destination.pointer);
      text[descriptor::version_text().copy(text, DFTI_VERSION_LENGTH - 1)] = '\0';
    }
  }
}

}  // namespace anyfft::detail::onemkl
