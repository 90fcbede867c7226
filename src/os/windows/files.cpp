#include "os/files.hpp"

#include <io.h>

namespace anyfft::detail::os {

File open_file(const char* path, const std::string& mode) {
  return File(std::fopen(path, (mode + "N").c_str()));
}

bool cut_here(std::FILE* file) { return _chsize_s(_fileno(file), _ftelli64(file)) == 0; }

bool is_terminal(std::FILE* file) { return _isatty(_fileno(file)) != 0; }

}  // namespace anyfft::detail::os
