// Text files.
#pragma once

#include <cstdio>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace anyfft::detail::os {

struct CloseFile {
  void operator()(std::FILE* file) const { (void)std::fclose(file); }
};
using File = std::unique_ptr<std::FILE, CloseFile>;

bool is_regular_file(const char* path);

// As fopen(), but the programs that the process starts do not inherit it.
File open_file(const char* path, const std::string& mode);

// Ends a regular file, which has been flushed, at its position. Returns false if that fails.
bool cut_here(std::FILE* file);

bool is_terminal(std::FILE* file);

// Empty if it cannot be read.
std::string read_file(const std::string& path);

// The parts between separators, without the empty ones.
std::vector<std::string_view> split(std::string_view text, char separator);

}  // namespace anyfft::detail::os
