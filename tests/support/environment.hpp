#pragma once

#include <cstdlib>

namespace anyfft::verify {

// A null value takes the variable out of the environment.
inline void set_variable(const char* name, const char* value) {
#ifdef _WIN32
  _putenv_s(name, value != nullptr ? value : "");
#else
  value != nullptr ? setenv(name, value, 1) : unsetenv(name);
#endif
}

}  // namespace anyfft::verify
