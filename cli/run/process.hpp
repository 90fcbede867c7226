// Starting a program so that its streams, signals and exit status are its own.
#pragma once

#include <functional>
#include <string>

namespace anyfft::cli {

struct Command {
  std::string binary;  // If it is empty, the first word is run as a shell would run it.
  char* const* words;  // They end with a null.
};

// Replaces this process by the program.
[[noreturn]] void become(const Command& command);

// Runs the program as a child, to which it passes signals on. Then calls `afterwards`, and ends this process
// as the program ended.
[[noreturn]] void supervise(const Command& command, const std::function<void()>& afterwards);

}  // namespace anyfft::cli
