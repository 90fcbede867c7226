#pragma once

#include <anyfft/error.hpp>
#include <string>

#include "os/os.hpp"

namespace anyfft::detail::cuda {

// Fills function pointers from a library that was opened at run time.
struct Symbols {
  void* library;
  const char* description;

  template <class Function>
  void operator()(Function*& function, const char* name) const {
    function = reinterpret_cast<Function*>(os::find_symbol(library, name));
    if (function == nullptr) {
      throw error(errc::unavailable, "engine", std::string(description) + " is too old: it has no " + name);
    }
  }
};

}  // namespace anyfft::detail::cuda
