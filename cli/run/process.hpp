// Starting a program so that its streams, signals and exit status are its own.
#pragma once

#include <functional>

namespace anyfft::cli {

// Replaces this process by the program. `words` ends with a null.
[[noreturn]] void become(char* const* words);

// Runs the program as a child, to which it passes signals on. Then calls `afterwards`, and ends this process
// as the program ended.
[[noreturn]] void supervise(char* const* words, const std::function<void()>& afterwards);

}  // namespace anyfft::cli
