// The checks of programs that are built with release 0.1's headers, and so cannot have today's test support.
#pragma once

#include <anyfft/error.hpp>
#include <cstdio>
#include <cstdlib>

inline void require(bool holds, int line = __builtin_LINE()) {
  if (holds) return;
  std::printf("line %d does not hold\n", line);
  std::exit(1);
}

template <class Action>
bool refuses(std::string_view parameter, const Action& action,
             anyfft::errc code = anyfft::errc::invalid_argument) {
  try {
    action();
  } catch (const anyfft::error& error) {
    return error.code() == code && error.parameter() == parameter &&
           error.what() == "anyfft: " + std::string(parameter) + ": " + std::string(error.reason());
  }
  return false;
}
