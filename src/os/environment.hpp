// Environment variables.
#pragma once

#include <string_view>

namespace anyfft::detail::os {

// Empty if it is not set.
std::string_view environment(const char* name);

// The number at the start of a value such as "4", "4,2" or " = 4", or 0.
int leading_count(std::string_view value);

}  // namespace anyfft::detail::os
