#include "os/files.hpp"

#include <unistd.h>

namespace anyfft::detail::os {

// The thread cannot be cancelled while it uses the file, and an exec() in another closes it.
File open_file(const char* path, const std::string& mode) {
  return File(std::fopen(path, (mode + "ce").c_str()));
}

bool cut_here(std::FILE* file) { return ftruncate(fileno(file), ftello(file)) == 0; }

bool is_terminal(std::FILE* file) { return isatty(fileno(file)) != 0; }

}  // namespace anyfft::detail::os
