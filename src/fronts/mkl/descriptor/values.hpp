// set_value and get_value: each C++ type that a parameter may be given in, or read into.
#pragma once

#include <anyfft/onemkl/arguments.hpp>

#include "fronts/mkl/descriptor/configuration.hpp"

namespace anyfft::detail::onemkl {

// Says whether the configuration changed.
bool set_value(descriptor::Configuration& configuration, config_param param, const Value& value);

// Each throws if the destination's type does not suit the parameter.
void get_value(const descriptor::Configuration& configuration, config_param param,
               const Destination& destination);
void write(config_param param, config_value value, const Destination& destination);
void write(config_param param, std::span<const std::int64_t> values, const Destination& destination);

}  // namespace anyfft::detail::onemkl
