// DftiSetValue and DftiGetValue. The parameter decides the type of the variadic argument.
#include <algorithm>
#include <cstdarg>
#include <cstring>
#include <string_view>
#include <utility>

#include "fronts/mkl/dfti/handles.hpp"
#include "os/thread_count.hpp"

namespace {

using namespace anyfft::detail::descriptor;
using namespace anyfft::detail::dfti;

void copy_text(std::string_view text, char* destination, std::size_t capacity) {
  destination[text.copy(destination, capacity - 1)] = '\0';
}

// As in Intel's library, a choice or a number uncommits the descriptor even if it is unchanged or refused.
// A name, an unchanged scale, null strides and an unknown parameter do not.
MKL_LONG set(Descriptor& descriptor, Param id, va_list argument) {
  Configuration& configuration = descriptor.configuration;
  const Type type = readable(id, Dialect::c).type;
  if (type == Type::choice || (type == Type::integer && id != Param::DIMENSION)) descriptor.plans = nullptr;
  const Parameter& parameter = writable(id, Dialect::c);
  switch (type) {
    case Type::choice: {
      const Choice value{va_arg(argument, int)};
      constexpr Choice forward_scrambled{50};  // Retired from Intel's header.
      if (id == Param::ORDERING &&
          (value == forward_scrambled || (value == Choice::BACKWARD_SCRAMBLED && configuration.is_real()))) {
        return DFTI_UNIMPLEMENTED;
      }
      configuration.set_choice(parameter, value);
      if (id == Param::CONJUGATE_EVEN_STORAGE && value == Choice::COMPLEX_COMPLEX)
        configuration.unset(Param::PACKED_FORMAT);
      break;
    }
    case Type::integer:
      configuration.set_integer(
          parameter, id == Param::THREAD_LIMIT ? va_arg(argument, int) : va_arg(argument, MKL_LONG));
      break;
    case Type::scale:
      if (configuration.set_scale(parameter, va_arg(argument, double))) descriptor.plans = nullptr;
      break;
    case Type::lengths:
    case Type::strides: {
      const void* const longs = va_arg(argument, const void*);
      configuration.set_array(
          parameter, longs != nullptr ? read_longs(longs, configuration.array_size(id)).data() : nullptr);
      descriptor.plans = nullptr;
      break;
    }
    case Type::text: {
      const char* text = va_arg(argument, const char*);
      if (text == nullptr) return DFTI_INCONSISTENT_CONFIGURATION;
      copy_text({text, strnlen(text, DFTI_MAX_NAME_LENGTH - 1)}, descriptor.name.data(),
                DFTI_MAX_NAME_LENGTH);
    }
  }
  return DFTI_NO_ERROR;
}

MKL_LONG integer(const Descriptor& descriptor, Param id) {
  if (id != Param::THREAD_LIMIT || descriptor.plans == nullptr) return descriptor.configuration.integer(id);
  return anyfft::detail::os::allowed_threads(descriptor.plans->options().threads);
}

MKL_LONG get(const Descriptor& descriptor, Param id, void* destination) {
  const Configuration& configuration = descriptor.configuration;
  const Type type = readable(id, Dialect::c).type;
  if (destination == nullptr) return DFTI_INCONSISTENT_CONFIGURATION;
  const auto store = [&](const auto& value) { std::memcpy(destination, &value, sizeof value); };
  if (id == Param::COMMIT_STATUS) {
    store(descriptor.plans != nullptr ? Choice::COMMITTED : Choice::UNCOMMITTED);
  } else if (type == Type::choice) {
    store(configuration.choice(id));
  } else if (type == Type::integer) {
    store(static_cast<MKL_LONG>(integer(descriptor, id)));
  } else if (type == Type::scale && configuration.precision() == anyfft::precision::f32) {
    store(static_cast<float>(configuration.scale(id)));
  } else if (type == Type::scale) {
    store(configuration.scale(id));
  } else if (type == Type::text) {
    copy_text(id == Param::VERSION ? version_text() : descriptor.name.data(), static_cast<char*>(destination),
              DFTI_VERSION_LENGTH);
  } else {
    std::array<MKL_LONG, anyfft::max_rank + 1> longs{};
    const std::span values = configuration.array(id);
    if (!std::ranges::all_of(values, [](std::int64_t each) { return std::in_range<MKL_LONG>(each); }))
      return DFTI_1D_LENGTH_EXCEEDS_INT32;  // A default stride can.
    std::ranges::copy(values, longs.begin());
    std::memcpy(destination, longs.data(), values.size() * sizeof(MKL_LONG));
  }
  return DFTI_NO_ERROR;
}

// A scale is a double, and any other value travels as a pointer does.
MKL_LONG pass_value_on(DFTI_DESCRIPTOR_HANDLE handle, DFTI_CONFIG_PARAM parameter, va_list argument) {
  const auto with = [&](auto value) {
    return pass_on<DftiSetValue>(handle, "DftiSetValue", handle, parameter, value);
  };
  return parameter == DFTI_FORWARD_SCALE || parameter == DFTI_BACKWARD_SCALE ? with(va_arg(argument, double))
                                                                             : with(va_arg(argument, void*));
}

}  // namespace

MKL_LONG DftiSetValue(DFTI_DESCRIPTOR_HANDLE handle, DFTI_CONFIG_PARAM parameter, ...) {
  Descriptor* const descriptor = descriptor_of(handle);
  va_list argument;
  va_start(argument, parameter);
  const MKL_LONG status = descriptor == nullptr ? pass_value_on(handle, parameter, argument) : status_of([&] {
    return set(*descriptor, static_cast<Param>(parameter), argument);
  });
  va_end(argument);
  return status;
}

MKL_LONG DftiGetValue(DFTI_DESCRIPTOR_HANDLE handle, DFTI_CONFIG_PARAM parameter, ...) {
  va_list argument;
  va_start(argument, parameter);
  void* destination = va_arg(argument, void*);
  va_end(argument);
  const Descriptor* const descriptor = descriptor_of(handle);
  if (descriptor == nullptr) return pass_on<DftiGetValue>(handle, __func__, handle, parameter, destination);
  return status_of([&] { return get(*descriptor, static_cast<Param>(parameter), destination); });
}
